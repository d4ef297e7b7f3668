package project

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/internal/kmeans"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/svd"
)

// PCA returns each word's place along the two directions of greatest variance.
func (s *Space) PCA() []Point {
	n, dim := s.rows.Rows, s.rows.Cols
	mean := mat.NewVecDense(dim, nil)
	for i := range n {
		for k, x := range s.rows.Row(i) {
			mean.RawVector().Data[k] += float64(x) / float64(n)
		}
	}
	// The scatter matrix is XᵀX − n·mean·meanᵀ.
	scatter := gram(s.rows)
	scatter.SymRankOne(scatter, -float64(n), mean)
	var (
		eigen   mat.EigenSym
		vectors mat.Dense
		centre  [2]float32
	)
	eigen.Factorize(scatter, true) // it converges on any finite matrix
	eigen.VectorsTo(&vectors)
	axes := simd.NewMatrix(2, dim)
	for a := range min(2, dim) {
		axis := vectors.ColView(dim - 1 - a)
		sign := math.Copysign(1, mat.Max(axis)+mat.Min(axis)) // its largest element is positive
		for k := range dim {
			axes.Row(uint32(a))[k] = float32(sign * axis.AtVec(k))
		}
		centre[a] = float32(sign * mat.Dot(axis, mean))
	}
	points := make([]Point, n)
	kmeans.Score(s.rows, axes, func(i int, dots []float32) { points[i] = Point{dots[0] - centre[0], dots[1] - centre[1]} })
	return points
}

// gram returns XᵀX. It pads the rows for the kernels a block at a time.
func gram(x simd.Dense) *mat.SymDense {
	const blockRows = 1 << 14
	sum := mat.NewSymDense(x.Cols, nil)
	padded := simd.NewMatrix(min(blockRows, x.Rows), x.Cols)
	for from := 0; from < x.Rows; from += blockRows {
		block := padded.Slice(0, min(blockRows, x.Rows-from))
		for i := range block.Rows() {
			copy(block.Line(i), x.Row(from+i))
		}
		sum.AddSym(sum, svd.Gram(block, 0))
	}
	return sum
}
