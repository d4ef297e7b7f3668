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
	return fmt.Sprintf("the dimension %d is above the matrix's rank, which is at most %d; lower `dim`, or add text", e.Dim, e.Rank)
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
func Bytes(a *matrix.Sparse, dim int) uint64 { return a.Bytes() + DenseBytes(a.Rows(), a.Width, dim) }

// DenseBytes returns the memory that [Streams.Decompose] takes.
func DenseBytes(rows, columns, dim int) uint64 {
	basis := min(Basis(dim), rows, columns)
	return uint64(4*basis+8)*uint64(rows+columns) + squareBytes(basis)
}

// squareBytes returns the memory of an iteration's small square matrices.
func squareBytes(basis int) uint64 { return 8 * (gramParts + 6) * uint64(basis) * uint64(basis) }

// Decompose is [Streams.Decompose] for a matrix in memory.
func Decompose(ctx context.Context, a *matrix.Sparse, o Options) (*Result, error) {
	return Streams{a.Stream(nil, o.Threads), a.Transpose(o.Threads).Stream(nil, o.Threads)}.Decompose(ctx, o)
}

// Streams is a matrix, and its transpose.
type Streams struct{ Rows, Columns *matrix.Stream }

// Close closes both.
func (a *Streams) Close() {
	a.Rows.Close()
	a.Columns.Close()
}

// Decompose finds the leading singular vectors by subspace iteration from a
// random start (Halko, Martinsson and Tropp 2011).
func (a Streams) Decompose(ctx context.Context, o Options) (*Result, error) {
	rows, columns := a.Rows.Rows(), a.Columns.Rows()
	width := min(Basis(o.Dim), rows, columns)
	if width < o.Dim {
		return nil, &RankError{width, o.Dim}
	}
	left, right := simd.NewMatrix(rows, width), simd.NewMatrix(columns, width)
	random.New(o.Seed).Fill(right, columns, 1, o.Threads)
	for i := 0; i <= o.Iterations; i++ {
		if err := a.iterate(ctx, left, right, i == o.Iterations, o.Threads); err != nil {
			return nil, err
		}
		machine.Release(squareBytes(width)) // or garbage would pile up as high as the matrices
		if o.Progress != nil {
			o.Progress(i + 1)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return extract(left, right, o)
}

// iterate sets left to an orthonormal basis of A·right, and then right to one of
// Aᵀ·left, or the last time to that product itself.
func (a Streams) iterate(ctx context.Context, left, right *simd.Matrix, last bool, threads int) error {
	if err := a.Rows.Mul(ctx, left, right); err != nil {
		return err
	}
	passes := 1 // in float32 it leaves the basis only roughly orthonormal, which is enough until the end
	if last {
		passes = 3
	}
	for range passes {
		if err := orthonormalize(left, threads); err != nil {
			return err
		}
	}
	if err := a.Columns.Mul(ctx, right, left); err != nil || last {
		return err
	}
	return orthonormalize(right, threads)
}

// extract turns left and right = Aᵀ·left into U and V. The Gram matrix of right is
// W·Σ²·Wᵀ, so U = left·W and V = right·W/Σ.
func extract(left, right *simd.Matrix, o Options) (*Result, error) {
	width := left.Dim()
	var eigen mat.EigenSym
	if !eigen.Factorize(Gram(right, o.Threads), true) {
		return nil, errNumbers
	}
	var w mat.Dense
	eigen.VectorsTo(&w)
	squares := eigen.Values(nil) // in rising order
	svd := &Result{U: left, V: right}
	for k := range o.Dim {
		if square := squares[width-1-k]; square > 1e-11*squares[width-1] {
			svd.Values = append(svd.Values, math.Sqrt(square))
		}
	}
	if len(svd.Values) < o.Dim {
		return nil, &RankError{len(svd.Values), o.Dim}
	}
	transform(left, o.Dim, o.Threads, func(i, k int) float64 { return w.At(i, width-1-k) })
	transform(right, o.Dim, o.Threads, func(i, k int) float64 { return w.At(i, width-1-k) / svd.Values[k] })
	return svd, nil
}

var errNumbers = errors.New("the matrix's numbers are too far apart in size for an SVD; weight it with ppmi")
