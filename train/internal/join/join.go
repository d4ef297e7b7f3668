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
	joined := make([]float32, rows*dim)
	parallel.Ranges(threads, rows, rowsAtOnce, func(_, from, to int) {
		units, product := simd.NewMatrix(to-from, len(m.Means)), simd.NewMatrix(to-from, dim)
		lengths := make([]float32, to-from)
		for i := range lengths {
			lengths[i] = m.sideBySide(units.Row(uint32(i)), views, from+i)
		}
		simd.MulAdd(product, units.Dense(), blocks)
		for i, length := range lengths {
			row := product.Row(uint32(i))
			simd.Normalize(row)
			simd.Mix(joined[(from+i)*dim:][:dim], row, 0, length)
		}
	})
	return joined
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
	sums := make([]float64, rows.Cols)
	for i := range rows.Rows {
		for k, x := range rows.Row(i) {
			sums[k] += float64(x)
		}
	}
	mean := make([]float32, rows.Cols)
	for k, sum := range sums {
		mean[k] = float32(sum / float64(rows.Rows))
	}
	return mean
}
