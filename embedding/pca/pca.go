// Package pca gives a model fewer dimensions. It is apart from package embedding
// so that a program that only queries links no linear algebra.
package pca

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/svd"
)

// maxDim bounds the eigenvalue problem, whose time grows with the cube of the dimension.
const maxDim = 4096

// Reduce returns a copy of a dense model in dim dimensions. Its words and n-grams
// are projected on the leading principal axes of the words' unit vectors. An SVD or
// LSA model is on its axes already, and keeps its first dimensions. What only
// further training needs is left out.
func Reduce(ctx context.Context, m *embedding.Model, dim int) (smaller *embedding.Model, err error) {
	switch {
	case m.Sparse():
		return nil, errors.New("a sparse model's dimensions are words; train svd on it to get fewer")
	case dim < 1 || dim > m.Dim():
		return nil, fmt.Errorf("the model has %d dimensions, so it cannot be cut to %d", m.Dim(), dim)
	}
	about, err := m.Describe()
	if err != nil {
		return nil, err
	}
	if about.Singular != nil {
		return m.Truncate(dim)
	}
	err = m.View(func(d *embedding.Data) (err error) {
		smaller, err = reduce(ctx, d, dim)
		return err
	})
	return smaller, err
}

func reduce(ctx context.Context, d *embedding.Data, dim int) (*embedding.Model, error) {
	if d.Dim > maxDim {
		return nil, fmt.Errorf("the model has %d dimensions, and only up to %d can be reduced", d.Dim, maxDim)
	}
	rows := d.Vocab.Len()
	if d.Subwords != nil {
		rows += len(d.Subwords.Vectors) / d.Dim
	}
	fitting := 4*d.Dim*min(d.Vocab.Len(), firstWords+otherWords) + 256*d.Dim*d.Dim
	if err := machine.Need(uint64(4*dim*rows+d.Vocab.Size()+fitting), "the smaller model", "lower `dim`"); err != nil {
		return nil, err
	}
	axes, err := principalAxes(ctx, d, dim)
	if err != nil {
		return nil, err
	}
	reduced, err := d.Transform(axes.Pack(d.Dim))
	if err != nil {
		return nil, err
	}
	return embedding.New(reduced)
}

// The axes are fitted to the first words, which are the most used, and to some from
// all over the rest, in case the file is in another order than by frequency.
const firstWords, otherWords = 20_000, 5_000

func sampleWords(words int) (ids []int) {
	for id := range min(words, firstWords) {
		ids = append(ids, id)
	}
	step := (words - firstWords + otherWords - 1) / otherWords
	for id := firstWords; id < words; id += step {
		ids = append(ids, id)
	}
	return ids
}

// principalAxes returns, as columns, the leading eigenvectors of Σ u·uᵀ over a
// sample's unit vectors u. They are not centred, since cosines are taken from the
// origin: centring costs GloVe's vectors a sixth of their similarity scores.
func principalAxes(ctx context.Context, d *embedding.Data, dim int) (*simd.Matrix, error) {
	ids := sampleWords(d.Vocab.Len())
	units := simd.NewMatrix(len(ids), d.Dim)
	for i, id := range ids {
		unit := units.Row(uint32(i))
		copy(unit, d.Row(id))
		embedding.Normalize(unit)
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(svd.Gram(units, 0), true) {
		return nil, errors.New("the principal axes of the vectors cannot be found")
	}
	var ascending mat.Dense
	eigen.VectorsTo(&ascending)
	axes := simd.NewMatrix(d.Dim, dim)
	for i := range d.Dim {
		for k := range dim {
			axes.Row(uint32(i))[k] = float32(ascending.At(i, d.Dim-1-k))
		}
	}
	return axes, ctx.Err()
}
