package index

import (
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

const (
	// firstCells is how many of the nearest cells every search visits.
	firstCells = 8
	// fetchAhead is how many rows are on their way from memory while others are scored.
	fetchAhead = 4
)

// searchCells gives each probe about its n best rows.
func (x *Index) searchCells(ctx context.Context, rows selection, probes []*probe, n int) {
	parallel.Ranges(0, len(probes), 16, func(_, from, to int) {
		s := x.approximator.searchers.Get().(*searcher)
		for i := from; i < to && ctx.Err() == nil; i++ {
			s.search(rows, probes[i], n)
		}
		s.probe, s.rows = nil, selection{}
		x.approximator.searchers.Put(s)
	})
}

// searcher answers one probe after another, approximately.
type searcher struct {
	*approximator
	index *Index

	probe  *probe
	rows   selection
	line   []float32    // the probe's vector, with padding
	column *simd.Matrix // the same as a panel
	turned []float32
	query  simd.SignQuery

	cosines []float32   // with each centre, roughly
	cells   []topk.Item // to be visited, with their cosines
	visits  []visit
	bounds  []float32 // the most that each entry of the visits is likely to score

	best    topk.List
	others  topk.List   // for the nearest cells, the highest bounds, and the hits
	waiting []topk.Item // rows to be scored, with their bounds
	reader  rowReader
	dots    *simd.Matrix
}

// visit is a cell whose entries have their bounds.
type visit struct {
	ids     []uint32
	start   int // in bounds
	highest [simd.Lanes]float32
}

func (x *Index) newSearcher() *searcher {
	a, dim := x.approximator, x.store.Dim
	return &searcher{
		approximator: a, index: x, line: make([]float32, simd.Stride(dim)), column: simd.NewMatrix(dim, 1),
		turned: make([]float32, a.signs.Bits), cosines: make([]float32, simd.Stride(len(a.steps))),
		reader: rowReader{store: &x.store}, dots: simd.NewMatrix(simd.BlockRows, 1),
	}
}

func (s *searcher) search(rows selection, p *probe, n int) {
	wanted := max(n, recallAt) // fewer would stop the search earlier than it was tuned for
	s.start(rows, p, wanted)

	// The more rows are wanted, and the fewer are selected, the more cells they lie in.
	share := float64(rows.count) / float64(len(s.index.scales))
	nearest := s.nearestCells(int(firstCells * math.Sqrt(float64(wanted)/recallAt) / share))
	if len(nearest) == 0 { // the vector is not finite
		return
	}
	s.cells, s.visits, s.bounds = append(s.cells[:0], nearest...), s.visits[:0], s.bounds[:0]
	for i, cell := range s.cells {
		s.estimate(i)
		simd.Touch(raw.Bytes(s.visits[i].ids))
		s.cosines[cell.ID] = float32(math.Inf(-1))
	}
	lastCell := nearest[len(nearest)-1].Score
	s.scoreFirstCells(2 * wanted)

	// A cell is near enough if its distance, 1 − cosine, is within reach of the mean of
	// two others: those of the last of the first cells, and of the last row found.
	// So a query in a dense place stops early, and one with poor answers goes on.
	least := func() float32 { return 1 - s.Reach*(2-lastCell-s.best.Floor())/2 }
	s.cells = s.cells[:0]
	for cell, cosine := 0, least(); cell < len(s.steps); cell++ {
		if s.cosines[cell] > cosine {
			s.cells = append(s.cells, topk.Item{ID: cell, Score: s.cosines[cell]})
		}
	}
	for i, cell := range s.cells {
		if cell.Score > least() {
			s.visits, s.bounds = s.visits[:0], s.bounds[:0]
			s.estimate(i)
			s.each(&s.best, s.enqueue)
		}
	}
	s.score(len(s.waiting))
	s.finish(n)
}

// start prepares all forms of a probe's vector.
func (s *searcher) start(rows selection, p *probe, n int) {
	s.probe, s.rows = p, rows
	s.best.Reset(n)
	clear(s.line)
	p.spread(s.line, 1, p.Vector)
	for k, number := range s.line[:s.column.Rows()] {
		s.column.Data[k*simd.Lanes] = number
	}
	rotate(s.turned, s.line, s.Flips)
	s.query.Set(s.turned)
}

// nearestCells sets cosines, and returns the n cells with the highest.
func (s *searcher) nearestCells(n int) []topk.Item {
	s.offsets.Dots(s.cosines, 0, s.line)
	nearest := &s.others
	nearest.Reset(n)
	cosines, shared := s.cosines[:len(s.steps)], simd.Dot(s.mean, s.line)
	for cell, step := range s.steps {
		cosine := shared + cosines[cell]*step
		cosines[cell] = cosine
		if cosine > nearest.Floor() {
			nearest.Add(topk.Item{ID: cell, Score: cosine})
		}
	}
	return nearest.Sorted()
}

// estimate adds a visit to cells[i], and starts to fetch the next.
func (s *searcher) estimate(i int) {
	cell, next := s.cells[i], s.cells[min(i+1, len(s.cells)-1)]
	first, end := int(s.Starts[cell.ID]), int(s.Starts[cell.ID+1])
	s.visits = append(s.visits, visit{ids: s.IDs[first*simd.SignBlock : end*simd.SignBlock], start: len(s.bounds)})
	v := &s.visits[len(s.visits)-1]
	s.bounds = slices.Grow(s.bounds, len(v.ids))[:v.start+len(v.ids)]
	s.probe.cost += len(v.ids) * (s.signs.Bits/8 + 8)

	// The standard error of an estimate, in units of its scale: √(1 − 2/π) of the query's
	// part across the centre, and a little for the query's rounding. That of the centre's
	// cosine is under a third of the unit of its bytes, which is 2²⁴ steps.
	spread := float32(math.Sqrt((1-2/math.Pi)*float64(max(0, 1-cell.Score*cell.Score)) + 0.005))
	cosine := cell.Score + s.Margin*s.steps[cell.ID]*(1<<24)/3
	nextBlock := min(int(s.Starts[next.ID]), len(s.IDs)/simd.SignBlock-1)
	s.query.Scores(s.bounds[v.start:], &v.highest, &s.signs, first, nextBlock, cosine, s.Margin*spread)
}

// each offers take the visited rows that are selected, and whose bounds reach the floor of a list.
func (s *searcher) each(list *topk.List, take func(row topk.Item)) {
	for k := range s.visits {
		v := &s.visits[k]
		bounds := s.bounds[v.start:][:len(v.ids)]
		for lane, highest := range v.highest[:] {
			if highest < list.Floor() {
				continue
			}
			for i := lane; i < len(bounds); i += simd.Lanes {
				if bounds[i] >= list.Floor() {
					if id := int(v.ids[i]); s.rows.has(id) && !s.probe.excludes(id) {
						take(topk.Item{ID: id, Score: bounds[i]})
					}
				}
			}
		}
	}
}

// scoreFirstCells scores the n rows with the highest bounds, which gives best a floor
// that few of the others reach.
func (s *searcher) scoreFirstCells(n int) {
	s.others.Reset(n)
	s.each(&s.others, s.others.Add)
	leaders := s.others.Sorted()
	for _, row := range leaders {
		s.enqueue(row)
	}
	s.score(len(s.waiting))
	if s.best.Floor() > 1-1e-6 { // they are copies of the query, and there may be very many more
		return
	}
	s.each(&s.best, func(row topk.Item) {
		if row.WorseThan(leaders[len(leaders)-1]) {
			s.enqueue(row)
		}
	})
}

// enqueue starts to fetch a row, and scores one that has had the time to arrive.
func (s *searcher) enqueue(row topk.Item) {
	simd.Touch(s.index.store.bytes(row.ID))
	simd.Touch(raw.Bytes(s.index.scales[row.ID:][:1]))
	s.waiting = append(s.waiting, row)
	s.probe.cost += 12*len(s.line) + 1500 // bytes at random take three times as long, after a wait
	if len(s.waiting) == 2*fetchAhead {
		s.score(fetchAhead)
	}
}

// score offers best the first n waiting rows, summed in the fastest order.
func (s *searcher) score(n int) {
	for _, row := range s.waiting[:n] {
		if row.Score >= s.best.Floor() {
			dot := simd.Dot(s.reader.row(row.ID), s.line)
			s.best.Add(topk.Item{ID: row.ID, Score: dot * s.index.scales[row.ID]})
		}
	}
	s.waiting = slices.Delete(s.waiting, 0, n)
}

// finish gives the probe the n best rows, with the very scores that a scan gives.
func (s *searcher) finish(n int) {
	s.others.Reset(n)
	block := s.reader.room(simd.BlockRows)
	for some := range slices.Chunk(s.best.Sorted(), simd.BlockRows) {
		for i, row := range some {
			s.index.store.Read(block.Row(i), row.ID)
		}
		clear(s.dots.Data)
		simd.MulAdd(s.dots, block, s.column)
		for i, row := range some {
			s.others.Add(topk.Item{ID: row.ID, Score: s.dots.Line(i)[0] * s.index.scales[row.ID]})
		}
	}
	s.probe.finish(&s.others)
}
