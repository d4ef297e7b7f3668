package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/lazy"
	"github.com/wordloom/wordloom/internal/machine"
)

// ReadRows reads all of a small table, such as a test set or a lexicon, whose
// rows may differ in length. Titles, comments and the header are rows like any
// other. Cells have no spaces around them, and rows no empty cells at their end.
// Where nothing but spaces separates them, a line is one cell. The names of the
// columns in JSON or Parquet come as row 0. Errors name the file.
func ReadRows(ctx context.Context, path string, opts Options) ([]Row, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	small, err := readSmall(ctx, path, opts, false)
	if err != nil {
		return nil, err
	}
	return small.rows, nil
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

// smallTable gathers a file's rows for as long as they fit in memory.
type smallTable struct {
	rows        []Row
	bare        []string // after any rows, the lines of a list that [isBare]
	separator   string   // "" for tabs and real cells
	spreadsheet bool     // it has real cells, or is named as commaSeparated or tabSeparated
	size        uint64
	use         machine.Use
}

// readSmall reads a table or, if isList is set, a list of words, which can also
// have comments or be an array.
func readSmall(ctx context.Context, path string, opts Options, isList bool) (*smallTable, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, readError(path, err)
	}
	s := &smallTable{use: machine.Use{What: "the table", Remedy: "give a shorter one"}}
	if err := s.read(ctx, Entry{Path: path, Size: info.Size()}, opts, isList); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *smallTable) read(ctx context.Context, e Entry, opts Options, isList bool) error {
	ext := extension(e.Path)
	named := formatOfExtension[ext]
	// Workbooks and Parquet are known by their content, whatever the format.
	opening := Options{Format: Text, Header: NoHeader, Sheet: opts.Sheet, Encoding: opts.Encoding, ReplaceInvalid: opts.ReplaceInvalid}
	if isList {
		opening.Encoding = Bytes // listLines decodes it
	}
	if named == JSON && (!isList || ext != ".json") {
		opening.Format = JSON
	}
	file, err := Open(ctx, e, opening, new(atomic.Int64))
	if err != nil {
		return err
	}
	defer file.Close()
	s.spreadsheet = file.Table != nil || named == commaSeparated || named == tabSeparated
	if file.Table != nil {
		return s.addTable(file.Table)
	}
	content, err := io.ReadAll(s.use.Reader(file.Text))
	if err != nil {
		return err
	}
	text := string(content)
	if isList && isBare(text) {
		if err := s.use.Grown(uint64(len(text) + 16*strings.Count(text, "\n"))); err != nil {
			return err
		}
		s.bare = strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n")
		if !s.spreadsheet {
			return nil
		}
		top := min(len(s.bare), sampleRows) // which may hold a header
		text, s.bare = strings.Join(s.bare[:top], "\n"), s.bare[top:]
	}
	if isList {
		if text, err = listLines(text, opts.Encoding, s.spreadsheet); err != nil {
			return err
		}
	}
	// Only a table that is named as CSV may be trusted to close its quotes.
	return s.addText(text, opts, isList || named != commaSeparated)
}

func (s *smallTable) add(at Place, cells []string) error {
	const rowSize, cellSize = 96, 32
	row := Row{at, trimEmpty(cells)}.clone()
	s.size += rowSize
	for i := range row.Cells {
		row.Cells[i] = row.cell(i)
		s.size += uint64(cellSize + len(row.Cells[i]))
	}
	if len(row.Cells) > 0 {
		s.rows = append(s.rows, row)
	}
	return s.use.Grown(s.size)
}

func (s *smallTable) addTable(t *Table) error {
	if err := s.add(Place{Unit: "row"}, t.Names); err != nil {
		return err
	}
	return t.Rows(t.allColumns(), s.add)
}

// noSeparators matches the lines that say nothing of a file's separator: comments,
// headings, and words before a number with a decimal comma.
var noSeparators = lazy.Regexp(`(?m)^("?(#[# \t]|: ).*|[^\s,;|]+ +[^\s,;|]+ +-?\d+,\d+\s*?)$`)

func (s *smallTable) addText(text string, opts Options, oneLine bool) error {
	head := noSeparators().ReplaceAllString(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text[:min(len(text), headSize)]), "")
	separator := sniffer{head: []byte(head), whole: len(text) <= headSize, opts: opts, ragged: true}.separator()
	s.separator = strings.Trim(separator, "\t")
	rs := newRecords(strings.NewReader(text), cmp.Or(separator, "\t"))
	rs.oneLine = rs.oneLine || oneLine
	for {
		row, err := rs.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := s.add(row.At, row.Cells); err != nil {
			return err
		}
	}
}
