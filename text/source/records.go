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

// records reads separated values. It is not encoding/csv because that either
// refuses a bare quote, as in 5" disk, or lets an open one swallow the rows
// after it without a word. Here a field is quoted only if its closing quote ends
// it. Otherwise its quotes are text if they lie on one line or tabs separate the
// fields, and an error if not.
type records struct {
	scanner   *bufio.Scanner
	separator byte
	fields    []string // of the current record, valid until the next
	width     int      // its fields, with the empty last ones
	line      int64    // where it starts
	nextLine  int64
}

func newRecords(r io.Reader, separator byte) *records {
	rs := &records{scanner: bufio.NewScanner(r), separator: separator, nextLine: 1}
	rs.scanner.Buffer(make([]byte, headSize), longestRow)
	rs.scanner.Split(rs.split)
	return rs
}

// next moves to the next record that is not empty, and drops its empty last fields.
func (rs *records) next() bool {
	for rs.scanner.Scan() {
		rs.width = len(rs.fields)
		for len(rs.fields) > 0 && strings.TrimSpace(rs.fields[len(rs.fields)-1]) == "" {
			rs.fields = rs.fields[:len(rs.fields)-1]
		}
		if len(rs.fields) > 0 {
			return true
		}
	}
	return false
}

func (rs *records) err() error {
	if errors.Is(rs.scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: the row is longer than the limit of %s; is a quote left open?", rs.nextLine, humanize.IBytes(longestRow))
	}
	return rs.scanner.Err()
}

func (rs *records) endsField(c byte) bool { return c == rs.separator || c == '\n' || c == '\r' }

// split is a [bufio.SplitFunc] that also fills the fields.
func (rs *records) split(data []byte, atEOF bool) (int, []byte, error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	rs.fields = rs.fields[:0]
	lines := int64(1)
	for at := 0; ; at++ {
		start := at
		for at < len(data) && data[at] == ' ' {
			at++
		}
		field, quoted := "", false
		if at < len(data) && data[at] == '"' {
			end, closed := rs.closingQuote(data, at)
			if end == len(data) && !atEOF {
				return 0, nil, nil
			}
			breaks := lineBreaks(data[at:end])
			switch {
			case closed:
				field = raw.String(bytes.TrimRight(data[at+1:end], " "))
				field, quoted = strings.ReplaceAll(field[:len(field)-1], `""`, `"`), true
				at, lines = end, lines+breaks
			case breaks > 0 && rs.separator != '\t' || end == len(data) && rs.separator != '\t':
				return 0, nil, fmt.Errorf(`line %d: a quote opens a field and none closes it; close it, and write a quote in a field as ""`,
					rs.nextLine+lines-1)
			}
		}
		if !quoted {
			for at < len(data) && !rs.endsField(data[at]) {
				at++
			}
			field = raw.String(data[start:at])
		}
		if at+1 >= len(data) && !atEOF {
			return 0, nil, nil
		}
		if rs.fields = append(rs.fields, field); at < len(data) && data[at] == rs.separator {
			continue
		}
		if bytes.HasPrefix(data[at:], []byte("\r\n")) {
			at++
		}
		rs.line, rs.nextLine = rs.nextLine, rs.nextLine+lines
		return min(at+1, len(data)), data[:0], nil
	}
}

// closingQuote passes the next quote that is not doubled, and any spaces after
// it, and reports whether the field ends there.
func (rs *records) closingQuote(data []byte, open int) (end int, closed bool) {
	for end = open + 1; ; end++ {
		i := bytes.IndexByte(data[end:], '"')
		if i < 0 {
			return len(data), false
		}
		if end += i + 1; end == len(data) || data[end] != '"' {
			break
		}
	}
	for end < len(data) && data[end] == ' ' {
		end++
	}
	return end, end == len(data) || rs.endsField(data[end])
}

func lineBreaks(text []byte) int64 {
	return int64(max(bytes.Count(text, []byte{'\n'}), bytes.Count(text, []byte{'\r'})))
}
