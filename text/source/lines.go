package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/raw"
)

// eachLine visits the lines of r, which end in LF, CRLF or CR. A line is valid only during the visit.
func eachLine(r io.Reader, visit func(at Place, line string) error) error {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, longestRow)
	searched := 0 // of a long line, which arrives in many reads
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if searched > 0 && !atEOF && !bytes.ContainsAny(data[searched-1:], "\r\n") {
			searched = len(data)
			return 0, nil, nil
		}
		advance, line, err := splitLines(data, atEOF)
		if searched = 0; advance == 0 {
			searched = len(data)
		}
		return advance, line, err
	})
	at := Place{Unit: "line", Number: 1}
	for ; scanner.Scan(); at.Number++ {
		// A failure to read leaves a last line that is cut short.
		if err := scanner.Err(); err != nil {
			return err
		}
		if err := visit(at, raw.String(scanner.Bytes())); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s is longer than the limit of %s for a document; put each on a line of its own", at, humanize.IBytes(longestRow))
	}
	return scanner.Err()
}

// splitLines is [bufio.ScanLines], for which a lone CR also ends a line.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && data[end] == '\r' && end+1 < len(data) && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// visitRow is given a row's value in every column.
type visitRow func(at Place, row ...string) error

// fixedTable returns the table of a format that has set columns. The one named
// "text" is read by default.
func fixedTable(names []string, rows func(visitRow) error) *Table {
	t := &Table{Names: names}
	if slices.Contains(names, "text") {
		t.textColumn = "text"
	}
	t.Rows = func(columns []int, visit func(Place, []string) error) error {
		values := make([]string, len(columns))
		return rows(func(at Place, row ...string) error {
			for i, column := range columns {
				values[i] = row[column]
			}
			return visit(at, values)
		})
	}
	return t
}
