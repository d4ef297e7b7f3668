package source

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/internal/lazy"
)

// usualSeparators are tried in this order, which puts first those that text is least likely to hold.
var usualSeparators = []string{"\t", "::", ";", "|", ","}

// separatorHint matches the first line by which Excel is told a file's separator.
var separatorHint = lazy.Regexp(`^"?(?i:sep)=([^\r\n"])"?[,;\t]*(\r|\n|$)`)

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
		return fmt.Errorf("`header` is %d, but must be a line's number or none", o.Header)
	case separator != spaces && strings.ContainsAny(separator, "\" \r\n"), strings.ContainsFunc(separator, unicode.IsLetter), hasDigit(separator):
		return fmt.Errorf("`separator` is %q; give the character itself, such as ';', or tab or space", o.Separator)
	}
	return nil
}

// dialect is how the start of a file reads with one separator.
type dialect struct {
	separator string
	rows      []Row
	width     int // the usual number of fields, with the empty last ones
	agreeing  int // rows of that width
	separated int // rows of several fields
	spaced    int // rows in which a space follows the first separator, as in prose
}

// sniffer tells a file's separator from its start.
type sniffer struct {
	head  []byte
	whole bool // head is all of the file
	opts  Options
	// ragged is set for a list or a lexicon, whose rows may differ in length and are a line each.
	ragged bool
}

func (s sniffer) try(separator string) dialect {
	d := dialect{separator: separator}
	rs := newRecords(bytes.NewReader(s.head), separator)
	rs.oneLine = s.ragged
	d.rows, _ = readSample(rs.next, s.opts.Header) // a fault is reported when the table is read
	if !s.whole && len(d.rows) > 1 {
		d.rows = d.rows[:len(d.rows)-1] // it may be cut
	}
	d.width, d.agreeing = usualWidth(d.rows, allCells)
	for _, row := range d.rows {
		if len(row.Cells) < 2 {
			continue
		}
		d.separated++
		if strings.HasPrefix(row.Cells[1], " ") && separator != "\t" {
			d.spaced++
		}
	}
	return d
}

// agrees reports whether nearly all rows, but for some titles, have the same several fields, unlike prose.
func (d dialect) agrees(titles int) bool {
	return d.width > 1 && 5*d.agreeing >= 4*(len(d.rows)-titles) && 2*d.spaced < len(d.rows)
}

// titles returns how many rows of one cell stand first, if an empty line and several rows follow them.
func (d dialect) titles() int {
	const fewestRows = 3
	n := slices.IndexFunc(d.rows, func(row Row) bool { return len(row.Cells) > 1 })
	if n < 1 || n > mostTitles || len(d.rows)-n < fewestRows || d.rows[n].At.Number == d.rows[n-1].At.Number+1 {
		return 0
	}
	return n
}

// fitness is 0 if the separator makes no table, and highest if it makes a header over rows that agree.
func (s sniffer) fitness(d dialect) int {
	if d.separated == 0 {
		return 0
	}
	h, err := findHeader(d.rows, s.opts)
	headed := err == nil && h.row >= 0 && h.basis != inDoubt
	// A second column is wanted, so there must be a separator.
	wanted := slices.ContainsFunc(s.opts.Columns, func(name string) bool { return name != "1" && isNumeric(name) })
	switch {
	case headed && len(d.rows[h.row].Cells) == 1:
		return 0
	case headed:
		return 2*sampleRows + d.agreeing
	case d.agrees(max(d.titles(), min(2, (len(d.rows)-1)/3))):
		return 1 + d.agreeing
	case (s.ragged || wanted) && 2*d.separated > len(d.rows):
		return 1
	}
	return 0
}

// separator returns the file's separator, or "" if it has one column.
func (s sniffer) separator() string {
	if given := s.opts.separator(); given != "" {
		return given
	}
	if hint := separatorHint().FindSubmatch(s.head); hint != nil {
		return string(hint[1])
	}
	var best dialect
	most := 0
	for _, separator := range usualSeparators {
		if !bytes.Contains(s.head, []byte(separator)) {
			continue
		}
		d := s.try(separator)
		fitness := s.fitness(d)
		if fitness > most || fitness == most && most > 0 && best.separator != "\t" && d.width > best.width {
			best, most = d, fitness
		}
	}
	return best.separator
}

// looksLikeTable recognises a table by its content alone. Prose must never pass,
// so it wants a header of several names over rows that agree.
func looksLikeTable(head []byte, whole bool) bool {
	if separatorHint().Match(head) {
		return true
	}
	return slices.ContainsFunc(usualSeparators, func(separator string) bool {
		if !bytes.Contains(head[:min(len(head), 2048)], []byte(separator)) {
			return false
		}
		const titles = 4
		d := sniffer{head: head, whole: whole}.try(separator)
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
	separator := sniffer{head: head, whole: whole, opts: opts}.separator()
	lone := separator == ""
	if lone { // the format's own separator can still follow a quoted field, or pad a row
		separator = ","
		if format == tabSeparated {
			separator = "\t"
		}
	}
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
	width := len(t.Header.Cells)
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
			return fmt.Errorf("has %d fields, but the table has %d columns; put quotes around a field that holds a %q, or check `separator` and `header`; for rows of items give `format=baskets`",
				len(row.Cells), width, separator)
		}
		return nil
	}
}
