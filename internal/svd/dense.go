package svd

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// dense does the algebra on tall matrices.
type dense struct{ threads int }

// tallBlock is how many rows are multiplied at a time.
const tallBlock = 96

// gramParts is how many parts a Gram matrix is summed in, on any number of cores.
const gramParts = 16

// Gram returns mᵀ·m.
func Gram(m *simd.Matrix, threads int) *mat.SymDense { return dense{threads}.gram(m) }

// gram returns mᵀ·m. Sums of a few thousand rows are added up in float64.
func (d dense) gram(m *simd.Matrix) *mat.SymDense {
	const parts = gramParts
	n := m.Dim()
	sums := make([][]float64, parts)
	parallel.For(d.threads, parts, func(_, part int) {
		partial := simd.NewMatrix(n+simd.BlockRows, n)
		sums[part] = make([]float64, n*n)
		end := (part + 1) * m.Rows() / parts
		for from, blocks := part*m.Rows()/parts, 1; from < end; from, blocks = from+tallBlock, blocks+1 {
			block := m.Slice(from, min(end, from+tallBlock))
			if simd.MulAdd(partial, block.Dense().T(), block); blocks%16 != 0 && from+tallBlock < end {
				continue
			}
			for i := range n {
				for k, x := range partial.Row(uint32(i)) {
					sums[part][i*n+k] += float64(x)
				}
			}
			clear(partial.Data)
		}
	})
	for _, sum := range sums[1:] {
		for i, x := range sum {
			sums[0][i] += x
		}
	}
	return mat.NewSymDense(n, sums[0])
}

// transform replaces m by m·T, where T has the given elements in its first columns and zeros after.
func (d dense) transform(m *simd.Matrix, columns int, element func(i, k int) float64) {
	n := m.Dim()
	t := simd.NewMatrix(n, n)
	for i := range n {
		for k := range columns {
			t.Row(uint32(i))[k] = float32(element(i, k))
		}
	}
	parallel.Ranges(d.threads, m.Rows(), 16*tallBlock, func(_, first, end int) {
		product := simd.NewMatrix(tallBlock, n)
		for from := first; from < end; from += tallBlock {
			block := m.Slice(from, min(end, from+tallBlock))
			clear(product.Data)
			simd.MulAdd(product, block.Dense(), t)
			copy(block.Data, product.Data)
		}
	})
}

// orthonormalize is Cholesky QR on columns scaled to length 1. A small shift
// carries it past columns that rounding has made dependent: they come out as
// noise, which the next pass makes a new direction of.
func (d dense) orthonormalize(m *simd.Matrix) error {
	g, n := d.gram(m), m.Dim()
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
	d.transform(m, n, func(i, k int) float64 { return scales[i] * inverse.At(i, k) })
	return nil
}
