package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// readTable reads a row a record, as t lays it out.
func (b *builder) readTable(in *input, t table, at origin) error {
	b.format, b.dim = delimited, t.end-t.first
	if err := checkDim(b.dim); err != nil {
		return err
	}
	var list wordList
	if t.key < 0 {
		var err error
		if list, err = at.readWordList(Projector, 0); err != nil { // it never counts blank lines
			return err
		}
		b.format = Projector
	}
	if first, end := numberedSpan(t.names); t.names != nil && t.key >= 0 && (first != t.first || end != t.end || t.width > b.dim+1) {
		b.notes = append(b.notes, fmt.Sprintf("the words are from the column %q, and the vectors from %q to %q",
			t.names[t.key], t.names[t.first], t.names[t.end-1]))
	}

	_, _ = in.Discard(t.start) // it is within the head
	records := t.newReader(in)
	records.ReuseRecord = true
	vector, atHeader := make([]float32, b.dim), t.names != nil
	for {
		row, err := records.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		switch cells := len(row); {
		case len(t.trim(row)) == 0:
		case atHeader:
			atHeader = false
		case t.key < 0 && b.rows >= len(list.words):
			b.rows++ // only to say how many there are
		default:
			err = b.addRecord(&t, row[:cells], list, vector)
		}
		if err != nil {
			line, _ := records.FieldPos(0)
			return fmt.Errorf("line %d: %w", line+min(1, t.start), err)
		}
	}
	if t.key < 0 {
		return list.check(b.rows)
	}
	return nil
}

// addRecord adds a row. vector is room for its numbers.
func (b *builder) addRecord(t *table, row []string, list wordList, vector []float32) error {
	if filled := t.trim(row); len(row) < t.width || len(filled) > t.width || t.separator == ' ' && len(filled) < t.width {
		return fmt.Errorf("row %d (%.40q) has %d cells, not %d; the file is cut short, or the row must be corrected", b.rows+1, row[0], len(filled), t.width)
	}
	var key []byte
	if t.key < 0 {
		key = list.words[b.rows]
	} else {
		key = []byte(cmp.Or(strings.Trim(row[t.key], " "), row[t.key]))
	}
	cells := row[t.first:t.end]
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, " ") != "" }) {
		return b.add(key, 0, nil)
	}
	for k, cell := range cells {
		var ok bool
		if vector[k], ok = t.number(cell); !ok {
			return fmt.Errorf("row %d (%.40q) has %.40q where number %d should be; correct or remove the row", b.rows+1, key, cell, k+1)
		}
	}
	return b.add(key, 0, vector)
}
