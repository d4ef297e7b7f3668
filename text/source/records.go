package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/raw"
)

// spaces is the separator that stands for any run of spaces and tabs.
const spaces = " "

// records reads separated values. It is not encoding/csv because that either
// refuses a bare quote, as in 5" disk, or lets an open one swallow the rows
// after it without a word. Here a field is quoted only if its closing quote ends
// it. Otherwise its quotes are text if they lie on one line or tabs separate the
// fields, and an error if not.
type records struct {
	scanner   *bufio.Scanner
	separator string
	oneLine   bool     // no field spans lines, so an open quote is text
	lenient   bool     // an open quote is text, though a closed one may span lines
	fields    []string // of the current record
	line      int64    // where it starts
	nextLine  int64
	width     int // of the last record that was not empty
}

func newRecords(r io.Reader, separator string) *records {
	rs := &records{scanner: bufio.NewScanner(r), separator: separator, oneLine: separator == spaces, nextLine: 1}
	rs.scanner.Buffer(nil, longestRow)
	rs.scanner.Split(rs.split)
	return rs
}

// next is a [nextRow]. It passes over empty rows and Excel's line "sep=;".
func (rs *records) next() (Row, error) {
	for rs.scanner.Scan() {
		if rs.line == 1 && separatorHint().Match(rs.scanner.Bytes()) || len(trimEmpty(rs.fields)) == 0 {
			continue
		}
		if rs.separator == spaces {
			rs.fields = trimEmpty(rs.fields)
		}
		rs.width = len(rs.fields)
		return Row{Place{Unit: "line", Number: rs.line}, rs.fields}, nil
	}
	switch err := rs.scanner.Err(); {
	case err == nil:
		return Row{}, io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return Row{}, fmt.Errorf("line %d: the row is longer than the limit of %s; is a quote left open?", rs.nextLine, humanize.IBytes(longestRow))
	default:
		return Row{}, err
	}
}

var (
	errShortData = errors.New("the field may go on beyond the data")
	errOpenQuote = errors.New(`a quote opens a field and none closes it; close it, and write a quote in a field as ""`)
)

// split is a [bufio.SplitFunc] that also fills the fields.
func (rs *records) split(data []byte, atEOF bool) (int, []byte, error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	rs.fields = rs.fields[:0]
	at, breaks := 0, int64(0)
	for {
		start := at
		for at < len(data) && (data[at] == ' ' || data[at] == '\t' && rs.separator == spaces) {
			at++
		}
		if rs.separator == spaces {
			start = at
		}
		field, end := "", 0
		if at < len(data) && data[at] == '"' {
			var err error
			field, end, err = rs.quotedField(data, at, atEOF)
			if errors.Is(err, errShortData) {
				return 0, nil, nil
			}
			if err != nil {
				return 0, nil, fmt.Errorf("line %d: %w", rs.nextLine+breaks, err)
			}
			breaks += lineBreaks(field)
		}
		if end == 0 {
			end = rs.fieldEnd(data, at)
			field = raw.String(data[start:end])
		}
		if end+1 >= len(data) && !atEOF {
			return 0, nil, nil
		}
		rs.fields = append(rs.fields, field)
		if end < len(data) && !isLineEnd(data[end]) {
			at = end + len(rs.separator)
			continue
		}
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			end++
		}
		rs.line = rs.nextLine
		rs.nextLine += 1 + breaks
		return min(end+1, len(data)), data[:end], nil
	}
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// fieldEnd returns where the next separator or line end is.
func (rs *records) fieldEnd(data []byte, at int) int {
	first, single := rs.separator[0], len(rs.separator) == 1
	for ; at < len(data); at++ {
		switch c := data[at]; {
		case c == first:
			if single || bytes.HasPrefix(data[at:], []byte(rs.separator)) {
				return at
			}
		case c <= '\r' && (isLineEnd(c) || c == '\t' && first == ' '):
			return at
		}
	}
	return at
}

// lineEnd returns where the line that holds data[at] ends.
func lineEnd(data []byte, at int) int {
	if i := bytes.IndexAny(data[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(data)
}

var unescapeBackslashes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// quotedField reads the field that the quote at data[open] starts, and returns
// where it ends, or 0 if that quote is only text. A quote within the field is
// doubled, as RFC 4180 has it, or else follows a backslash, as Spark writes it.
func (rs *records) quotedField(data []byte, open int, atEOF bool) (field string, end int, err error) {
	// mayGoOn reports whether more data could change what follows a quote.
	mayGoOn := func(end int) bool { return !atEOF && end+len(rs.separator) >= len(data) }
	quote := closingQuote(data, open, '"')
	end, closed := rs.afterQuote(data, quote)
	if mayGoOn(end) {
		return "", 0, errShortData
	}
	backslashed := false
	if (!closed || data[quote-1] == '\\') && bytes.Contains(data[open:end], []byte(`\"`)) {
		otherQuote := closingQuote(data, open, '\\')
		otherEnd, otherClosed := rs.afterQuote(data, otherQuote)
		if mayGoOn(otherEnd) {
			return "", 0, errShortData
		}
		if otherClosed && otherQuote != quote {
			quote, end, closed, backslashed = otherQuote, otherEnd, true, true
		}
	}
	field = raw.String(data[open+1 : quote])
	switch {
	case rs.oneLine && (!closed || lineBreaks(field) > 0), rs.lenient && !closed:
		return "", 0, nil
	case !closed && rs.separator != "\t" && (quote == len(data) || lineBreaks(field) > 0):
		return "", 0, errOpenQuote
	case !closed:
		return "", 0, nil
	case rs.separator == "\t" && strings.Contains(field, "\t"):
		last := lineEnd(data, end)
		if mayGoOn(last) {
			return "", 0, errShortData
		}
		if rs.areWholeRows(raw.String(data[:last])) {
			return "", 0, nil
		}
	}
	if backslashed {
		return unescapeBackslashes.Replace(field), end, nil
	}
	return strings.ReplaceAll(field, `""`, `"`), end, nil
}

// closingQuote returns where the next quote is that escape does not precede, or len(data).
func closingQuote(data []byte, open int, escape byte) int {
	for at := open + 1; at < len(data); at++ {
		i := bytes.IndexByte(data[at:], '"')
		if i < 0 {
			break
		}
		at += i
		switch {
		case escape == '"' && at+1 < len(data) && data[at+1] == '"':
			at++
		case escape == '"', (at-len(bytes.TrimRight(data[:at], `\`)))%2 == 0:
			return at
		}
	}
	return len(data)
}

// afterQuote passes a closing quote and any spaces after it, and reports whether the field ends there.
func (rs *records) afterQuote(data []byte, quote int) (end int, closed bool) {
	if quote == len(data) {
		return quote, false
	}
	end = quote + 1
	for end < len(data) && data[end] == ' ' && rs.separator != spaces {
		end++
	}
	return end, rs.fieldEnd(data[:min(len(data), end+len(rs.separator))], end) == end
}

// areWholeRows reports whether each of some lines of a TSV file is as wide as the
// row before them. Most such files quote nothing, and two stray quotes must not
// make one field of all that lies between them.
func (rs *records) areWholeRows(text string) bool {
	width := rs.width
	if width < 2 && lineBreaks(text) == 0 {
		return false
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		fields := 1 + strings.Count(line, "\t")
		if width < 2 {
			width = fields
		}
		if fields != width {
			return false
		}
	}
	return true
}

func lineBreaks(text string) int64 {
	return int64(max(strings.Count(text, "\n"), strings.Count(text, "\r")))
}
