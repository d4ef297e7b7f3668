package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// sampleRows is how many rows the kinds of the columns are judged by.
	sampleRows = 200
	// longestRow is the limit on one row of a table, in bytes.
	longestRow = 64 << 20
)

// Table is rows of named columns, with every value as text.
type Table struct {
	Names []string
	// Header is the row that the names are from, if they are from a row.
	Header Row
	// Notes say what was assumed, each as words that a file's name can follow.
	// Rows may add to them.
	Notes []string
	// Rows visits each row's values in the given columns, with the place of the
	// row, such as "line 7". It can be called once. The values are valid only
	// during the visit.
	Rows func(columns []int, visit func(at Place, values []string) error) error

	textColumn  string // the column that is read by default, in a format with set columns
	labelColumn int    // from 1, or 0; it is never the text
	splitLists  []int  // the columns given to SplitLists

	sample   [][]string      // the first rows
	doubt    error           // set while the header could as well be data
	checkRow func(Row) error // if set, it can refuse a row, in words that follow the row's place
}

func sameName(a, b string) bool {
	return strings.EqualFold(norm.NFC.String(strings.TrimSpace(a)), norm.NFC.String(strings.TrimSpace(b)))
}

// Column finds a column by its name, in any case, or by its number from 1.
func (t *Table) Column(name string) (int, error) {
	var matches []int
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, sameName} {
		for i := 0; i < len(t.Names) && name != ""; i++ {
			if same(t.Names[i], name) {
				matches = append(matches, i)
			}
		}
		if len(matches) == 1 {
			if matches[0] < len(t.Header.Cells) {
				t.doubt = nil // the user has taken the row for a header
			}
			return matches[0], nil
		}
		if len(matches) > 1 {
			return 0, fmt.Errorf("columns %d and %d are both named %q; give the number of one", matches[0]+1, matches[1]+1, name)
		}
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(t.Names) {
		return n - 1, nil
	}
	return 0, fmt.Errorf("there is no column %q; the columns are %s; if they were misread, give `header` or `separator`", name, t.list())
}

// SplitLists has Rows put line ends, not spaces, between the items of a list in a
// column of JSON or Parquet.
func (t *Table) SplitLists(columns ...int) { t.splitLists = append(t.splitLists, columns...) }

func (t *Table) itemSeparator(column int) byte {
	if slices.Contains(t.splitLists, column) {
		return '\n'
	}
	return ' '
}

// TextColumns finds the named columns, or without names the one column of text.
func (t *Table) TextColumns(names []string) ([]int, error) {
	if len(names) == 0 && t.textColumn != "" {
		names = []string{t.textColumn}
	}
	var columns []int
	for _, name := range names {
		i, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		if i+1 == t.labelColumn {
			return nil, fmt.Errorf("`column` and `label` both name %s; give the column of texts, and that of their labels", t.label(i))
		}
		columns = append(columns, i)
	}
	if len(names) > 0 {
		return columns, nil
	}
	for i := range t.Names {
		if i+1 != t.labelColumn && (t.holdsText(i) || len(t.Names) == 1) {
			columns = append(columns, i)
		}
	}
	switch len(columns) {
	case 1:
		return columns, nil
	case 0:
		return nil, fmt.Errorf("no column holds plain text; choose with `column` from %s, "+
			"and for an event log add `group_by` and `order_by`; or give `format=text`", t.list())
	default:
		return nil, fmt.Errorf("several columns hold text; choose with `column` from %s; or give `format=text`", t.list())
	}
}

func (t *Table) allColumns() []int {
	columns := make([]int, len(t.Names))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// holdsText reports whether a third of a column's filled cells read like several words.
func (t *Table) holdsText(column int) bool {
	texts, filled := 0, 0
	for _, row := range t.sample {
		if column < len(row) && strings.TrimSpace(row[column]) != "" {
			filled++
			if isText(row[column]) {
				texts++
			}
		}
	}
	return texts > 0 && 3*texts >= filled
}

// isText reports whether a cell reads like several words. Chinese, Japanese and
// Thai, whose letters are three bytes wide, put no spaces between them.
func isText(cell string) bool {
	letters, digits, wide := 0, 0, 0
	for _, r := range cell {
		switch {
		case unicode.IsDigit(r):
			digits++
		case unicode.IsLetter(r):
			letters++
			if utf8.RuneLen(r) > 2 {
				wide++
			}
		}
	}
	return letters > digits && (wide > 6 || strings.ContainsFunc(strings.TrimSpace(cell), unicode.IsSpace))
}

// label names a column for the user.
func (t *Table) label(column int) string {
	if t.Names[column] == "" {
		return strconv.Itoa(column + 1)
	}
	return strconv.Quote(t.Names[column])
}

// list names the columns for the user, and shows a value of each that has no name.
func (t *Table) list() string {
	var labels []string
	for i, name := range t.Names {
		row := slices.IndexFunc(t.sample, func(row []string) bool { return i < len(row) && row[i] != "" })
		switch {
		case name != "":
			labels = append(labels, t.label(i))
		case row >= 0:
			labels = append(labels, fmt.Sprintf("%d (as %.20q)", i+1, t.sample[row][i]))
		}
	}
	const shown = 100
	if len(labels) > shown {
		labels = append(labels[:shown], "and more")
	}
	return strings.Join(labels, ", ")
}
