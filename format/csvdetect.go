package format

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/signature"
)

// Of the first sampleRows rows, votingRows decide which columns are numbers.
const sampleRows, votingRows = 100, 9

// table is the layout of a text with a column for each dimension.
type table struct {
	separator    rune
	decimalComma bool
	lineEnd      byte
	start        int // of the first row, after Excel's line sep=;
	// names is the header, or nil if there is none.
	names []string
	// There are width columns. The vector is in [first, end), and the word in key, or in a word list if that is −1.
	width, first, end, key int
}

// detectTable recognises CSV, a table with a header, and a matrix without words.
// Rows of a key and numbers between blanks are left to [detect], as GloVe's.
// listed says that there is a word list for the file.
func detectTable(head []byte, listed bool) (table, bool) {
	t := table{lineEnd: lineEnd(head)}
	first, rest, _ := bytes.Cut(bytes.TrimLeft(head, "\r\n"), []byte{t.lineEnd})
	if rows, _, ok := signature.Header(first); ok && rows > 0 && !listed {
		return t, false
	}
	if bytes.HasPrefix(first, []byte("sep=")) && len(bytes.TrimSpace(first)) <= len("sep=;") {
		t.start = len(head) - len(rest)
		first, _, _ = bytes.Cut(rest, []byte{t.lineEnd})
	}
	for _, t.separator = range "\t;, " {
		if !bytes.ContainsRune(first, t.separator) && (!listed || t.separator != ' ') { // a listed matrix can have one column
			continue
		}
		rows := t.sample(head)
		t.decimalComma = t.separator != ' ' && hasDecimalCommas(rows)
		if found := t; found.findColumns(rows, listed) {
			isGloVe := found.names == nil && found.key == 0 && isBlank(byte(t.separator)) && !t.decimalComma
			return found, !isGloVe
		}
	}
	return t, false
}

// explainTitle replaces the error of a file that would be a table of vectors without its first lines.
func explainTitle(head []byte, err error) error {
	const mostLines = 8
	for line := 1; line <= mostLines; line++ {
		_, head, _ = bytes.Cut(head, []byte{lineEnd(head)})
		if t, ok := detectTable(head, false); ok && t.names != nil {
			return fmt.Errorf("a table of vectors starts after line %d; remove what is above it", line)
		}
	}
	return err
}

func (t *table) newReader(r io.Reader) *csv.Reader {
	if t.lineEnd == '\r' {
		r = lineFeeds{r}
	}
	rows := csv.NewReader(r)
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = t.separator, -1, true
	return rows
}

// lineFeeds turns carriage returns into line feeds.
type lineFeeds struct{ io.Reader }

