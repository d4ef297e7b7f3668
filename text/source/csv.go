package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// dialect is one way to read the start of a file of separated values.
type dialect struct {
	separator byte
	rows      [][]string // that are not empty
	width     int        // the most common among them
	agreeing  int        // rows of that width
	spaced    int        // rows in which a space follows the first separator, as in prose
}

func tryDialect(head []byte, whole bool, separator byte) dialect {
	d := dialect{separator: separator}
	for rs := newRecords(bytes.NewReader(head), separator); len(d.rows) <= sampleRows && rs.next(); {
		row := make([]string, len(rs.fields))
		for i, field := range rs.fields {
			row[i] = strings.Clone(field)
		}
		d.rows = append(d.rows, row)
	}
	if !whole && len(d.rows) > 1 {
		d.rows = d.rows[:len(d.rows)-1] // it may be cut
	}
	votes := map[int]int{}
	for _, row := range d.rows {
		if votes[len(row)]++; votes[len(row)] > d.agreeing || votes[len(row)] == d.agreeing && len(row) > d.width {
			d.width, d.agreeing = len(row), votes[len(row)]
		}
		if len(row) > 1 && strings.HasPrefix(row[1], " ") {
			d.spaced++
		}
	}
	return d
}

// header returns the row that names the columns, or -1. Titles may stand above
// it. If the user has named columns, it is the first row that has them.
func (d dialect) header(wanted []string) int {
	const titles = 30
	top := d.rows[:min(len(d.rows), titles)]
	if named := slices.DeleteFunc(slices.Clone(wanted), isNumber); len(named) > 0 {
		has := func(row []string) bool {
			return slices.ContainsFunc(row, func(cell string) bool { return sameName(cell, named[0]) })
		}
		if i := slices.IndexFunc(top, func(row []string) bool { return len(row) >= d.width && has(row) }); i >= 0 {
			return i
		}
		if i := slices.IndexFunc(top, has); i >= 0 {
			return i
		}
	}
	first := slices.IndexFunc(top, func(row []string) bool { return len(row) >= d.width })
	if first < 0 || !isHeader(top[first], d.rows[first+1:]) {
		return -1
	}
	return first
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(cell), 64)
	return err == nil
}

// isHeader reports whether a row is names, and unlike the rows below it: in some
// column those are numbers, longer than the name, or few values that repeat.
func isHeader(row []string, below [][]string) bool {
	unlike := len(below) == 0
	for k, cell := range row {
		cell = strings.TrimSpace(cell)
		words := len(strings.Fields(cell))
		if isNumber(cell) || words > 4 || utf8.RuneCountInString(cell) > 50 || cell != "" && (slices.Contains(row[:k], row[k]) && len(row) < 3 ||
			!strings.ContainsFunc(cell, unicode.IsLetter) && cell != "#") {
			return false
		}
		different, values := 0, map[string]bool{}
		for _, other := range below {
			if k < len(other) {
				values[strings.TrimSpace(other[k])] = true
				if strings.ContainsFunc(other[k], unicode.IsDigit) != strings.ContainsFunc(cell, unicode.IsDigit) ||
					words == 1 && isText(other[k]) {
					different++
				}
			}
		}
		if values[cell] && 2*len(values) < len(below) && cell != "" {
			return false // it is one of the column's few values
		}
		unlike = unlike || cell != "" && (2*different > len(below) || 2*len(values) < len(below))
	}
	return unlike
}

// bestDialect takes the separator that gives most rows the same several fields.
func bestDialect(head []byte, whole bool, format Format, wanted []string) dialect {
	separators := "\t,;|"
	if named, ok := bytes.CutPrefix(head, []byte("sep=")); ok && len(named) > 0 { // Excel's hint
		separators = string(named[:1])
	}
	var best dialect
	bestScore := -1
	for _, separator := range []byte(separators) {
		d := tryDialect(head, whole, separator)
		score := 0
		if headed := d.header(wanted); headed >= 0 && len(d.rows[headed]) > 1 {
			score = 2*len(d.rows) + d.agreeing
		} else if d.width > 1 && 2*d.spaced < len(d.rows) && 5*d.agreeing >= 4*len(d.rows) {
			score = d.agreeing
		}
		if score > bestScore || score == 0 && bestScore == 0 && separator == ',' && format == CSV {
			best, bestScore = d, score
		}
	}
	if bestScore == 0 {
		best.width = 1
	}
	return best
}

// looksLikeTable recognises a table by its content alone. Prose must never pass,
// so it wants a header over rows that agree, and no spaces after commas.
func looksLikeTable(head []byte, whole bool) bool {
	if first := head[:min(len(head), 2048)]; !bytes.ContainsAny(first, "\t,;|") {
		return false
	}
	d := bestDialect(head, whole, CSV, nil)
	header := d.header(nil)
	return d.width > 1 && header >= 0 && header < 5 && len(d.rows) > header+2 &&
		10*d.agreeing >= 9*(len(d.rows)-header) && 2*d.spaced < len(d.rows)
}

func openCSV(r io.Reader, head []byte, whole bool, format Format, opts Options) (*Table, error) {
	wanted := opts.Columns
	d := bestDialect(head, whole, format, wanted)
	header := d.header(wanted)
	t := &Table{Names: make([]string, d.width), sample: d.rows[header+1:]}
	if header >= 0 {
		t.Names = d.rows[header]
		for i, name := range t.Names {
			t.Names[i] = strings.TrimSpace(name)
		}
	}
	if len(t.Names) == 0 {
		return nil, errors.New("the table is empty")
	}
	t.Rows = func(columns []int, visit func(Place, []string) error) error {
		rs, values := newRecords(r, d.separator), make([]string, len(columns))
		width := len(t.Names)
		for skip := header + 1; rs.next(); skip-- {
			fields := rs.fields
			switch {
			case skip > 0:
				width = max(len(t.Names), rs.width) // a spreadsheet leaves columns without names
				continue
			case header >= 0 && slices.Equal(fields, t.Names): // files joined end to end repeat it
				continue
			case width == 1: // a lone column needs no quotes
				fields = []string{strings.Join(fields, string(d.separator))}
			case len(fields) > width:
				return fmt.Errorf("line %d has %d fields, but the table has %d columns; put quotes around a field that holds a %q",
					rs.line, len(fields), width, d.separator)
			}
			for i, column := range columns {
				if values[i] = ""; column < len(fields) {
					values[i] = fields[column]
				}
			}
			if err := visit(Place{"line", rs.line}, values); err != nil {
				return err
			}
		}
		return rs.err()
	}
	return t, nil
}
