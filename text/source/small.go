package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/machine"
)

// ReadRows reads all of a small table, such as a test set or a lexicon, whose
// rows may differ in length. Titles, comments and the header are rows like any
// other. Cells have no spaces around them, and rows no empty cells at their end.
// Where nothing but spaces separates them, a line is one cell. Errors name the file.
func ReadRows(ctx context.Context, path string, opts Options) ([]Row, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	rows, _, err := readSmall(ctx, path, opts, func(text string) (string, error) { return text, nil })
	return rows, err
}

// TableOf makes a table of rows, and finds its header as [Open] does.
func TableOf(rows []Row, opts Options) (*Table, error) {
	return newTable(func() (Row, error) {
		if len(rows) == 0 {
			return Row{}, io.EOF
		}
		row := rows[0]
		rows = rows[1:]
		return row, nil
	}, opts)
}

// cellFormats are the extensions of files that hold cells rather than lines.
var cellFormats = []string{".xlsx", ".parquet", ".jsonl"}

// readSmall returns a file's rows, and their separator if that is not a tab or
// absent. prepare can change a text before it is split.
func readSmall(ctx context.Context, path string, opts Options, prepare func(string) (string, error)) (rows []Row, separator string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, "", readError(path, err)
	}
	opening := Options{Format: Text, Encoding: opts.Encoding, ReplaceInvalid: opts.ReplaceInvalid}
	if slices.Contains(cellFormats, strings.ToLower(filepath.Ext(path))) {
		opening = Options{Header: NoHeader, Sheet: opts.Sheet}
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}()
	file, err := Open(ctx, Entry{Path: path, Size: info.Size()}, opening, new(atomic.Int64))
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	kept := keptRows{use: machine.Use{What: "the table", Remedy: "give a shorter one"}}
	if file.Table != nil {
		err := kept.addTable(file.Table)
		return kept.rows, "", err
	}
	content, err := io.ReadAll(kept.use.Reader(file.Text))
	if err != nil {
		return nil, "", err
	}
	text, err := prepare(string(content))
	if err != nil {
		return nil, "", err
	}
	separator, err = kept.addText(text, opts)
	return kept.rows, strings.Trim(separator, "\t"), err
}

// keptRows gathers rows for as long as they fit in memory.
type keptRows struct {
	rows []Row
	size uint64
	use  machine.Use
}

func (k *keptRows) add(at Place, cells []string) error {
	const rowSize, cellSize = 96, 32
	row := Row{at, trimEmpty(cells)}.clone()
	k.size += rowSize
	for i := range row.Cells {
		row.Cells[i] = row.cell(i)
		k.size += uint64(cellSize + len(row.Cells[i]))
	}
	if len(row.Cells) > 0 {
		k.rows = append(k.rows, row)
	}
	return k.use.Grown(k.size)
}

func (k *keptRows) addTable(t *Table) error {
	if err := k.add(Place{Unit: "row"}, t.Names); err != nil {
		return err
	}
	return t.Rows(t.allColumns(), k.add)
}

// noSeparators matches the lines that say nothing of a file's separator: comments,
// headings, and words before a number with a decimal comma.
var noSeparators = regexp.MustCompile(`(?m)^("?(#[# \t]|: ).*|[^\s,;|]+ +[^\s,;|]+ +-?\d+,\d+\s*?)$`)

func (k *keptRows) addText(text string, opts Options) (separator string, err error) {
	head := noSeparators.ReplaceAllString(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text[:min(len(text), headSize)]), "")
	separator = sniffer{head: []byte(head), whole: len(text) <= headSize, opts: opts, ragged: true}.separator()
	if separator == "" {
		separator = "\t"
	}
	rs := newRecords(strings.NewReader(text), separator)
	rs.oneLine = true
	for {
		row, err := rs.next()
		if errors.Is(err, io.EOF) {
			return separator, nil
		}
		if err != nil {
			return "", err
		}
		if err := k.add(row.At, row.Cells); err != nil {
			return "", err
		}
	}
}
