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
)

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
