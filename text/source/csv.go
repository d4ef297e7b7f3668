package source

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// usualSeparators are tried in this order, which puts first those that text is least likely to hold.
var usualSeparators = []string{"\t", ";", "|", ","}

// separatorHint matches the first line by which Excel is told a file's separator.
var separatorHint = regexp.MustCompile(`^"?(?i:sep)=([^\r\n"])"?[,;\t]*(\r|\n|$)`)

// separator returns the separator that the user gave, who may have spelled it out, or "".
func (o Options) separator() string {
	switch strings.ToLower(o.Separator) {
	case "tab", `\t`:
		return "\t"
	case "space":
		return spaces
	}
	return o.Separator
}

// validateTable reports a header or separator that cannot be used.
func (o Options) validateTable() error {
	separator := o.separator()
	switch {
	case o.Header < NoHeader:
		return fmt.Errorf("--header is %d, but must be a line's number or none", o.Header)
	case separator != spaces && strings.ContainsAny(separator, "\" \r\n"), strings.ContainsFunc(separator, unicode.IsLetter), hasDigit(separator):
		return fmt.Errorf("--separator is %q; give the character itself, such as ';', or tab or space", o.Separator)
	}
	return nil
}

// dialect is how the start of a file reads with one separator.
type dialect struct {
	separator string
	rows      []Row
	width     int // the usual number of fields, with the empty last ones
	agreeing  int // rows of that width
	spaced    int // rows in which a space follows the first separator, as in prose
}

// tryDialect reads head, which is all of the file if whole is set, from the line numbered first on.
func tryDialect(head []byte, whole bool, separator string, first int) dialect {
	d := dialect{separator: separator}
	d.rows, _ = readSample(newRecords(bytes.NewReader(head), separator).next, first) // a fault is reported when the table is read
	if !whole && len(d.rows) > 1 {
		d.rows = d.rows[:len(d.rows)-1] // it may be cut
	}
	d.width, d.agreeing = usualWidth(d.rows, allCells)
	for _, row := range d.rows {
		if len(row.Cells) > 1 && strings.HasPrefix(row.Cells[1], " ") && separator != "\t" {
			d.spaced++
		}
	}
	return d
}

// agrees reports whether nearly all rows from the given one on have the same several fields, unlike prose.
func (d dialect) agrees(from int) bool {
	return d.width > 1 && 5*d.agreeing >= 4*(len(d.rows)-from) && 2*d.spaced < len(d.rows)
}

// fitness is 0 if the separator makes no table, and highest if it makes a header over rows that agree.
func (d dialect) fitness(opts Options) int {
	if !slices.ContainsFunc(d.rows, func(row Row) bool { return len(row.Cells) > 1 }) {
		return 0
	}
	h, err := findHeader(d.rows, opts)
	headed := err == nil && h.row >= 0
	switch {
	case headed && len(d.rows[h.row].Cells) == 1:
		return 0
	case headed && h.basis != inDoubt:
		return 2*sampleRows + d.agreeing
	case d.agrees(min(2, len(d.rows)/2)): // a few titles may stand above
		return d.agreeing
	case len(opts.Columns) > 0 && d.width > 1 && 2*d.spaced < len(d.rows) && slices.ContainsFunc(opts.Columns, func(c string) bool { return c != "1" }):
		return 1 // the user expects several columns
	}
	return 0
}

// findSeparator returns the separator of a file that starts with head. lone says
// that the file has one column, in which that separator is text.
func findSeparator(head []byte, whole bool, format Format, opts Options) (separator string, lone bool) {
	if given := opts.separator(); given != "" {
		return given, false
	}
	if hint := separatorHint.FindSubmatch(head); hint != nil {
		return string(hint[1]), false
	}
	var best dialect
	most := 0
	for _, separator := range usualSeparators {
		if !bytes.Contains(head, []byte(separator)) {
			continue
		}
		d := tryDialect(head, whole, separator, opts.Header)
		fitness := d.fitness(opts)
		if fitness > most || fitness == most && best.separator != "\t" && d.width > best.width {
			best, most = d, fitness
		}
	}
	switch {
	case most > 0:
		return best.separator, false
	case format == TSV:
		return "\t", true
	}
	return ",", true
}

// looksLikeTable recognises a table by its content alone. Prose must never pass,
// so it wants a header of several names over rows that agree.
func looksLikeTable(head []byte, whole bool) bool {
	if separatorHint.Match(head) {
		return true
	}
	return slices.ContainsFunc(usualSeparators, func(separator string) bool {
		if !bytes.Contains(head[:min(len(head), 2048)], []byte(separator)) {
			return false
		}
		const titles = 4
		d := tryDialect(head, whole, separator, 0)
		if !d.agrees(titles) {
			return false
		}
		h, err := findHeader(d.rows, Options{})
		if err != nil || h.basis != byContent || h.row < 0 || h.row > titles || len(d.rows) <= h.row+2 {
			return false
		}
		names := slices.DeleteFunc(slices.Clone(d.rows[h.row].Cells), isMissing)
		return len(names) > 1 && 10*d.agreeing >= 9*(len(d.rows)-h.row)
	})
}

func openCSV(r io.Reader, head []byte, whole bool, format Format, opts Options) (*Table, error) {
	separator, lone := findSeparator(head, whole, format, opts)
	rs := newRecords(r, separator)
	rs.scanner.Buffer(make([]byte, headSize), longestRow)
	if lone {
		return newTable(func() (Row, error) {
			row, err := rs.next()
			if len(row.Cells) > 1 {
				row.Cells = []string{strings.Join(trimEmpty(row.Cells), separator)}
			}
			return row, err
		}, opts)
	}
	t, err := newTable(rs.next, opts)
	if err != nil {
		return nil, err
	}
	t.refuseWideRows(separator)
	return t, nil
}

// refuseWideRows makes it an error if a row has more fields than the header or,
// without one, than most rows. A separator in a field has then moved its cells.
func (t *Table) refuseWideRows(separator string) {
	rows := make([]Row, len(t.sample))
	for i, cells := range t.sample {
		rows[i].Cells = cells
	}
	usual, _ := usualWidth(rows, allCells)
	width := len(t.header.Cells)
	if width == 0 {
		width = usual
	}
	t.Names = t.Names[:width]
	// Further empty fields are harmless, unless one may be the last cell, moved.
	lastIsOptional := slices.ContainsFunc(rows, func(row Row) bool { return row.cell(width-1) == "" })
	t.checkRow = func(row Row) error {
		if len(row.Cells) <= width {
			return nil
		}
		filled := len(trimEmpty(row.Cells))
		if filled > width || filled == width && lastIsOptional && len(row.Cells) > usual {
			return fmt.Errorf("has %d fields, but the table has %d columns; put quotes around a field that holds a %q, or check --separator and --header",
				len(row.Cells), width, separator)
		}
		return nil
	}
}
