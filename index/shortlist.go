package index

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

// A matrix product wastes most of its work on a lone query. So for a few queries
// the cosines are first estimated, within known errors. That rules out nearly all
// rows, and only a shortlist is scanned.
const (
	// estimateRows is how many rows are estimated at a time.
	estimateRows = 256
	// sketchAfter is the number of lone searches that cost as much as making the sketch.
	sketchAfter = 32
	// Above sketchBatch queries a matrix product is faster than the sketch, and
	// below sketchNumbers the rows stay in the cache anyway.
	sketchBatch, sketchNumbers = 12, 1 << 18
)

// An estimator estimates the cosines of rows [from, to) with each of some vectors.
// That of row from+i and vector v is dots[v][i]·scales[i], give or take errors[i].
type estimator func(dots *simd.Matrix, reader *rowReader, vectors *simd.Matrix, from, to int) (scales, errors []float32)

// estimatorFor returns the estimator that these probes gain most from, or nil.
func (x *Index) estimatorFor(rows selection, probes []*probe, n int) estimator {
	switch {
	case len(probes) > sketchBatch, slices.ContainsFunc(probes, func(p *probe) bool { return !p.isCosine() }):
		return nil
	case rows.count < rows.end/8: // it is cheaper to gather the filter's rows than to pass over all
		return nil
	case n > rows.count/32: // the shortlist would not be short
		return nil
	}
	if rows.end*x.store.Dim >= sketchNumbers {
		if x.loneSearches.Add(1) == sketchAfter && machine.Fits(uint64(len(x.scales)*(x.store.Dim+12))) {
			x.sketch.Store(x.newSketch())
		}
		if s := x.sketch.Load(); s != nil {
			return s.estimate
		}
	}
	if len(probes) > fewColumns {
		return nil
	}
	errors := slices.Repeat([]float32{x.roundingError()}, estimateRows)
	return func(dots *simd.Matrix, reader *rowReader, vectors *simd.Matrix, from, to int) (_, _ []float32) {
		block := reader.span(from, to)
		for v := range vectors.Rows() {
			simd.MatVec(dots.Line(v), block, vectors.Slice(v, v+1))
		}
		return x.scales[from:to], errors
	}
}

// roundingError bounds how far two float32 sums of one cosine can differ by
// their order: each is within dim·2⁻²⁴ of the truth.
func (x *Index) roundingError() float32 { return 1e-5 + 1.2e-7*float32(x.store.Dim) }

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
			s.errors[id] += x.roundingError()
		}
	})
	return s
}

func (s *sketch) estimate(dots *simd.Matrix, _ *rowReader, vectors *simd.Matrix, from, to int) (scales, errors []float32) {
	for v := range vectors.Rows() {
		s.rows.Dots(dots.Line(v)[:simd.Stride(to-from)], from, vectors.Line(v))
	}
	return s.steps[from:to], s.errors[from:to]
}

// shortlists returns for each probe, in order, the rows that can be among its n best.
func (x *Index) shortlists(ctx context.Context, estimate estimator, rows selection, probes []*probe, n int) [][]int {
	vectors := simd.NewMatrix(len(probes), x.store.Dim)
	for i, p := range probes {
		p.spread(vectors.Line(i), 1, p.Vector)
	}
	partRows := simd.Stride(rows.end/x.partsOf(rows.end) + 1)
	parts := make([][]shortlist, (rows.end+partRows-1)/partRows)
	parallel.Ranges(0, rows.end, partRows, func(_, from, to int) {
		lists := make([]shortlist, len(probes))
		for i, p := range probes {
			lists[i] = shortlist{probe: p, rows: rows, lower: topk.New(n)}
		}
		parts[from/partRows] = lists
		reader := &rowReader{store: &x.store}
		dots := simd.NewMatrix(len(probes), estimateRows)
		for ; from < to && ctx.Err() == nil; from += estimateRows {
			scales, errors := estimate(dots, reader, vectors, from, min(to, from+estimateRows))
			for i := range lists {
				lists[i].consider(from, dots.Line(i), scales, errors)
			}
		}
	})
	ids := make([][]int, len(probes))
	for i := range probes {
		lower := &parts[0][i].lower
		for _, lists := range parts[1:] {
			lower.Merge(&lists[i].lower)
		}
		for _, lists := range parts {
			for _, candidate := range lists[i].candidates {
				if candidate.Score >= lower.Floor() {
					ids[i] = append(ids[i], candidate.ID)
				}
			}
		}
	}
	return ids
}

// shortlist narrows some rows down for one probe.
type shortlist struct {
	probe *probe
	rows  selection
	// lower keeps the n highest lower bounds, so n rows are sure to reach its floor.
	lower topk.List
	// candidates are the rows whose upper bounds, which are their scores here, reached it.
	candidates []topk.Item
}

// consider takes the estimates of the rows from first on.
func (s *shortlist) consider(first int, dots, scales, errors []float32) {
	for i := 0; ; i++ {
		i = nextReaching(dots, scales, errors, i, s.lower.Floor())
		if i == len(scales) {
			return
		}
		if id := first + i; s.rows.has(id) && !s.probe.excludes(id) {
			cosine := dots[i] * scales[i]
			s.lower.Add(topk.Item{ID: id, Score: cosine - errors[i]})
			s.candidates = append(s.candidates, topk.Item{ID: id, Score: cosine + errors[i]})
		}
	}
}

// nextReaching returns the first row from i on whose upper bound reaches floor, or len(scales).
func nextReaching(dots, scales, errors []float32, i int, floor float32) int {
	dots, errors = dots[:len(scales)], errors[:len(scales)]
	for ; uint(i) < uint(len(scales)); i++ {
		if dots[i]*scales[i]+errors[i] >= floor {
			break
		}
	}
	return i
}
