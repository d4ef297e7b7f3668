package source

import (
	"bytes"
	"errors"

	"github.com/wordloom/wordloom/internal/signature"
)

// ErrNotText matches the error for a file that holds neither text nor a table.
var ErrNotText = errors.New("not text")

// refusal is the error for a file that holds no corpus. If the file was found in
// a folder or an archive, it is skipped instead; see [Listing.Skip].
type refusal struct {
	error
	note string
}

const (
	notTextNote = "skipped as not text"
	vectorsNote = "skipped as vectors"
)

func (refusal) Is(target error) bool { return target == ErrNotText }

func notText(err error) error { return refusal{err, notTextNote} }

// refuse names the files that people mistake for a corpus. format is set if the
// user has named it or the file's signature gives it.
func refuse(e Entry, head []byte, format Format, opts Options) error {
	startsWith := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	described := format != "" || opts.Pattern != "" || opts.describesTable()
	switch {
	case (format == Parquet || format == workbook) && opts.Pattern != "":
		return notText(errors.New("`pattern` reads lines of text, and this is a table; choose its text with `column`"))
	case format == Parquet && opts.Format == Baskets:
		return notText(errors.New("`format=baskets` reads text or a workbook, and this is Parquet; save it as CSV"))
	case format == workbook && !signature.IsZip(head):
		return notText(errors.New("this is not an .xlsx workbook, or it has a password; save it as one without, or as CSV"))
	case format == Parquet, format == workbook:
		return nil
	case (e.Found || !described) && signature.IsVectors(head):
		return refusal{errors.New("this is a file of vectors, not a corpus; to go on training from it give `from`, or if it is text give `format=text`"), vectorsNote}
	case startsWith("\xd0\xcf\x11\xe0"):
		return notText(errors.New("this is an Office document in the old format, or one with a password; save it as .xlsx, CSV or plain text"))
	case format == "" && (startsWith("%PDF-") || startsWith(`{\rtf`)):
		return notText(errors.New("this is a PDF or RTF document; export it as plain text"))
	case signature.IsZip(head) && isOfficeDocument(head):
		return notText(errors.New("this is an Office document or an e-book; export it as plain text, CSV or .xlsx"))
	case signature.IsZip(head), signature.IsTar(head):
		return refusal{errors.New("this is an archive that cannot be read from here, as in a pipe or within another; unpack it, or save it and give its name"),
			"skipped as an archive that is within another or has no archive's name"}
	case startsWith("7z\xbc\xaf\x27\x1c"), startsWith("Rar!\x1a\x07"):
		return notText(errors.New("this is a 7z or RAR archive; unpack it and give the folder"))
	}
	return nil
}
