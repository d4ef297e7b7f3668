package svd

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// tallBlock is how many rows are multiplied at a time.
const tallBlock = 96

// gramParts is how many parts a Gram matrix is summed in, on any number of cores.
const gramParts = 16

// Gram returns mᵀ·m.
func Gram(m *simd.Matrix, threads int) *mat.SymDense {
	n, cores := m.Dim(), min(gramParts, parallel.Cores(threads))
	total, sums := make([]float64, n*n), make([]gramSum, cores)
	for first := 0; first < gramParts; first += cores { // so that no more sums are kept than there are cores
		wave := sums[:min(cores, gramParts-first)]
		parallel.For(threads, len(wave), func(_, i int) {
			part := first + i
			wave[i].set(m.Slice(part*m.Rows()/gramParts, (part+1)*m.Rows()/gramParts))
		})
		for _, s := range wave {
			floats.Add(total, s.sum)
		}
	}
	return mat.NewSymDense(n, total)
}

// gramSum sums stretches of rows in float32, and those sums in float64.
type gramSum struct {
	partial *simd.Matrix
	sum     []float64
}

// set sets the sum to mᵀ·m.
func (s *gramSum) set(m *simd.Matrix) {
	const stretch = 16 * tallBlock
	n := m.Dim()
	if s.sum == nil {
		s.sum, s.partial = make([]float64, n*n), simd.NewMatrix(n+simd.BlockRows, n)
	}
	sum, partial := s.sum, s.partial
	clear(sum)
	for first := 0; first < m.Rows(); first += stretch {
		end := min(m.Rows(), first+stretch)
		for from := first; from < end; from += tallBlock {
			block := m.Slice(from, min(end, from+tallBlock))
			simd.MulAdd(partial, block.Dense().T(), block)
		}
		for i := range n {
			for k, x := range partial.Row(uint32(i)) {
				sum[i*n+k] += float64(x)
			}
		}
		clear(partial.Data)
	}
}

// transform replaces m by m·T, where T has the given elements in its first columns and zeros after.
func transform(m *simd.Matrix, columns, threads int, element func(i, k int) float64) {
	n := m.Dim()
	t := simd.NewMatrix(n, n)
	for i := range n {
		for k := range columns {
			t.Row(uint32(i))[k] = float32(element(i, k))
		}
	}
	products := make([]*simd.Matrix, parallel.Cores(threads))
	parallel.Ranges(threads, m.Rows(), tallBlock, func(core, from, to int) {
		if products[core] == nil {
			products[core] = simd.NewMatrix(tallBlock, n)
		}
		block, product := m.Slice(from, to), products[core]
		clear(product.Data)
		simd.MulAdd(product, block.Dense(), t)
		copy(block.Data, product.Data)
	})
}

// orthonormalize is Cholesky QR on columns scaled to length 1. A small shift
// carries it past columns that rounding has made dependent: they come out as
// noise, which the next pass makes a new direction of.
func orthonormalize(m *simd.Matrix, threads int) error {
	g, n := Gram(m, threads), m.Dim()
	scales := make([]float64, n)
	for i := range scales {
		if square := g.At(i, i); square > 0 {
			scales[i] = 1 / math.Sqrt(square)
		}
	}
	for i := range n {
		for k := i; k < n; k++ {
			g.SetSym(i, k, g.At(i, k)*scales[i]*scales[k])
		}
	}
	var cholesky mat.Cholesky
	for shift := 1e-6; ; shift *= 10 {
		for i := range n {
			g.SetSym(i, i, 1+shift)
		}
		if cholesky.Factorize(g) {
			break
		}
		if shift > 1 {
			return errNumbers
		}
	}
	var inverse mat.TriDense
	if err := inverse.InverseTri(cholesky.RawU()); err != nil {
		return errNumbers
	}
	transform(m, n, threads, func(i, k int) float64 { return scales[i] * inverse.At(i, k) })
	return nil
}
