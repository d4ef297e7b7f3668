// Package join makes one vector of several views of a word.
//
// Each view is centred, scaled to unit length and partly whitened. Side by side
// they are projected on their leading principal axes, which keeps what they agree
// on, and turned to lie as near to the first view as they can. So what was trained
// against the first view, such as output vectors, still suits the result.
package join

import (
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Map joins views that all have one dimension:
//
//	joined = |first − mean| · unit(Σ unit(view − mean) · block)
type Map struct {
	// Means has a row for each view, and Blocks a square matrix.
	Means, Blocks []float32
}

// rowsAtOnce is how many rows are multiplied at a time.
const rowsAtOnce = 32 * simd.BlockRows

// Apply returns the joined vectors, packed. A row of zeros in a view adds nothing.
func (m *Map) Apply(views []simd.Dense, threads int) []float32 {
	rows, dim := views[0].Rows, views[0].Cols
	blocks := matrixOf(m.Blocks, dim)
	joined, lengths := make([]float32, rows*dim), make([]float32, rows)
	multiplyRows(rows, blocks, threads, func(word int, units []float32) { lengths[word] = m.sideBySide(units, views, word) },
		func(word int, product []float32) {
			simd.Normalize(product)
			simd.Mix(joined[word*dim:][:dim], product, 0, lengths[word])
		})
	return joined
}

// multiplyRows multiplies so many rows by b, on all cores. fill forms a row, and take gets its product.
func multiplyRows(rows int, b *simd.Matrix, threads int, fill, take func(i int, row []float32)) {
	scratch := make([]struct{ factors, products *simd.Matrix }, parallel.Cores(threads))
	parallel.Ranges(threads, rows, rowsAtOnce, func(core, from, to int) {
		s := &scratch[core]
		if s.factors == nil {
			s.factors, s.products = simd.NewMatrix(rowsAtOnce, b.Rows()), simd.NewMatrix(rowsAtOnce, b.Dim())
		}
		for i := from; i < to; i++ {
			fill(i, s.factors.Row(uint32(i-from)))
		}
		clear(s.products.Data)
		simd.MulAdd(s.products, s.factors.Slice(0, to-from).Dense(), b)
		for i := from; i < to; i++ {
			take(i, s.products.Row(uint32(i-from)))
		}
	})
}

// sideBySide sets dst to a word's centred unit vectors, and returns the length that the first had.
func (m *Map) sideBySide(dst []float32, views []simd.Dense, word int) (firstLength float32) {
	for v, view := range views {
		part := dst[v*view.Cols:][:view.Cols]
		copy(part, view.Row(word))
		if simd.Largest(part) == 0 {
			continue
		}
		simd.Mix(part, m.Means[v*view.Cols:], 1, -1)
		if v == 0 {
			firstLength = float32(simd.Norm(part))
		}
		simd.Normalize(part)
	}
	return firstLength
}

// matrixOf copies packed rows into a matrix.
func matrixOf(values []float32, dim int) *simd.Matrix {
	m := simd.NewMatrix(len(values)/dim, dim)
	for i := range m.Rows() {
		copy(m.Row(uint32(i)), values[i*dim:])
	}
	return m
}

// Mean returns the mean of some rows.
func Mean(rows simd.Dense) []float32 {
	parts := parallel.Map(rows.Rows, 4096, func(from, to int) []float64 {
		sums := make([]float64, rows.Cols)
		for i := from; i < to; i++ {
			for k, x := range rows.Row(i) {
				sums[k] += float64(x)
			}
		}
		return sums
	})
	mean := make([]float32, rows.Cols)
	for k := range mean {
		sum := 0.0
		for _, sums := range parts {
			sum += sums[k]
		}
		mean[k] = float32(sum / float64(rows.Rows))
	}
	return mean
}
