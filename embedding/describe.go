package embedding

import (
	"slices"

	"github.com/wordloom/wordloom/index"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/tokenize"
)

// Description says what a model holds besides its words.
type Description struct {
	// Tokenizer is empty for other tools' vectors, which record none.
	Tokenizer tokenize.Kind
	// Precision is empty for float32.
	Precision Precision
	// Subwords is nil unless the model has n-grams, and UsedBuckets counts those
	// of its buckets that have a vector.
	Subwords    *subword.Scheme
	UsedBuckets int
	// NextItem says that it has a [NextItem].
	NextItem bool
	// Cells counts the numbers that a sparse model stores.
	Cells int
	// Arrays gives the shape of each of [Data.Arrays].
	Arrays map[string][]int
	// Singular holds the singular values of an SVD or LSA model.
	Singular []float32
}

// Describe verifies the whole model and says what it holds.
func (m *Model) Describe() (Description, error) {
	about := Description{Arrays: map[string][]int{}}
	err := m.ViewIndex(func(d *Data, _ *index.Index) error {
		about.Precision = d.Precision
		about.NextItem = d.NextItem != nil
		if !d.Tokenizer.IsAuto() {
			about.Tokenizer = d.Tokenizer.Kind
		}
		if d.Subwords != nil {
			about.Subwords = new(d.Subwords.Scheme)
			about.UsedBuckets = len(d.Subwords.Used)
		}
		if d.Sparse != nil {
			about.Cells = len(d.Sparse.Values)
		}
		for name, array := range d.Arrays {
			about.Arrays[name] = slices.Clone(array.Shape)
		}
		about.Singular = slices.Clone(d.Floats(SingularArray, d.Dim))
		return nil
	})
	return about, err
}

// Tokenizer returns a copy of the tokenizer that made the model's words.
func (m *Model) Tokenizer() (t tokenize.Tokenizer, err error) {
	err = m.use(func() error {
		t = m.encoder.tokenizer.Clone()
		return nil
	})
	return t, err
}

// ID returns the place of a word, exactly as it is spelled, in the model's order.
// A model that is closed, or whose file has changed, has no words.
func (m *Model) ID(word string) (id int, ok bool) {
	err := m.use(func() error {
		id, ok = m.keys.ID(word)
		return nil
	})
	return id, ok && err == nil
}

// Mapped verifies the model and returns where in its file the vectors start, as
// Len × Dim little-endian float32s. ok is false unless the model is sound, and
// is mapped from a .wl file that holds them so.
func (m *Model) Mapped() (offset int64, ok bool) {
	err := m.ViewIndex(func(d *Data, _ *index.Index) error {
		if m.file != nil && m.file.mapping != nil {
			offset, ok = m.file.parsed.Offset(raw.Bytes(d.Vectors))
		}
		return nil
	})
	return offset, ok && err == nil
}
