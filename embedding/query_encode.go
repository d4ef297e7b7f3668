package embedding

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/simd"
)

var errZero = errors.New("the query adds up to zero, so no word is nearer than another")

// encode turns a query into unit vectors, and says how its words were understood.
func (m *Model) encode(q Query, method Method) (encoded index.Query, terms []Term, err error) {
	if err := q.validate(m.Dim()); err != nil {
		return encoded, nil, err
	}
	for _, word := range slices.Concat(q.Plus, q.Minus) {
		t, err := m.encoder.splitWord(word)
		if err != nil {
			return encoded, terms, err
		}
		terms = append(terms, t)
		encoded.Exclude = append(encoded.Exclude, t.ids...)
	}
	if m.Sparse() && q.Vector == nil {
		encoded.Columns = usedColumns(m.store.Sparse, encoded.Exclude)
	}
	for _, word := range q.Exclude {
		if id, ok := m.keys.ID(word); ok {
			encoded.Exclude = append(encoded.Exclude, id)
		}
	}

	var vectors [][]float32 // the plus terms, and then the minus terms
	if q.Vector != nil {
		vectors = append(vectors, slices.Clone(q.Vector))
	}
	for _, t := range terms {
		var v []float32
		if encoded.Columns != nil {
			v = meanInColumns(m.store.Sparse, t.ids, encoded.Columns)
		} else if v, err = m.encoder.mean(t); err != nil {
			return encoded, terms, err
		}
		vectors = append(vectors, v)
	}
	plus := len(vectors) - len(q.Minus)
	if method == CosMul {
		for _, v := range vectors {
			Normalize(v)
		}
		encoded.Plus, encoded.Minus = vectors[:plus], vectors[plus:]
		return encoded, terms, nil
	}
	var length float64
	encoded.Vector, length, err = signedSum(vectors, plus)
	if encoded.Columns != nil && err == nil {
		encoded.Terms = rowTerms(terms, plus, length)
	}
	return encoded, terms, err
}

func (q Query) validate(dim int) error {
	if q.Vector == nil {
		if len(q.Plus)+len(q.Minus) == 0 {
			return errors.New("the query is empty")
		}
		return nil
	}
	if len(q.Vector) != dim {
		return fmt.Errorf("the query vector has %d numbers, and the model's have %d", len(q.Vector), dim)
	}
	if length := simd.Norm(q.Vector); length == 0 || math.IsInf(length, 0) || math.IsNaN(length) {
		return errors.New("the query vector must be finite and not all zeros")
	}
	return nil
}

// signedSum returns the direction and length of Σ ±v/|v|, where the first plus vectors are added.
func signedSum(vectors [][]float32, plus int) (direction []float32, length float64, err error) {
	sum := make([]float32, len(vectors[0]))
	for _, v := range vectors[:plus] {
		addUnit(sum, v, 1)
	}
	for _, v := range vectors[plus:] {
		addUnit(sum, v, -1)
	}
	if length = simd.Norm(sum); length < 1e-5 {
		return nil, 0, errZero
	}
	Normalize(sum)
	return sum, length, nil
}
