package embedding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
)

// Sparse reports whether the model's dimensions are words, as contexts.
func (m *Model) Sparse() bool { return m.data.Sparse != nil }

// Contexts returns the n strongest contexts of a word in a sparse model, with
// their weights. For two words it returns the contexts that make them similar,
// with scores that over all contexts add up to their cosine.
func (m *Model) Contexts(n int, words ...string) (a Answer, err error) {
	switch {
	case !m.Sparse():
		return a, errors.New("only a sparse model has contexts that can be named; train ppmi or counts")
	case len(words) < 1 || len(words) > 2:
		return a, fmt.Errorf("contexts take one word or two, not %d", len(words))
	}
	err = m.use(func() error {
		var weights []float32
		for _, word := range words {
			t, err := m.word(word)
			if err != nil {
				return err
			}
			if len(words) == 2 {
				Normalize(t.Vector)
			}
			if weights == nil {
				weights = t.Vector
			} else {
				for id, x := range t.Vector {
					weights[id] *= x
				}
			}
			t.Vector = nil
			a.Terms = append(a.Terms, t)
		}
		for id, weight := range weights {
			if weight != 0 {
				a.Neighbors = append(a.Neighbors, Neighbor{m.keys.Word(id), weight})
			}
		}
		return nil
	})
	slices.SortStableFunc(a.Neighbors, func(x, y Neighbor) int { return cmp.Compare(y.Score, x.Score) })
	a.Neighbors = a.Neighbors[:max(0, min(n, len(a.Neighbors)))]
	return a, err
}

// Truncate returns a copy of an SVD or LSA model with only its first dim
// dimensions, which is the model that training at that dimension aims at.
func (m *Model) Truncate(dim int) (smaller *Model, err error) {
	err = m.View(func(d *Data) (err error) {
		singular := d.Floats(SingularArray, d.Dim)
		switch {
		case singular == nil:
			return errors.New("only svd and lsa models have their dimensions in order of importance; train again with `dim`")
		case dim < 1 || dim > d.Dim:
			return fmt.Errorf("the model has %d dimensions, so it cannot be cut to %d", d.Dim, dim)
		}
		if err := machine.Need(uint64(4*dim*d.Vocab.Len()+d.Vocab.Size()), "the smaller model", "lower `dim`"); err != nil {
			return err
		}
		cut := Data{
			Vocab: d.Vocab.Clone(), Dim: dim, Tokenizer: d.Tokenizer.Clone(), Training: d.Training.withDim(dim),
			Vectors: make([]float32, 0, dim*d.Vocab.Len()), Arrays: map[string]Array{SingularArray: ArrayOf(slices.Clone(singular[:dim]))},
		}
		for id := range d.Vocab.Len() {
			cut.Vectors = append(cut.Vectors, d.Row(id)[:dim]...)
		}
		if err := cut.CarryOver(d); err != nil {
			return err
		}
		smaller, err = New(cut)
		return err
	})
	return smaller, err
}
