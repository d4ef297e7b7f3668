// Package records writes rows of results as CSV, TSV, JSON, JSON Lines or
// Parquet. The first two are guarded for spreadsheets, and the others are exact.
package records

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/parquetio"
)

// Format is a way to write rows.
type Format string

// The formats, named as their extensions. JSON is one array, with a row a line.
const (
	CSV       Format = "csv"
	TSV       Format = "tsv"
	JSON      Format = "json"
	JSONLines Format = "jsonl"
	Parquet   Format = "parquet"
)

// Cells spells the fields of CSV and TSV. It is safe for concurrent use.
type Cells struct {
	Separator byte
	// Printable also escapes what a terminal would obey.
	Printable bool
	// guarded counts the fields that were changed so as not to be run as formulas.
	guarded atomic.Int64
}

// Append appends a field of users' text, and the separator.
func (c *Cells) Append(line []byte, text string) []byte {
	cell := display.Cell(text)
	if cell != text {
		c.guarded.Add(1)
	}
	if c.Printable {
		cell = display.Printable(cell)
	}
	if strings.ContainsAny(cell, ",\t\"\r\n") || strings.HasPrefix(cell, " ") {
		cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return append(append(line, cell...), c.Separator)
}

// Note says how many of the things were guarded, if any, and which output is exact.
func (c *Cells) Note(things, exact string) string {
	if c.guarded.Load() == 0 {
		return ""
	}
	return fmt.Sprintf("put a ' before %s of the %s, which a spreadsheet would run as formulas; %s keeps them exact",
		humanize.Comma(c.guarded.Load()), things, exact)
}

// Table writes rows of type T, which has tags for JSON and Parquet.
type Table[T any] struct {
	Format Format
	Cells
	// Header and AppendRow spell CSV and TSV, without line ends.
	Header    []string
	AppendRow func(line []byte, row *T) []byte
}

// Write writes the rows of each batch in turn. It writes nothing before the first has come.
func (t *Table[T]) Write(w io.Writer, batches iter.Seq2[[]T, error]) error {
	if t.Format == Parquet {
		return writeParquet(w, batches)
	}
	t.Separator = ','
	if t.Format == TSV {
		t.Separator = '\t'
	}
	opening, closing := t.frame()
	written := 0
	for rows, err := range batches {
		if err == nil {
			_, err = io.WriteString(w, opening)
		}
		if err == nil {
			err = parallel.Write(w, len(rows), 64, func(line []byte, i int) []byte { return t.appendLine(line, &rows[i], written+i == 0) })
		}
		if err != nil {
			return err
		}
		opening = ""
		written += len(rows)
	}
	_, err := io.WriteString(w, opening+closing)
	return err
}

// frame returns what stands before and after the rows.
func (t *Table[T]) frame() (opening, closing string) {
	switch t.Format {
	case JSON:
		return "[", "]\n"
	case JSONLines:
		return "", ""
	default:
		return strings.Join(t.Header, string(t.Separator)) + "\n", ""
	}
}

func (t *Table[T]) appendLine(line []byte, row *T, first bool) []byte {
	if t.Format == CSV || t.Format == TSV {
		return append(t.AppendRow(line, row), '\n')
	}
	if t.Format == JSON && !first {
		line = append(line, ',')
	}
	text, _ := json.Marshal(row) // results hold only finite numbers
	return append(append(line, text...), '\n')
}

func writeParquet[T any](w io.Writer, batches iter.Seq2[[]T, error]) error {
	out := parquetio.NewWriter[T](w, 1<<16)
	for rows, err := range batches {
		if err == nil {
			_, err = out.Write(rows)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}
