package wordloom

import (
	"cmp"
	"context"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/records"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/source"
)

// Output says where to write. Writing is atomic, and never replaces a file that
// the operation reads or would have read.
type Output struct {
	// Path is a file, or "-" for standard output. Its extension picks the format, unless To names one.
	Path string `json:"output,omitzero"`
	To   string `json:"to,omitzero"`
	// Escape writes the bytes that a format of vectors cannot hold in a word as %XX.
	Escape bool `json:"escape,omitzero"`
	// Force replaces a file that is neither empty nor an earlier result of the same kind.
	Force bool `json:"force,omitzero"`
}

// inputs is all that an operation reads.
type inputs struct {
	files   []string
	corpus  Source
	include []string
}

// check finds out, before any work, whether one of the output's files can be
// written without a loss. isResult recognises what an earlier run wrote there.
func (o Output) check(path string, in inputs, isResult func(path string) bool) error {
	if fileio.IsStream(path) {
		return nil
	}
	old, err := os.Stat(path)
	if err != nil || old.IsDir() {
		return fileio.CheckWritable(path)
	}
	replaceable := old.Size() == 0 || isResult(path)
	switch named, found := in.has(old); {
	case named, found && !replaceable: // an earlier result in a folder is passed over
		return option.Errorf("output", "%s is also the input, and would be overwritten; choose another output", path)
	case !replaceable && !o.Force:
		return option.Errorf("output", "%s holds something else than an earlier result of this kind; choose another output, or give `force` to replace it", path)
	}
	return fileio.CheckWritable(path)
}

// has reports whether a file is named as an input, or else found in an input's folder.
func (in inputs) has(file os.FileInfo) (named, found bool) {
	is := func(path string) bool {
		other, err := os.Stat(path)
		if path == source.Stdin && in.corpus.reader == nil {
			other, err = os.Stdin.Stat()
		}
		return err == nil && os.SameFile(file, other)
	}
	within := func(paths, include []string) bool {
		paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			info, err := os.Stat(path)
			return err != nil || !info.IsDir()
		})
		listing, err := source.List(paths, source.Options{Include: include})
		return err == nil && slices.ContainsFunc(listing.Entries, func(e source.Entry) bool { return is(e.Path) })
	}
	if slices.ContainsFunc(slices.Concat(in.files, in.corpus.paths), is) {
		return true, false
	}
	return false, within(in.corpus.paths, in.include) || within(in.files, nil)
}

var tableFormats = []records.Format{records.CSV, records.TSV, records.JSON, records.JSONLines, records.Parquet}

// tableFormat returns the format of a table of results, which without an extension is CSV.
func (o Output) tableFormat() (records.Format, error) {
	if o.To != "" {
		f := records.Format(strings.ToLower(o.To))
		return f, option.OneOf("to", f, tableFormats...)
	}
	extension := strings.TrimPrefix(strings.ToLower(filepath.Ext(o.Path)), ".")
	if f := records.Format(extension); slices.Contains(tableFormats, f) {
		return f, nil
	}
	if extension == "" || extension == "txt" {
		return records.CSV, nil
	}
	return "", option.Errorf("output", "takes a table; name a .csv, .tsv, .json, .jsonl or .parquet file")
}

// writeTable checks an output and writes rows to it. keys is what a note calls their text.
func writeTable[T any](ctx context.Context, to Output, in inputs, t *records.Table[T], keys string, batches iter.Seq2[[]T, error]) (err error) {
	path := cmp.Or(to.Path, "-")
	t.Format, err = to.tableFormat()
	if err := firstError(err, reject(to, "on a table", "escape")); err != nil {
		return err
	}
	if err := to.check(path, in, t.Wrote); err != nil {
		return err
	}
	t.Printable = fileio.IsStdout(path) && term.IsTerminal(int(os.Stdout.Fd()))
	var readErr error // which is no fault of the output
	err = fileio.WriteFile(ctx, path, func(w io.Writer) error {
		return t.Write(w, func(yield func([]T, error) bool) {
			batches(func(rows []T, err error) bool {
				readErr = err
				return yield(rows, err)
			})
		})
	})
	if err := firstError(readErr, err); err != nil {
		return err
	}
	if note := t.Note(keys, "JSON or Parquet"); note != "" {
		notef(ctx, "%s", note)
	}
	return nil
}