func (r lineFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// trim drops the empty cells that end a row, and those between two spaces.
func (t *table) trim(row []string) []string {
	if t.separator == ' ' {
		return slices.DeleteFunc(row, func(cell string) bool { return cell == "" })
	}
	for len(row) > 0 && strings.Trim(row[len(row)-1], " ") == "" {
		row = row[:len(row)-1]
	}
	return row
}

// sample returns the first rows that are whole and not blank.
func (t *table) sample(head []byte) (rows [][]string) {
	text := head[t.start:]
	if len(head) == headSize {
		text = text[:bytes.LastIndexByte(text, t.lineEnd)+1]
	}
	for r := t.newReader(bytes.NewReader(text)); len(rows) < sampleRows; {
		row, err := r.Read()
		if err != nil {
			break
		}
		if row = t.trim(row); len(row) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// hasDecimalCommas reports whether more numbers are written as 0,5 than as 0.5. The first column may be keys.
func hasDecimalCommas(rows [][]string) bool {
	lead, withCommas := 0, table{decimalComma: true}
	for _, row := range rows[:min(len(rows), votingRows)] {
		for _, cell := range row[1:] {
			switch {
			case !withCommas.isNumber(cell):
			case strings.Contains(cell, ","):
				lead++
			case strings.Contains(cell, "."):
				lead--
			}
		}
	}
	return lead > 0
}

func (t *table) number(cell string) (float32, bool) {
	if cell = strings.Trim(cell, " "); t.decimalComma {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return parseFloat([]byte(cell))
}

func (t *table) isNumber(cell string) bool {
	_, ok := t.number(cell)
	return ok
}

// findColumns reports whether rows are a table of vectors, and sets where its parts are.
func (t *table) findColumns(rows [][]string, listed bool) bool {
	if len(rows) == 0 {
		return false
	}
	body := fullRows(rows[min(1, len(rows)-1):])
	t.width = len(body[0])
	var text []int // the columns that are not numbers
	for column := range t.width {
		if !t.holdsNumbers(body, column) {
			text = append(text, column)
		}
	}
	names := rows[0]
	if len(names) == t.width-1 { // R leaves the column of keys without a name
		names = slices.Concat([]string{""}, names)
	}
	isMatrix := listed && len(text) == 0 // which has no header
	switch {
	case len(rows) > 1 && len(names) == t.width && !isMatrix && t.isHeader(names, text):
		t.names = names
	case len(rows[0]) == t.width:
		body = fullRows(rows)
	default:
		return false
	}

	if first, end := numberedSpan(t.names); end > 0 {
		return t.takeNumbered(first, end, text, body)
	}
	t.key, t.first, t.end = 0, 1, t.width
	switch {
	case len(text) == 0 && (listed || !t.holdsIDs(body, 0)):
		t.key, t.first = -1, 0
		return listed || t.names == nil && t.width > 1 && !slices.ContainsFunc(body, func(row []string) bool { return !t.isNumber(row[0]) })
	case slices.Equal(text, []int{1}) && t.holdsIDs(body, 0): // after the rows' numbers
		t.key, t.first = 1, 2
	case slices.Equal(text, []int{t.width - 1}) && t.names != nil:
		t.key, t.first, t.end = t.width-1, 0, t.width-1
	case len(text) > 0 && !slices.Equal(text, []int{0}):
		return false
	}
	return t.end-t.first >= 2 && repeats(body, t.key) <= 1+len(body)/10 && (t.names != nil || t.key == 0 || !isBlank(byte(t.separator)))
}

// takeNumbered takes the vector from the numbered columns, and the key from another.
func (t *table) takeNumbered(first, end int, text []int, body [][]string) bool {
	if first == 0 && slices.Contains(text, 0) { // the keys' column was numbered with the rest
		first++
	}
	var words, ids []int
	for column := range t.width {
		switch {
		case first <= column && column < end:
		case slices.Contains(text, column):
			words = append(words, column)
		case t.holdsIDs(body, column):
			ids = append(ids, column)
		}
	}
	t.first, t.end, t.key = first, end, chooseKey(t.names, words, ids)
	return end-first >= 2 || end-first == 1 && t.width == 2
}

// fullRows returns the rows that have the usual width. A key without a vector has no say.
func fullRows(rows [][]string) [][]string {
	votes, usual := map[int]int{}, len(rows[0])
	for _, row := range rows {
		if len(row) > 1 {
			votes[len(row)]++
		}
		if votes[len(row)] > votes[usual] {
			usual = len(row)
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return len(row) != usual })
}

// holdsNumbers goes by most of the first rows, so that a bad cell is later reported in its place.
func (t *table) holdsNumbers(rows [][]string, column int) bool {
	rows = rows[:min(len(rows), votingRows)]
	numbers := 0
	for _, row := range rows {
		if t.isNumber(row[column]) {
			numbers++
		}
	}
	return 2*numbers >= len(rows)
}

// holdsIDs reports whether a column has few repeats and no fractions.
func (t *table) holdsIDs(rows [][]string, column int) bool {
	return repeats(rows, column) <= len(rows)/10 && !slices.ContainsFunc(rows, func(row []string) bool {
		x, ok := t.number(row[column])
		_, fraction := math.Modf(float64(x))
		return ok && math.Abs(fraction) > 0
	})
}

// repeats counts the cells of a column that an earlier row has too.
func repeats(rows [][]string, column int) int {
	seen := map[string]bool{}
	for _, row := range rows {
		seen[row[column]] = true
	}
	return len(rows) - len(seen)
}

// isHeader reports whether a first row names the columns. Words above the numbers
// do. Bare numbers that count up could as well be a vector, so they need more to show for it.
func (t *table) isHeader(names []string, text []int) bool {
	first, end := numberedSpan(names)
	if end > 0 && !t.isNumber(names[first]) {
		return true
	}
	if end-first >= 8 {
		return true
	}
	if t.separator == ' ' {
		return false
	}
	if end > 0 {
		fromZero := strings.TrimSpace(names[first]) == "0" && end-first >= 3
		return fromZero || names[0] == "" || chooseColumn(names, append([]int{0}, text...), keyNames) >= 0
	}
	return !slices.ContainsFunc(names, t.isNumber)
}
