// Package source opens the files that people have: loose or in archives,
// compressed or not, and in any encoding. Each gives running text or a table.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/signature"
	"github.com/wordloom/wordloom/text/source/internal/plaintext"
)

// headSize is how much of a file is looked at to tell its format.
const headSize = signature.HeadSize

// File is an open source. Its errors do not name it.
type File struct {
	Format Format
	// Text is the content in UTF-8, or nil if the file is a table.
	Text  io.Reader
	Table *Table
	// Plain says that Text is the file's own bytes, so that it can be read from any place.
	Plain bool

	head    []byte  // the start of a file of plain lines, for Listing.Advise
	baskets nextRow // in place of Text and Table, for the format Baskets
	checker *checker
	closers []io.Closer
}

// Open opens a file that [List] found, and adds to read each byte taken from it.
// What it assumes or leaves out goes into the notes of the file's listing.
func Open(ctx context.Context, e Entry, opts Options, read *atomic.Int64) (*File, error) {
	f := &File{Format: opts.Format}
	if err := f.open(ctx, e, opts, read); err != nil {
		f.Close()
		return nil, fileio.Cause(err)
	}
	if f.Table != nil && len(opts.namedColumns()) > 0 {
		f.Table.addPartitions(partitionsOf(e))
	}
	return f, nil
}

func (f *File) open(ctx context.Context, e Entry, opts Options, read *atomic.Int64) error {
	file, err := openBytes(ctx, e, opts.Stdin)
	if err != nil {
		return err
	}
	f.closers = append(f.closers, file)
	regular, isRegular := file.(seekable)
	var stored io.Reader = file
	if isRegular && e.To > 0 {
		stored = io.NewSectionReader(regular, e.From, e.To-e.From)
		f.Format = Text
	}
	decompressed, compressed, err := fileio.Decompress(counting{stored, read})
	if err != nil {
		return err
	}
	content, head, _, err := peek(decompressed, headSize)
	if err != nil {
		return err
	}
	f.Format = cmp.Or(binaryFormat(e, head), f.Format)
	if err := refuse(e, head, f.Format, opts); err != nil {
		return err
	}
	switch {
	case f.Format == workbook:
		return f.openWorkbook(ctx, e, content, opts)
	case f.Format == Parquet && isRegular && !compressed:
		return f.openParquet(countingAt{regular, read}, e, opts)
	case f.Format == Parquet:
		return f.spoolParquet(content, e, opts)
	}

	f.checker, err = newChecker(opts, head)
	if err != nil {
		return err
	}
	if err := f.openText(ctx, e, f.checker.wrap(content), opts); err != nil {
		return err
	}
	f.Plain = f.Format == Text && opts.Pattern == "" && isRegular && !compressed && !f.checker.converted
	return nil
}

// openBytes opens a file, a member of an archive, or standard input.
func openBytes(ctx context.Context, e Entry, stdin io.Reader) (io.ReadCloser, error) {
	switch {
	case e.member != nil:
		return e.member.open()
	case e.Stored:
		return e.openFile()
	case e.Path == Stdin:
		return fileio.Interruptible(ctx, cmp.Or[io.Reader](stdin, os.Stdin)), nil
	default:
		return fileio.Open(ctx, e.Path)
	}
}

// openText opens the formats that are written in characters.
func (f *File) openText(ctx context.Context, e Entry, decoded io.Reader, opts Options) error {
	text, head, whole, err := peek(decoded, headSize)
	if err != nil {
		return err
	}
	if opts.Pattern != "" {
		f.Format = Text
		return f.openPattern(ctx, e, text, opts.Pattern)
	}
	if f.Format == "" {
		f.Format = textFormat(e, head, whole, opts)
	}
	convert := func(write func(io.Writer, io.Reader) error) io.Reader {
		return f.Pipe(ctx, func(w io.Writer) error { return write(w, text) })
	}
	switch f.Format {
	case Text:
		f.Text = text
		f.head = head
	case htmlPage:
		f.Text = convert(plaintext.HTML)
	case markdown:
		f.Text = convert(plaintext.Markdown)
	case subtitles:
		f.Text = convert(plaintext.Subtitles)
	case wikipedia:
		f.Table = openWikipedia(e, text, head)
	case wikiExtractor:
		f.Table = openWikiExtractor(text)
	case conllu:
		f.Table = openCoNLLU(text)
	case fastText:
		f.Table = openFastText(text)
	case commaSeparated, tabSeparated:
		f.Table, err = openCSV(text, head, whole, f.Format, opts)
		if err == nil && len(f.Table.Names) == 1 {
			f.head = head
		}
	case Baskets:
		f.baskets, err = openBaskets(e, text, head, whole, opts)
	case JSON:
		f.Table, err = openJSON(text, partitionsOf(e), opts)
		if err == nil && isWikiExtractorJSON(f.Table) {
			f.Table.textColumn = "text"
		}
	case otherXML:
		err = notText(errors.New("this is XML, whose tags would be taken for words; give `format=html` to drop the tags, or take the text with `pattern`"))
	default:
		err = fmt.Errorf("there is no input format %q", f.Format)
	}
	return err
}

// Replaced returns how many invalid bytes have been replaced.
func (f *File) Replaced() int64 {
	if f.checker == nil {
		return 0
	}
	return f.checker.replaced.Load()
}

// Pipe returns a reader of what write makes of the file, which ends when the file is closed.
func (f *File) Pipe(ctx context.Context, write func(io.Writer) error) io.Reader {
	pipe := fileio.Pipe(ctx, write)
	f.closers = append(f.closers, pipe)
	return pipe
}

// Close closes the file.
func (f *File) Close() {
	for _, c := range slices.Backward(f.closers) {
		_ = c.Close() // it was only read
	}
}
