// Package svd finds the leading singular vectors of a sparse matrix, in float32
// on the SIMD kernels. The result does not depend on the number of threads.
package svd

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
)

// Result is the leading part of A = U·diag(Values)·Vᵀ. U and V may have more
// columns than there are values, which are zeros.
type Result struct {
	U, V   *simd.Matrix
	Values []float64
}

// RankError says that a matrix has fewer independent directions than were asked for.
type RankError struct{ Rank, Dim int }

func (e *RankError) Error() string {
	return fmt.Sprintf("the dimension %d is above the matrix's rank, which is at most %d; lower --dim, or add text", e.Dim, e.Rank)
}

// UpTo calls try with dim, or with the matrix's rank where that proves to be
// lower. For a matrix of zeros it returns nil.
func UpTo[T any](dim int, try func(dim int) (*T, error)) (*T, error) {
	for dim > 0 {
		result, err := try(dim)
		low, tooHigh := errors.AsType[*RankError](err)
		if !tooHigh {
			return result, err
		}
		dim = low.Rank
	}
	return nil, nil
}

// Options says how to compute an SVD.
type Options struct {
	Dim, Iterations, Threads int
	Seed                     uint64
	// Progress is called after each iteration.
	Progress func(done int)
}

// Basis returns the number of directions that are followed to find dim of them.
func Basis(dim int) int { return simd.Stride(dim + max(10, dim/16)) }

// Bytes returns the memory that [Decompose] takes.
func Bytes(a *matrix.Sparse, dim int) uint64 {
	basis := uint64(min(Basis(dim), a.Rows(), a.Width))
	return a.Bytes() + (4*basis+8)*uint64(a.Rows()+a.Width) + 8*(gramParts+6)*basis*basis
}

// Decompose finds the leading singular vectors by subspace iteration from a
// random start (Halko, Martinsson and Tropp 2011).
func Decompose(ctx context.Context, a *matrix.Sparse, o Options) (*Result, error) {
	width := min(Basis(o.Dim), a.Rows(), a.Width)
	if width < o.Dim {
		return nil, &RankError{width, o.Dim}
	}
	d := dense{o.Threads}
	at := a.Transpose(o.Threads)
	left, right := simd.NewMatrix(a.Rows(), width), simd.NewMatrix(a.Width, width)
	random.New(o.Seed).Fill(right, a.Width, 1, o.Threads)
	for i := 0; i <= o.Iterations; i++ {
		a.EachRow(o.Threads, func(row int) { a.MulRow(left, row, row, right) })
		// In float32 one pass leaves the basis only roughly orthonormal, which
		// is enough until the end.
		err := d.orthonormalize(left)
		for extra := 0; i == o.Iterations && extra < 2 && err == nil; extra++ {
			err = d.orthonormalize(left)
		}
		at.EachRow(o.Threads, func(row int) { at.MulRow(right, row, row, left) })
		if i < o.Iterations && err == nil {
			err = d.orthonormalize(right)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		machine.Release(8 * uint64(len(left.Data))) // or garbage would pile up as high as the matrices
		if o.Progress != nil {
			o.Progress(i + 1)
		}
	}

	// Now right = Aᵀ·left, and its Gram matrix is W·Σ²·Wᵀ.
	var eigen mat.EigenSym
	if !eigen.Factorize(d.gram(right), true) {
		return nil, errNumbers
	}
	var w mat.Dense
	eigen.VectorsTo(&w)
	squares, svd := eigen.Values(nil), &Result{}
	for k := range o.Dim {
		if square := squares[width-1-k]; square > 1e-11*squares[width-1] {
			svd.Values = append(svd.Values, math.Sqrt(square))
		}
	}
	if len(svd.Values) < o.Dim {
		return nil, &RankError{len(svd.Values), o.Dim}
	}
	svd.U, svd.V = left, right
	d.transform(left, o.Dim, func(i, k int) float64 { return w.At(i, width-1-k) })
	d.transform(right, o.Dim, func(i, k int) float64 { return w.At(i, width-1-k) / svd.Values[k] })
	return svd, nil
}

var errNumbers = errors.New("the matrix's numbers are too far apart in size for an SVD; weight it with ppmi")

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
