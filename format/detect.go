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

var errNotVectors = errors.New("this is not a vector file, or its start is damaged; wordloom reads .wl, word2vec, GloVe, fastText, NumPy, Parquet and CSV files of words and their vectors, and to make one of a corpus, train on it")

// firstRows returns the first lines that are whole and not blank, and where the very first of them is.
func firstRows(head []byte, lineEnd byte) (rows [][]byte, firstLine, firstEnd int) {
	const enough = 200
	for rest, line := head, 1; len(rest) > 0 && len(rows) < enough; line++ {
		row, after, complete := bytes.Cut(rest, []byte{lineEnd})
		rest = after
		row = trimRight(row)
		if len(row) == 0 || !complete && len(head) == headSize {
			continue
		}
		if len(rows) == 0 {
			firstLine, firstEnd = line, len(head)-len(rest)
		}
		rows = append(rows, row)
	}
	return rows, firstLine, firstEnd
}

// detect tells GloVe's text from word2vec's, which has a header, and that from its binary form.
func detect(head []byte) (layout, error) {
	l := layout{format: GloVe, promised: -1, line: 1, lineEnd: lineEnd(head)}
	rows, firstLine, firstEnd := firstRows(head, l.lineEnd)
	switch {
	case len(rows) == 0 && len(head) < headSize:
		return l, errors.New("the file is empty")
	case len(rows) == 0:
		return l, errNotVectors
	}
	count, dim, isHeader := signature.Header(rows[0])
	if !isHeader {
		l.dim = usualDim(rows)
		if l.dim == 0 {
			return l, errNotVectors
		}
		return l, checkDim(l.dim)
	}
	if err := checkDim(dim); err != nil {
		return l, fmt.Errorf("line %d: %w", firstLine, err)
	}

	l = layout{format: Text, dim: dim, promised: count, start: firstEnd, line: firstLine + 1, lineEnd: l.lineEnd}
	rows = rows[1:]
	startsAsText := len(rows) > 0 && trailingNumbers(rows[0]) >= dim
	fits := func(row []byte) bool { return trailingNumbers(row) <= dim }
	switch {
	case !startsAsText && !signature.IsText(head[l.start:], dim):
		l.format = Binary
	case startsAsText && len(rows) >= 3 && !slices.ContainsFunc(rows, fits):
		return l, fmt.Errorf("line %d: the header gives the dimension %d, but the rows have %d numbers; correct the header",
			firstLine, dim, usualDim(rows))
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
		votes[n]++
		if votes[n] > votes[best] {
			best = n
		}
	}
	return best
}
