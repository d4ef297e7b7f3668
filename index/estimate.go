package index

import (
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// A matrix product wastes most of its work on a lone query. So for a few vectors
// the cosines are first estimated, within known errors. That rules out nearly all
// rows, and only a shortlist is scanned.
const (
	// estimateRows is how many rows are estimated at a time.
	estimateRows = 256
	// sketchAfter is the number of lone searches that cost as much as making the sketch.
	sketchAfter = 32
	// Above sketchVectors a matrix product is faster than the sketch, and below
	// sketchNumbers the rows stay in the cache anyway.
	sketchVectors, sketchNumbers = 12, 1 << 18
)

// estimates holds the cosines of a block of rows with some vectors. That of row i
// and vector v is dots[v][i]·scales[i], give or take errors[i].
type estimates struct {
	dots           *simd.Matrix
	scales, errors []float32
}

// An estimator sets e to the estimates for rows [from, to). It serves one goroutine.
type estimator func(e *estimates, from, to int)

// estimatorsFor returns what makes the estimators that these probes gain most from, or nil.
func (x *Index) estimatorsFor(rows selection, probes []*probe, n int) func() estimator {
	vectors := countVectors(probes)
	switch {
	case vectors > sketchVectors:
		return nil
	case rows.count < rows.end/8: // it is cheaper to gather the filter's rows than to pass over all
		return nil
	case n > rows.count/4: // the shortlist would not be short
		return nil
	}
	// A narrow store gains from the sketch at any size, as it spares the widening.
	if rows.end*x.store.Dim >= sketchNumbers || x.store.Float32 == nil {
		if x.loneSearches.Add(1) == sketchAfter && machine.Fits(uint64(len(x.scales)*(x.store.Dim+12))) {
			x.sketch.Store(x.newSketch())
		}
		if s := x.sketch.Load(); s != nil {
			return func() estimator { return s.estimator(x.vectorsOf(probes)) }
		}
	}
	if vectors > fewColumns {
		return nil
	}
	return func() estimator { return x.newRowEstimator(x.vectorsOf(probes)) }
}

// vectorsOf returns the probes' vectors as rows.
func (x *Index) vectorsOf(probes []*probe) *simd.Matrix {
	vectors, row := simd.NewMatrix(countVectors(probes), x.store.Dim), 0
	for _, p := range probes {
		for _, v := range p.vectors {
			p.spread(vectors.Line(row), 1, v)
			row++
		}
	}
	return vectors
}

// newRowEstimator estimates from the rows themselves, summed in the fastest order.
func (x *Index) newRowEstimator(vectors *simd.Matrix) estimator {
	reader := rowReader{store: &x.store}
	errors := slices.Repeat([]float32{roundingError(x.store.Dim)}, estimateRows)
	var scales []float32
	var lines []*simd.Matrix // each of the vectors by itself
	return func(e *estimates, from, to int) {
		e.scales, e.errors = x.scales[from:to], errors
		var block simd.Dense
		if x.store.Int8 == nil {
			block = reader.span(from, to)
		} else { // one multiplication for each row does for all its numbers
			block = reader.wholeNumbers(from, to)
			scales = append(scales[:0], e.scales...)
			for i, scale := range x.store.Scales[from:to] {
				scales[i] *= scale
			}
			e.scales = scales
		}
		for v := range vectors.Rows() {
			if v == len(lines) {
				lines = append(lines, vectors.Slice(v, v+1))
			}
			simd.MatVec(e.dots.Line(v), block, lines[v])
		}
	}
}

// roundingError bounds how far two float32 sums of one cosine can differ by
// their order: each is within dim·2⁻²⁴ of the truth.
func roundingError(dim int) float32 { return 1e-5 + 1.2e-7*float32(dim) }

// sketch is the unit rows rounded to bytes. A lone query waits for memory, not
// for arithmetic, so an index that is asked many of them keeps this copy.
type sketch struct {
	rows          *simd.Coarse
	steps, errors []float32
}

func (x *Index) newSketch() *sketch {
	n, dim := len(x.scales), x.store.Dim
	s := &sketch{rows: simd.NewCoarse(n, dim), steps: make([]float32, n), errors: make([]float32, n)}
	parallel.Ranges(0, n, 1024, func(_, from, to int) {
		unit := make([]float32, dim)
		for id := from; id < to; id++ {
			x.readUnit(unit, id)
			// By Cauchy and Schwarz, a cosine is off by at most the length of what was lost.
			s.steps[id], s.errors[id] = s.rows.Set(id, unit)
			s.errors[id] += roundingError(dim)
		}
	})
	return s
}

func (s *sketch) estimator(vectors *simd.Matrix) estimator {
	return func(e *estimates, from, to int) {
		e.scales, e.errors = s.steps[from:to], s.errors[from:to]
		for v := range vectors.Rows() {
			s.rows.Dots(e.dots.Line(v)[:simd.Stride(to-from)], from, vectors.Line(v))
		}
	}
}
