package format

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/wordloom/wordloom/classify/fasttext"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// builder collects the rows of a file, and makes a model of them.
type builder struct {
	layout
	ctx      context.Context
	fileSize int64 // 0 if not known

	words      vocab.Vocabulary
	vectors    []float32
	sparse     *index.Sparse
	subwords   *embedding.Subwords
	classifier *fasttext.Model
	rows       int // read so far, duplicates included

	duplicates, spaced, notUTF8, padded, withoutVector irregularKeys
	notes                                              []string
}

func newBuilder(ctx context.Context, fileSize int64) *builder {
	return &builder{ctx: ctx, fileSize: fileSize, promised: -1}
}

// irregularKeys counts the keys of one kind, and keeps the first for a note.
type irregularKeys struct {
	count, row int
	key        string
}

func (o *irregularKeys) add(key []byte, row int) {
	o.count++
	if o.count == 1 {
		o.key, o.row = string(key), row
	}
}

// grow returns room for more rows after those kept.
func (b *builder) grow(rows, bytesPerRow int) (room []float32, err error) {
	have := b.words.Len()
	if b.vectors, err = b.reserve(b.vectors, have+rows, b.promised, bytesPerRow); err != nil {
		return nil, fmt.Errorf("row %d: %w", b.rows+1, err)
	}
	return b.vectors[have*b.dim : (have+rows)*b.dim], nil
}

// reserve returns vectors with room for so many rows in all. What a header has
// promised is believed only as far as the file's size, or the rows seen so far,
// bear it out.
func (b *builder) reserve(vectors []float32, need, promised, bytesPerRow int) ([]float32, error) {
	if need*b.dim <= cap(vectors) {
		return vectors, nil
	}
	room := 2 * need
	if b.fileSize > 0 {
		room = max(need+need/4, int(b.fileSize/int64(bytesPerRow)*21/20)) // 5% more than the size suggests
	}
	if promised >= need {
		room = min(promised+1, max(room, 4*need))
	}
	if err := machine.Need(4*uint64(room)*uint64(b.dim), "reading the vectors", "convert them on a larger machine to a .wl file, which is not read whole"); err != nil {
		return nil, err
	}
	return raw.Grow(vectors, room*b.dim), nil
}

// keep takes a row whose vector is in the room that grow returned.
func (b *builder) keep(key []byte, count uint64, vector []float32) {
	b.rows++
	before := b.words.Len()
	if b.words.Add(raw.String(key), count) < before {
		b.duplicates.add(key, b.rows)
		return
	}
	b.vectors = b.vectors[:(before+1)*b.dim]
	if kept := b.vectors[before*b.dim:]; &kept[0] != &vector[0] {
		copy(kept, vector)
	}
	if !utf8.Valid(key) {
		b.notUTF8.add(key, b.rows)
	}
}

// add copies a row. The first gives the dimension, if no header has. A row
// without a vector is left out.
func (b *builder) add(key []byte, count uint64, vector []float32) error {
	if b.rows%1024 == 0 && b.ctx.Err() != nil {
		return b.ctx.Err()
	}
	if len(vector) == 0 {
		b.rows++
		b.withoutVector.add(key, b.rows)
		return nil
	}
	if b.dim == 0 {
		b.dim = len(vector)
	}
	switch {
	case len(vector) != b.dim:
		return fmt.Errorf("row %d (%.40q) has %d numbers, not %d; correct or remove the row", b.rows+1, key, len(vector), b.dim)
	case !finite(vector):
		return fmt.Errorf("row %d (%.40q) %w", b.rows+1, key, errNotFinite)
	}
	room, err := b.grow(1, b.bytesPerNumber()*b.dim)
	if err != nil {
		return err
	}
	copy(room, vector)
	b.keep(key, count, room)
	if len(key) == 0 || key[0] == ' ' || key[len(key)-1] == ' ' {
		b.padded.add(key, b.rows)
	}
	return nil
}

// bytesPerNumber is about what a number takes in the file.
func (b *builder) bytesPerNumber() int {
	if b.format == NumPy || b.format == Parquet {
		return 4
	}
	return 10
}

func (b *builder) cutShort() error {
	return fmt.Errorf("the file ends at row %d, but its header promises %d rows; copy or download it again, or correct the header",
		b.rows+1, b.promised)
}

func (b *builder) finish() (*File, error) {
	switch {
	case b.rows < b.promised:
		return nil, b.cutShort()
	case b.words.Len() == 0:
		return nil, errors.New("the file has no vectors")
	case b.promised >= 0 && b.rows > b.promised:
		b.notes = append(b.notes, fmt.Sprintf("the header counts %d rows, but there are %d; all were read", b.promised, b.rows))
	}
	for _, o := range []struct {
		irregularKeys
		what string
	}{
		{b.duplicates, "duplicate keys, which keep their first vector"},
		{b.spaced, "keys with spaces"},
		{b.notUTF8, "keys that are not UTF-8, kept as bytes"},
		{b.padded, "keys that are empty or have spaces around them, kept so"},
		{b.withoutVector, "rows without a vector, left out"},
	} {
		if o.count > 0 {
			b.notes = append(b.notes, fmt.Sprintf("%s: %d, the first %q in row %d", o.what, o.count, o.key, o.row))
		}
	}
	m, err := embedding.New(embedding.Data{Vocab: &b.words, Dim: b.dim, Vectors: b.vectors, Sparse: b.sparse, Subwords: b.subwords})
	if err != nil {
		return nil, err
	}
	return &File{Model: m, Format: b.format, Notes: b.notes, Classifier: b.classifier}, nil
}
