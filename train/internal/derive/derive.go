// Package derive makes models from a model of counts.
package derive

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
)

// CountsKind is the kind of a model of counts.
const CountsKind = "counts"

// FromCounts lends build the cells of a model of counts, and returns what build
// has made of d, which starts with their words and record but no vectors.
func FromCounts(counts *embedding.Model, build func(cells *matrix.Sparse, d *embedding.Data) error) (derived embedding.Data, err error) {
	err = counts.View(func(d *embedding.Data) error {
		if d.Sparse == nil || d.Training.Kind != CountsKind {
			return fmt.Errorf("this is a model of kind %q, not counts; train one of the kind counts first", d.Training.Kind)
		}
		if slices.ContainsFunc(d.Sparse.Values, func(x float32) bool { return x <= 0 }) {
			return errors.New("the counts are damaged: not all are above zero")
		}
		derived = embedding.Data{Vocab: d.Vocab.Clone(), Tokenizer: d.Tokenizer.Clone(), Training: d.Training}
		return build((*matrix.Sparse)(d.Sparse), &derived)
	})
	return derived, err
}
