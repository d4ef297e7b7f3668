package study

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
)

// shrinkage is how much of the mean variance is added to each direction's before whitening.
const shrinkage = 0.3

// fit returns the matrix W, in row-major order, that takes the unit vectors X of the
// pairs' first words near to those of their second words, Y.
//
// The rotation (orthogonal Procrustes) is W = U·Vᵀ, where XᵀY = U·S·Vᵀ.
//
// The refined map (after Artetxe, Labaka and Agirre 2018) rotates between the whitened
// spaces, weighs each direction by how well the two agree on it, and undoes Y's whitening:
// W = A⁻¹·U·√S·Vᵀ·B, where A = √(XᵀX), B = √(YᵀY) and A⁻¹·XᵀY·B⁻¹ = U·S·Vᵀ.
func fit(ctx context.Context, lists [2]*wordList, pairs []pair, refine bool) ([]float32, error) {
	xy, err := crossProduct(ctx, lists, pairs, 0, 1)
	if err != nil {
		return nil, err
	}
	if mat.Norm(xy, 2) == 0 {
		return nil, errors.New("the vectors of the pairs are zeros, so they show no direction")
	}
	if !refine {
		return flatten(power(xy, 0))
	}
	var whiten, colour [2]*mat.Dense
	for side := range lists {
		covariance, err := crossProduct(ctx, lists, pairs, side, side)
		if err != nil {
			return nil, err
		}
		dim := lists[side].model.Dim()
		extra := shrinkage * mat.Trace(covariance) / float64(dim)
		for k := range dim {
			covariance.Set(k, k, covariance.At(k, k)+extra)
		}
		if whiten[side], err = power(covariance, -0.5); err != nil {
			return nil, err
		}
		colour[side] = product(whiten[side], covariance)
	}
	weighted, err := power(product(whiten[0], xy, whiten[1]), 0.5)
	if err != nil {
		return nil, err
	}
	return flatten(product(whiten[0], weighted, colour[1]), nil)
}

// crossProduct returns Σ uᵀ·v over the pairs, for the unit vectors u on one side and v on another.
func crossProduct(ctx context.Context, lists [2]*wordList, pairs []pair, left, right int) (*mat.Dense, error) {
	const batchSize = 1024 // over which float32 sums are exact enough
	rows, columns := lists[left].model.Dim(), lists[right].model.Dim()
	sum := mat.NewDense(rows, columns, nil)
	for batch := range slices.Chunk(pairs, batchSize) {
		u, errLeft := unitRows(lists[left], batch, left)
		v, errRight := unitRows(lists[right], batch, right)
		if err := errors.Join(errLeft, errRight, ctx.Err()); err != nil {
			return nil, err
		}
		part := simd.NewMatrix(rows, columns)
		simd.MulAdd(part, u.Dense().Slice(0, len(batch)).T(), v)
		for i := range rows {
			row := sum.RawRowView(i)
			for k, x := range part.Row(uint32(i)) {
				row[k] += float64(x)
			}
		}
	}
	return sum, nil
}

func unitRows(l *wordList, pairs []pair, side int) (*simd.Matrix, error) {
	rows := simd.NewMatrix(len(pairs), l.model.Dim())
	for i, p := range pairs {
		v, err := l.model.Vector(l.words[p[side]])
		if err != nil {
			return nil, err
		}
		embedding.Normalize(v)
		copy(rows.Row(uint32(i)), v)
	}
	return rows, nil
}

// power returns U·Sᵖ·Vᵀ, where m = U·S·Vᵀ.
func power(m *mat.Dense, p float64) (*mat.Dense, error) {
	var (
		svd  mat.SVD
		u, v mat.Dense
	)
	if !svd.Factorize(m, mat.SVDThin) {
		return nil, errors.New("the vectors cannot be factorised")
	}
	svd.UTo(&u)
	svd.VTo(&v)
	values := svd.Values(nil)
	u.Apply(func(_, k int, x float64) float64 { return x * math.Pow(values[k], p) }, &u)
	return product(&u, v.T()), nil
}

func product(factors ...mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Product(factors...)
	return &m
}

func flatten(m *mat.Dense, err error) (values []float32, _ error) {
	if err != nil {
		return nil, err
	}
	rows, _ := m.Dims()
	for i := range rows {
		for _, x := range m.RawRowView(i) {
			values = append(values, float32(x))
		}
	}
	return values, nil
}
