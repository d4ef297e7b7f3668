package format

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/signature"
)

// layout is what the start of a file tells about the rest.
type layout struct {
	format   Format
	dim      int
	promised int // rows, or -1 without a header
	start    int // where the rows begin
	line     int // of start, from 1
	lineEnd  byte
}

var errNotVectors = errors.New("this is not a vector file, or its start is damaged; wordloom reads .wl, word2vec, GloVe, fastText, NumPy, Parquet and CSV files of words and their vectors")

// detect reads the header, if any, and tells text from binary.
func detect(head []byte) (layout, error) {
	l := layout{format: GloVe, promised: -1, line: 1, lineEnd: lineEnd(head)}
	whole := len(head) < headSize
	var (
		rows  [][]byte // the first that are not blank
		first struct{ end, line int }
	)
	for rest, line := head, 1; len(rest) > 0 && len(rows) < 200; line++ {
		row, after, complete := bytes.Cut(rest, []byte{l.lineEnd})
		rest = after
		if row = trimRight(row); len(row) > 0 && (complete || whole) {
			if rows = append(rows, row); len(rows) == 1 {
				first.end, first.line = len(head)-len(rest), line
			}
		}
	}
	if len(rows) == 0 {
		if whole {
			return l, errors.New("the file is empty")
		}
		return l, errNotVectors
	}

	count, dim, isHeader := signature.Header(rows[0])
	if !isHeader {
		if l.dim = usualDim(rows); l.dim == 0 {
			return l, errNotVectors
		}
		return l, checkDim(l.dim)
	}
	l.format, l.promised, l.dim, l.start, l.line = Text, count, dim, first.end, first.line+1
	if err := checkDim(dim); err != nil {
		return l, fmt.Errorf("line %d: %w", first.line, err)
	}
	if rows = rows[1:]; len(rows) == 0 || trailingNumbers(rows[0]) < dim {
		if !signature.IsText(head[l.start:], dim) {
			l.format = Binary
		}
	} else if len(rows) >= 3 && !slices.ContainsFunc(rows, func(row []byte) bool { return trailingNumbers(row) <= dim }) {
		return l, fmt.Errorf("line %d: the header gives the dimension %d, but the rows have %d numbers; correct the header",
			first.line, dim, usualDim(rows))
	}
	return l, nil
}

// lineEnd returns what ends the lines of a text: a line feed, if it has any.
func lineEnd(text []byte) byte {
	if bytes.IndexByte(text, '\n') < 0 {
		return '\r'
	}
	return '\n'
}

func checkDim(dim int) error {
	if dim < 1 || dim > embedding.MaxDim {
		return fmt.Errorf("the dimension is %d, but must be from 1 to %d", dim, embedding.MaxDim)
	}
	return nil
}

// trailingNumbers counts the numbers that end a row, leaving it a key.
func trailingNumbers(row []byte) int {
	for n := 0; ; n++ {
		before, field := lastField(row)
		if _, ok := parseFloat(field); !ok || len(before) == 0 {
			return n
		}
		row = before
	}
}

// usualDim returns the most common count of trailing numbers, the first if tied.
func usualDim(rows [][]byte) int {
	votes, best := map[int]int{}, trailingNumbers(rows[0])
	for _, row := range rows {
		n := trailingNumbers(row)
		if votes[n]++; votes[n] > votes[best] {
			best = n
		}
	}
	return best
}
