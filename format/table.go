package format

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// table collects the rows of a file.
type table struct {
	layout
	ctx      context.Context
	fileSize int64 // 0 if not known

	words    vocab.Vocabulary
	vectors  []float32
	subwords *embedding.Subwords
	rows     int // read so far, duplicates included

	duplicates, spaced, broken oddity
	notes                      []string
}

// oddity counts one kind of irregular key.
type oddity struct {
	count, row int
	key        string
}

func (o *oddity) add(key []byte, row int) {
	if o.count++; o.count == 1 {
		o.key, o.row = string(key), row
	}
}

// grow returns room for more rows after those kept.
func (t *table) grow(rows, bytesPerRow int) (room []float32, err error) {
	have := t.words.Len()
	if t.vectors, err = t.reserve(t.vectors, have+rows, t.promised, bytesPerRow); err != nil {
		return nil, fmt.Errorf("row %d: %w", t.rows+1, err)
	}
	return t.vectors[have*t.dim : (have+rows)*t.dim], nil
}

// reserve returns vectors with room for so many rows in all. What a header has
// promised is believed only as far as the file's size, or the rows seen so far,
// bear it out.
func (t *table) reserve(vectors []float32, need, promised, bytesPerRow int) ([]float32, error) {
	if need*t.dim <= cap(vectors) {
		return vectors, nil
	}
	room := 2 * need
	if t.fileSize > 0 {
		room = max(need+need/4, int(t.fileSize/int64(bytesPerRow)*21/20))
	}
	if promised >= need {
		room = min(promised+1, max(room, 4*need))
	}
	if err := machine.Need(4*uint64(room)*uint64(t.dim), "reading the vectors", "convert them on a larger machine to a .wl file, which is not read whole"); err != nil {
		return nil, err
	}
	return raw.Grow(vectors, room*t.dim), nil
}

// keep takes a row whose vector is in the room that grow returned.
func (t *table) keep(key []byte, vector []float32) {
	t.rows++
	before := t.words.Len()
	if t.words.Add(raw.String(key), 0) < before {
		t.duplicates.add(key, t.rows)
		return
	}
	t.vectors = t.vectors[:(before+1)*t.dim]
	if kept := t.vectors[before*t.dim:]; &kept[0] != &vector[0] {
		copy(kept, vector)
	}
	if !utf8.Valid(key) {
		t.broken.add(key, t.rows)
	}
}

func (t *table) cutShort() error {
	return fmt.Errorf("the file ends at row %d, but its header promises %d rows; copy or download it again, or correct the header",
		t.rows+1, t.promised)
}

func (t *table) finish() (*File, error) {
	switch {
	case t.rows < t.promised:
		return nil, t.cutShort()
	case t.rows == 0:
		return nil, errors.New("the file has no vectors")
	case t.promised >= 0 && t.rows > t.promised:
		t.notes = append(t.notes, fmt.Sprintf("the header counts %d rows, but there are %d; all were read", t.promised, t.rows))
	}
	for _, o := range []struct {
		oddity
		what string
	}{
		{t.duplicates, "duplicate keys, which keep their first vector"},
		{t.spaced, "keys with spaces"},
		{t.broken, "keys that are not UTF-8, kept as bytes"},
	} {
		if o.count > 0 {
			t.notes = append(t.notes, fmt.Sprintf("%s: %d, the first %q in row %d", o.what, o.count, o.key, o.row))
		}
	}
	m, err := embedding.New(embedding.Data{Vocab: &t.words, Dim: t.dim, Vectors: t.vectors, Subwords: t.subwords})
	if err != nil {
		return nil, err
	}
	return &File{Model: m, Format: t.format, Notes: t.notes}, nil
}
