package simd

import (
	"math"
	"unsafe"
)

// Dense is a read-only view of floats in which element (i, k) is
// Data[i·RowStep + k·ColStep]. It needs no padding or alignment, so it can be a
// mapped file, and swapping the steps transposes it.
type Dense struct {
	Data             []float32
	Rows, Cols       int
	RowStep, ColStep int
}

// Packed views data as consecutive rows of cols floats.
func Packed(data []float32, cols int) Dense { return Dense{data, len(data) / cols, cols, cols, 1} }

// Slice returns rows [from, to).
func (d Dense) Slice(from, to int) Dense {
	d.Data = d.Data[min(len(d.Data), from*d.RowStep):]
	d.Rows = to - from
	return d
}

// Row returns row i. ColStep must be 1.
func (d Dense) Row(i int) []float32 { return d.Data[i*d.RowStep:][:d.Cols] }

// T returns the transpose.
func (d Dense) T() Dense { return Dense{d.Data, d.Cols, d.Rows, d.ColStep, d.RowStep} }

// Dense returns a view of the matrix.
func (m *Matrix) Dense() Dense { return Dense{m.Data, m.Rows(), m.Dim(), m.stride(), 1} }

// MatVec sets dst[i] to the dot product of row i of a with the first row of x.
// a holds finite numbers and has a ColStep of 1.
func MatVec(dst []float32, a Dense, x *Matrix) { rowSums(dst, a, x, active.matVec) }

// SquaredNorms sets dst[i] to the sum of squares of row i of a, which has a
// ColStep of 1. If a holds a NaN or an infinity, so will dst.
func SquaredNorms(dst []float32, a Dense) {
	ones := NewMatrix(1, a.Cols)
	for k := range a.Cols {
		ones.Data[k] = 1
	}
	rowSums(dst, a, ones, active.squares)
}

type rowKernel func(dst []float32, a *float32, strideBytes int, x *Matrix)

// rowSums runs a kernel that takes 16 rows at a time and reads past each row's
// end, where x's padding cancels it. The last rows go through a padded copy,
// so that a row's sum does not depend on its place.
func rowSums(dst []float32, a Dense, x *Matrix, kernel rowKernel) {
	dst = dst[:a.Rows]
	bulk := 0 // the rows that can be read in place
	if spare := len(a.Data) - Stride(a.Cols); spare >= 0 {
		bulk = min(a.Rows, spare/a.RowStep+1) &^ 15
	}
	if bulk > 0 {
		kernel(dst[:bulk], &a.Data[0], 4*a.RowStep, x)
	}
	for ; bulk < a.Rows; bulk += 16 {
		rest := NewMatrix(16, a.Cols)
		for i := range min(16, a.Rows-bulk) {
			copy(rest.Row(uint32(i)), a.Data[(bulk+i)*a.RowStep:])
		}
		sums := make([]float32, 16)
		kernel(sums, &rest.Data[0], rest.strideBytes, x)
		copy(dst[bulk:], sums)
	}
}

// BlockRows is the number of rows that [MulAdd] takes at a time.
const BlockRows = 6

// MulAdd adds the product a·b to the first a.Rows rows of c. b has at least
// a.Cols rows and c's dimension. Each element is summed in the order of a's columns,
// so its bits do not depend on its place. It is fastest while b fits in the cache.
func MulAdd(c *Matrix, a Dense, b *Matrix) {
	if a.Rows == 0 || a.Cols == 0 {
		return
	}
	if c.dimBytes != b.dimBytes || c.Rows() < a.Rows || b.Rows() < a.Cols {
		panic("simd: the shapes of a product do not match")
	}
	_ = a.Data[(a.Rows-1)*a.RowStep+(a.Cols-1)*a.ColStep]
	block := *c
	stride := c.stride()
	i := 0
	for ; i+BlockRows <= a.Rows; i += BlockRows {
		block.Data = c.Data[i*stride:]
		active.mulAdd(&block, &a.Data[i*a.RowStep], 4*a.RowStep, 4*a.ColStep, b, a.Cols)
	}
	if i == a.Rows {
		return
	}
	// The last rows go through copies that fill a block.
	rest := make([]float32, BlockRows*a.Cols)
	sums := NewMatrix(BlockRows, c.Dim())
	for j := range a.Rows - i {
		for k := range a.Cols {
			rest[j*a.Cols+k] = a.Data[(i+j)*a.RowStep+k*a.ColStep]
		}
	}
	tail := c.Data[i*stride : a.Rows*stride]
	copy(sums.Data, tail)
	active.mulAdd(sums, &rest[0], 4*a.Cols, 4, b, a.Cols)
	copy(tail, sums.Data)
}

// ColumnMax sets dst[k] to the largest scales[i]·m[i][k] over the first
// len(scales) rows. dst has room for a row with its padding.
func (m *Matrix) ColumnMax(dst, scales []float32) {
	dst = dst[:m.stride()]
	_ = m.Data[:len(scales)*len(dst)]
	for k := range dst {
		dst[k] = -math.MaxFloat32
	}
	active.columnMax(&dst[0], m, scales)
}

// Combine sets row i of dst, which has m's dimension, to Σⱼ coef[j]·rows[j]. That
// row may be one of rows. It prefetches as [Matrix.Gather] does.
func (m *Matrix) Combine(dst *Matrix, i int, rows []uint32, coef []float32, ahead []uint32) {
	m.combine(active.combine, dst, i, rows, coef, ahead)
}

// CombineUnfused is [Matrix.Combine] with each product rounded before it is added,
// in the order of rows. A loop in plain Go can so give the same bits.
func (m *Matrix) CombineUnfused(dst *Matrix, i int, rows []uint32, coef []float32, ahead []uint32) {
	m.combine(active.combineUnfused, dst, i, rows, coef, ahead)
}

type combineKernel func(dst *float32, m *Matrix, rows []uint32, coef *float32, ahead []uint32)

func (m *Matrix) combine(kernel combineKernel, dst *Matrix, i int, rows []uint32, coef []float32, ahead []uint32) {
	if dst.dimBytes != m.dimBytes {
		panic("simd: the shapes of a product do not match")
	}
	kernel(&dst.Row(uint32(i))[0], m, rows, unsafe.SliceData(coef[:len(rows)]), ahead)
}
