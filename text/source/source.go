// Package source opens the files that people have: compressed or not, in any
// encoding, as running text, HTML or a table in CSV, TSV, JSON or Parquet.
package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/fileio"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// NoHeader is the [Options.Header] of a table whose first row is data.
const NoHeader = -1

// Format is how a file's content is laid out.
type Format string

// The formats. CSV covers any of the usual separators, and JSON both JSON Lines
// and an array of objects.
const (
	Text    Format = "text"
	HTML    Format = "html"
	CSV     Format = "csv"
	TSV     Format = "tsv"
	JSON    Format = "jsonl"
	Parquet Format = "parquet"
)

var formats = []Format{Text, HTML, CSV, TSV, JSON, Parquet}

// Options says how to read files. The zero value tells formats by name and
// content, and expects UTF-8, or UTF-16 with a byte-order mark.
type Options struct {
	Format Format
	// Encoding is a name such as "cp949" or "latin1", or [Bytes].
	Encoding string
	// ReplaceInvalid turns bytes that are not valid in the encoding into U+FFFD.
	// Otherwise they are an error.
	ReplaceInvalid bool
	// Columns names, or numbers from 1, the columns of a table to read. By
	// default it is the one column of text.
	Columns []string
	// ID names, or numbers from 1, the column that identifies a row.
	ID string
	// Label names, or numbers from 1, the column of a row's label.
	Label string
	// Header is the number, from 1, of the line or row that names a table's
	// columns, or [NoHeader]. By default the table's first rows tell.
	Header int
	// Separator is the character between a table's fields. By default its first rows tell.
	Separator string
	// Sheet names, or numbers from 1, the sheet of a workbook to read.
	Sheet string
	// Pattern, if set, is a regular expression that takes the text from each line.
	Pattern string
	// Include, if set, limits the files in folders to those whose name or path
	// within the folder matches one of these patterns, such as "*.txt".
	Include []string
	// Outputs lists the files that the run will write, to pass over in folders.
	Outputs []string
	// Stdin is read for the path "-". The default is [os.Stdin].
	Stdin io.Reader
}

// Validate reports an option that cannot be used.
func (o Options) Validate() error {
	if o.Format != "" && !slices.Contains(formats, o.Format) {
		return fmt.Errorf("there is no input format %q; choose from %s", o.Format, formats)
	}
	for _, pattern := range o.Include {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return fmt.Errorf("--include %q is not a valid pattern; write one such as '*.txt'", pattern)
		}
	}
	if err := o.validateTable(); err != nil {
		return err
	}
	_, err := findEncoding(o.Encoding)
	return err
}

// ErrNotText is wrapped by the error for a file that holds neither text nor a table.
var ErrNotText = errors.New("not text")

type notText struct{ error }

func (notText) Is(target error) bool { return target == ErrNotText }

// File is an open source. Its errors do not name it.
type File struct {
	Format Format
	// Text is the content in UTF-8, or nil if the file is a table.
	Text  io.Reader
	Table *Table
	// Plain says that Text is the file's own bytes, so that it can be read from any place.
	Plain bool

	checker *checker
	closers []io.Closer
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

// headSize is how much of a file is looked at to tell its format.
const headSize = 1 << 16

// Open opens a file that [List] found, and adds to read each byte taken from it.
func Open(ctx context.Context, e Entry, opts Options, read *atomic.Int64) (*File, error) {
	f := &File{Format: opts.Format}
	if err := f.open(ctx, e, opts, read); err != nil {
		f.Close()
		return nil, fileio.Cause(err)
	}
	return f, nil
}

func (f *File) open(ctx context.Context, e Entry, opts Options, read *atomic.Int64) (err error) {
	var file io.ReadCloser
	if e.Path == Stdin {
		file = fileio.Interruptible(ctx, cmp.Or[io.Reader](opts.Stdin, os.Stdin))
	} else if file, err = fileio.Open(ctx, e.Path); err != nil {
		return err
	}
	f.closers = append(f.closers, file)
	var content io.Reader = file
	if regular, ok := file.(*os.File); ok && e.To > 0 {
		content, f.Format = io.NewSectionReader(regular, e.From, e.To-e.From), Text
	}
	plain, compressed, err := fileio.Decompress(counting{content, read})
	if err != nil {
		return err
	}
	in, head, _, err := peek(plain, 4096)
	if err != nil {
		return err
	}
	if f.Format == Parquet || bytes.HasPrefix(head, []byte("PAR1")) && bytes.IndexByte(head, 0) >= 0 {
		f.Format = Parquet
		if regular, ok := file.(*os.File); ok && !compressed {
			return f.openParquet(countingAt{regular, read}, e, opts)
		}
		return f.spoolParquet(in, e, opts)
	}
	if err := refuse(head); err != nil && f.Format == "" {
		return notText{err}
	}

	if f.checker, err = newChecker(opts, head); err != nil {
		return err
	}
	text, head, whole, err := peek(f.checker.wrap(in), headSize)
	if err != nil {
		return err
	}
	if f.Format == "" {
		f.Format = detect(e, head, whole, len(opts.Columns) > 0 || opts.Header != 0 || opts.Separator != "")
	}
	switch f.Format {
	case CSV, TSV:
		f.Table, err = openCSV(text, head, whole, f.Format, opts)
	case JSON:
		f.Table, err = openJSON(text, opts)
	case HTML:
		f.Text = f.Pipe(ctx, func(w io.Writer) error { return writeHTMLText(w, text) })
	case xml:
		err = notText{errors.New("this is XML, whose tags would be taken for words; extract its text, or give --format html to drop the tags")}
	default:
		f.Text, f.Plain = text, !compressed && !f.checker.converted
	}
	return err
}

// peek returns r's first bytes, whether they are all of it, and a reader of all.
func peek(r io.Reader, size int) (all io.Reader, head []byte, whole bool, err error) {
	head, err = io.ReadAll(io.LimitReader(r, int64(size)))
	if len(head) < size {
		return bytes.NewReader(head), head, true, err
	}
	return io.MultiReader(bytes.NewReader(head), r), head, false, err
}

type counting struct {
	r    io.Reader
	read *atomic.Int64
}

func (c counting) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.read.Add(int64(n))
	return n, err
}

type countingAt struct {
	r    io.ReaderAt
	read *atomic.Int64
}

func (c countingAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.r.ReadAt(p, offset)
	c.read.Add(int64(n))
	return n, err
}

// refuse names the files that people mistake for text.
func refuse(head []byte) error {
	s := string(head)
	switch {
	case strings.HasPrefix(s, "%PDF-"), strings.HasPrefix(s, `{\rtf`), strings.HasPrefix(s, "\xd0\xcf\x11\xe0"):
		return errors.New("this is a PDF, RTF or Office document; export it as plain text or CSV")
	case strings.HasPrefix(s, "PK\x03\x04"):
		return errors.New("this is a zip archive or an Office document; unzip it, or export it as plain text or CSV")
	case len(s) > 262 && s[257:262] == "ustar" && strings.Contains(s[:257], "\x00"):
		return errors.New("this is a tar archive; unpack it and give the folder")
	}
	return nil
}
