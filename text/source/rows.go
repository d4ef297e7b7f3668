package source

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Row is one row of a table, before its columns have names.
type Row struct {
	At    Place
	Cells []string
}

func (r Row) clone() Row {
	cells := make([]string, len(r.Cells))
	for i, cell := range r.Cells {
		cells[i] = strings.Clone(cell)
	}
	return Row{r.At, cells}
}

// cell returns a row's cell without the spaces around it, or "" beyond its end.
func (r Row) cell(column int) string {
	if column >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[column])
}

// trimEmpty drops the empty cells at the end.
func trimEmpty(cells []string) []string {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// nextRow returns a file's next row, which is valid until the next call, or
// [io.EOF] at the end and ever after.
type nextRow func() (Row, error)

// readSample returns the first rows that are not empty, from the row numbered first on.
func readSample(next nextRow, first int) (rows []Row, err error) {
	for size := 0; len(rows) <= sampleRows && size < longestRow/8; {
		row, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return rows, err
		}
		if row.At.Number >= int64(first) && len(trimEmpty(row.Cells)) > 0 {
			rows = append(rows, row.clone())
			for _, cell := range row.Cells {
				size += len(cell)
			}
		}
	}
	return rows, nil
}

// usualWidth returns the most common number of cells in a row, the larger of two
// as common, and how many rows have it.
func usualWidth(rows []Row, cells func([]string) []string) (width, agreeing int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(cells(row.Cells))
		counts[n]++
		if counts[n] > agreeing || counts[n] == agreeing && n > width {
			width, agreeing = n, counts[n]
		}
	}
	return width, agreeing
}

func allCells(cells []string) []string { return cells }

// newTable makes a table of any stream of rows. It passes over titles and empty
// rows, finds the header as opts say, and notes what it assumed. Without a
// header, the table is as wide as the widest of its first rows.
func newTable(next nextRow, opts Options) (*Table, error) {
	ahead, err := readSample(next, opts.Header)
	if err != nil {
		return nil, err
	}
	header, err := findHeader(ahead, opts)
	if err != nil {
		return nil, err
	}
	t := &Table{Notes: header.notes(ahead), doubt: header.doubt(ahead)}
	if header.row >= 0 {
		t.Header = ahead[header.row]
		ahead = ahead[header.row+1:]
	}
	width := len(t.Header.Cells)
	for _, row := range ahead {
		t.sample = append(t.sample, row.Cells)
		width = max(width, len(row.Cells))
	}
	for column := range width {
		t.Names = append(t.Names, t.Header.cell(column))
	}
	t.Rows = func(columns []int, visit func(Place, []string) error) error {
		if t.doubt != nil {
			return t.doubt
		}
		values, names := make([]string, len(columns)), trimEmpty(t.Header.Cells)
		take := func(row Row) error {
			cells := trimEmpty(row.Cells)
			if len(cells) == 0 || len(names) > 1 && slices.Equal(cells, names) { // files joined end to end repeat the header
				return nil
			}
			if t.checkRow != nil {
				if err := t.checkRow(row); err != nil {
					return fmt.Errorf("%s %w", row.At, err)
				}
			}
			for i, column := range columns {
				values[i] = ""
				if column < len(cells) {
					values[i] = cells[column]
				}
			}
			return visit(row.At, values)
		}
		for _, row := range ahead {
			if err := take(row); err != nil {
				return err
			}
		}
		for {
			row, err := next()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			if err := take(row); err != nil {
				return err
			}
		}
	}
	return t, nil
}
