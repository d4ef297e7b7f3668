package embedding

import (
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

// A lone query waits for memory, not for arithmetic. So a model that is asked
// many of them rounds its unit vectors to bytes. Knowing how much each lost, it
// can rule out nearly all words from those alone, and the search stays exact.
const (
	// sketchAfter is the number of lone queries that cost as much as the sketch.
	sketchAfter = 32
	// Above sketchBatch queries a matrix product is faster, and below
	// sketchNumbers the vectors stay in the cache.
	sketchBatch, sketchNumbers = 12, 1 << 18
)

type sketch struct {
	rows        *simd.Coarse
	steps, lost []float32
}

func (m *Model) newSketch() *sketch {
	s := &sketch{simd.NewCoarse(m.Len(), m.Dim()), make([]float32, m.Len()), make([]float32, m.Len())}
	parallel.Ranges(0, m.Len(), 1024, func(_, from, to int) {
		unit := make([]float32, m.Dim())
		for id := from; id < to; id++ {
			simd.Mix(unit, m.data.Row(id), 0, m.scales[id])
			s.steps[id], s.lost[id] = s.rows.Set(id, unit)
			s.lost[id] += 1e-5 + 1e-7*float32(m.Dim()) // for rounding
		}
	})
	return s
}

// sketchFor returns the sketch if these probes gain from it, or nil.
func (m *Model) sketchFor(s *space, probes []*probe, n int) *sketch {
	if len(probes) == 0 || len(probes) > sketchBatch || probes[0].multiply || s.sparse != nil || s.ids != nil ||
		s.rows.Rows*s.rows.Cols < sketchNumbers || n > s.rows.Rows/64 {
		return nil
	}
	if m.loneQueries.Add(1) == sketchAfter && machine.Fits(uint64(m.Len()*(m.Dim()+12))) {
		m.sketch.Store(m.newSketch())
	}
	return m.sketch.Load()
}

// candidates returns the rows below end that can be among a probe's n best.
func (s *sketch) candidates(p *probe, end, n int) (ids []int) {
	x, piece := append(slices.Clone(p.columns[0]), 0, 0, 0), simd.Stride(end/parallel.Cores(0)+1)
	parts := (end + piece - 1) / piece
	hopeful, floors := make([][]topk.Item, parts), make([]float32, parts)
	parallel.Ranges(0, end, piece, func(_, from, to int) {
		hopeful[from/piece], floors[from/piece] = s.scan(x, from, to, n+len(p.exclude))
	})
	floor := slices.Max(floors)
	for _, item := range slices.Concat(hopeful...) {
		if item.Score >= floor {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

// scan returns a cosine that n of the rows are sure to reach, and those that may
// reach it, each with the most that it can score.
func (s *sketch) scan(x []float32, from, to, n int) (hopeful []topk.Item, floor float32) {
	const block = 512
	sure, dots := topk.New(n), make([]float32, block)
	for floor = sure.Floor(); from < to; from += block {
		steps := s.steps[from:min(to, from+block)]
		lost, dots := s.lost[from:][:len(steps)], dots[:len(steps)]
		s.rows.Dots(dots[:simd.Stride(len(steps))], from, x)
		for i, step := range steps {
			if most := dots[i]*step + lost[i]; most >= floor {
				sure.Add(topk.Item{ID: from + i, Score: most - 2*lost[i]})
				hopeful, floor = append(hopeful, topk.Item{ID: from + i, Score: most}), sure.Floor()
			}
		}
	}
	return hopeful, floor
}
