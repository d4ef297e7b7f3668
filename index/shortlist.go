package index

import (
	"context"
	"math"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

// scanShortlists is [Index.scan] of just the rows that estimates leave.
func (x *Index) scanShortlists(ctx context.Context, newEstimator func() estimator, rows selection, probes []*probe, n int) {
	lists := x.shortlists(ctx, newEstimator, rows, probes, n)
	parallel.Ranges(0, len(probes), 16, func(_, from, to int) {
		for i := from; i < to; i++ {
			if len(lists[i]) > 0 {
				x.scan(ctx, newSelection(&Filter{ids: lists[i]}, rows.end), probes[i:i+1], n)
			}
		}
	})
}

// shortlists returns for each probe, in order, the rows that can be among its n best.
func (x *Index) shortlists(ctx context.Context, newEstimator func() estimator, rows selection, probes []*probe, n int) [][]int {
	firstVectors := make([]int, len(probes)+1)
	for i, p := range probes {
		firstVectors[i+1] = firstVectors[i] + len(p.vectors)
	}
	partRows := simd.Stride(rows.end/x.partsOf(rows.end) + 1)
	parts := make([][]shortlist, (rows.end+partRows-1)/partRows)
	parallel.Ranges(0, rows.end, partRows, func(_, from, to int) {
		lists := make([]shortlist, len(probes))
		for i, p := range probes {
			lists[i] = shortlist{probe: p, firstVector: firstVectors[i], rows: rows, lower: topk.New(n), candidates: make([]topk.Item, 0, 128)}
		}
		parts[from/partRows] = lists
		estimate := newEstimator()
		e := &estimates{dots: simd.NewMatrix(firstVectors[len(probes)], estimateRows)}
		for ; from < to && ctx.Err() == nil; from += estimateRows {
			estimate(e, from, min(to, from+estimateRows))
			for i := range lists {
				lists[i].consider(e, from)
			}
		}
	})
	ids := make([][]int, len(probes))
	for i := range probes {
		lower := &parts[0][i].lower
		for _, lists := range parts[1:] {
			lower.Merge(&lists[i].lower)
		}
		ids[i] = make([]int, 0, n)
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
	probe       *probe
	firstVector int // of the probe, among those that are estimated
	rows        selection
	// lower keeps the n highest lower bounds, so n rows are sure to reach its floor.
	lower topk.List
	// candidates are the rows whose upper bounds, which are their scores here, reached it.
	candidates []topk.Item
}

// consider takes the estimates of the rows from first on.
func (s *shortlist) consider(e *estimates, first int) {
	dots := e.dots.Line(s.firstVector)
	for i := 0; ; i++ {
		if s.probe.isCosine() {
			i = nextCosineReaching(dots, e.scales, e.errors, i, s.lower.Floor())
		} else {
			i = s.nextProductReaching(e, i)
		}
		if i == len(e.scales) {
			return
		}
		if id := first + i; s.rows.has(id) && !s.probe.excludes(id) {
			lower, upper := s.bounds(e, i)
			s.lower.Add(topk.Item{ID: id, Score: lower})
			s.candidates = append(s.candidates, topk.Item{ID: id, Score: upper})
		}
	}
}

// nextCosineReaching returns the first row from i on whose upper bound reaches floor, or len(scales).
func nextCosineReaching(dots, scales, errors []float32, i int, floor float32) int {
	dots, errors = dots[:len(scales)], errors[:len(scales)]
	for ; uint(i) < uint(len(scales)); i++ {
		if dots[i]*scales[i]+errors[i] >= floor {
			break
		}
	}
	return i
}

// nextProductReaching is nextCosineReaching for 3CosMul.
func (s *shortlist) nextProductReaching(e *estimates, i int) int {
	floor := s.lower.Floor()
	dots := e.dots.Data[s.firstVector*estimateRows:]
	plus, terms := len(s.probe.Plus)*estimateRows, len(s.probe.vectors)*estimateRows
	for ; i < len(e.scales); i++ {
		var numerator, denominator float32 = 1, 1
		halfScale, halfError := e.scales[i]/2, e.errors[i]/2
		for at := i; at < plus; at += estimateRows {
			numerator *= 0.5 + halfError + dots[at]*halfScale
		}
		for at := plus + i; at < terms; at += estimateRows {
			least := 0.5 - halfError + dots[at]*halfScale
			if least <= 0 {
				return i
			}
			denominator *= least
		}
		if numerator >= floor*(denominator+productEpsilon) {
			break
		}
	}
	return i
}

// bounds returns the least and the most that row i can score.
func (s *shortlist) bounds(e *estimates, i int) (lower, upper float32) {
	if s.probe.isCosine() {
		cosine := e.dots.Line(s.firstVector)[i] * e.scales[i]
		return cosine - e.errors[i], cosine + e.errors[i]
	}
	// The products of the plus terms, and of the minus terms.
	least, most := [2]float32{1, 1}, [2]float32{1, 1}
	for k := range s.probe.vectors {
		cosine := e.dots.Line(s.firstVector + k)[i] * e.scales[i]
		if cosine-e.errors[i] <= -1 { // rounding may change the sign of its term
			return float32(math.Inf(-1)), float32(math.Inf(1))
		}
		side := 0
		if k >= len(s.probe.Plus) {
			side = 1
		}
		least[side] *= (1 + cosine - e.errors[i]) / 2
		most[side] *= (1 + cosine + e.errors[i]) / 2
	}
	return least[0] / (most[1] + productEpsilon), most[0] / (least[1] + productEpsilon)
}
