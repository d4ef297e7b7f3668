package embedding

import (
	"cmp"
	"errors"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

const (
	// panelColumns is how many vectors one matrix product scores.
	panelColumns = 64
	// groupPanels is how many panels one pass over the rows serves.
	groupPanels = 4
	// blockRows is how many rows are scored before the scores are looked at.
	blockRows = 16 * simd.BlockRows
	// Up to fewColumns, a dot product for each beats a matrix product.
	fewColumns = 4
)

// probe is a query as vectors.
type probe struct {
	// columns are unit vectors: the sum, or for CosMul the plus and then the minus terms.
	columns  [][]float32
	support  support
	multiply bool
	plus     int
	exclude  []int
	answer   *Answer
}

// space is the rows that a search looks at.
type space struct {
	rows   simd.Dense // has no data if the model is sparse
	sparse *Sparse
	scales []float32
	ids    []int // of each row, if they are not the model's first rows
}

func (m *Model) space(s Search) (*space, error) {
	top := min(cmp.Or(s.Top, m.Len()), m.Len())
	all := simd.Dense{Data: m.data.Vectors, Rows: top, Cols: m.Dim(), RowStep: m.Dim(), ColStep: 1}
	if s.Filter == nil {
		return &space{rows: all, sparse: m.data.Sparse, scales: m.scales[:top]}, nil
	}
	if s.Filter.model != m {
		return nil, errors.New("the filter was prepared for another model")
	}
	end, _ := slices.BinarySearch(s.Filter.ids, top)
	return m.spaceOf(s.Filter.ids[:end]), nil
}

// spaceOf returns a copy of some rows, in their order.
func (m *Model) spaceOf(ids []int) *space {
	sp := &space{rows: simd.Dense{Rows: len(ids), Cols: m.Dim(), RowStep: m.Dim(), ColStep: 1}, sparse: m.data.Sparse, ids: ids}
	for _, id := range ids {
		if sp.scales = append(sp.scales, m.scales[id]); sp.sparse == nil {
			sp.rows.Data = append(raw.Grow(sp.rows.Data, len(ids)*m.Dim()), m.data.Row(id)...)
		}
	}
	return sp
}

// search gives each probe its n best words.
func (m *Model) search(s *space, probes []*probe, n int) {
	sketch := m.sketchFor(s, probes, n)
	if sketch == nil {
		s.search(m.searchInverted(s, probes, n), n, m.data.Vocab.Word)
		return
	}
	for i, p := range probes {
		few := s
		if ids := sketch.candidates(p, s.rows.Rows, n); len(ids) < s.rows.Rows/8 { // or many words are alike
			few = m.spaceOf(ids)
		}
		few.search(probes[i:i+1], n, m.data.Vocab.Word)
	}
}

func (s *space) id(row int) int {
	if s.ids == nil {
		return row
	}
	return s.ids[row]
}

// row is the inverse of id. It also reports whether the space has the word.
func (s *space) row(id int) (int, bool) {
	if s.ids == nil {
		return id, id < s.rows.Rows
	}
	return slices.BinarySearch(s.ids, id)
}

// search gives each probe its n best rows. The cores share out the probes, or
// the rows if the probes are few.
func (s *space) search(probes []*probe, n int, word func(id int) string) {
	if s.rows.Rows == 0 {
		return
	}
	n = min(n, s.rows.Rows)
	panels := groupPanels
	if s.sparse != nil { // it is the panel that must stay in the cache, not the rows
		panels = 1
	}
	groups := slices.Collect(slices.Chunk(pack(probes), panels))
	if len(groups) == 0 {
		return
	}
	cores := parallel.Cores(0)
	parts := 1
	if len(groups)%cores != 0 && len(groups) < 8*cores {
		parts = max(1, min(cores, s.rows.Rows*s.rows.Cols>>17))
	}
	found := make([][]topk.List, len(groups)*parts)
	parallel.For(0, len(found), func(_, task int) {
		part := task % parts
		found[task] = s.scan(groups[task/parts], part*s.rows.Rows/parts, (part+1)*s.rows.Rows/parts, n)
	})
	parallel.For(0, len(groups), func(_, g int) {
		for i, p := range slices.Concat(groups[g]...) {
			best := &found[g*parts][i]
			for _, other := range found[g*parts+1 : (g+1)*parts] {
				best.Merge(&other[i])
			}
			p.finish(best, word)
		}
	})
}

// finish gives a probe its answer.
func (p *probe) finish(best *topk.List, word func(id int) string) {
	items := best.Sorted()
	p.answer.Neighbors = make([]Neighbor, len(items))
	for k, item := range items {
		if !p.multiply {
			item.Score = max(-1, min(1, item.Score))
		}
		p.answer.Neighbors[k] = Neighbor{word(item.ID), item.Score}
	}
}

// pack cuts probes into panels of about panelColumns columns.
func pack(probes []*probe) (panels [][]*probe) {
	for len(probes) > 0 {
		n, columns := 1, len(probes[0].columns)
		for ; n < len(probes) && columns+len(probes[n].columns) <= panelColumns; n++ {
			columns += len(probes[n].columns)
		}
		panels, probes = append(panels, probes[:n]), probes[n:]
	}
	return panels
}

// scan returns the n best of rows [from, to) for each probe of a group.
func (s *space) scan(group [][]*probe, from, to, n int) []topk.List {
	var best []topk.List
	scorers := make([]*scorer, len(group))
	for i, probes := range group {
		scorers[i] = s.newScorer(probes)
		for range probes {
			best = append(best, topk.New(n))
		}
	}
	for ; from < to; from += blockRows {
		end := min(to, from+blockRows)
		lists := best
		for i, probes := range group {
			dots, highest := scorers[i].score(from, end)
			column := 0
			for k, p := range probes {
				if p.multiply || highest == nil || highest[column] > lists[k].Floor() {
					s.offer(&lists[k], p, dots.Slice(column, dots.Rows), from)
				}
				column += len(p.columns)
			}
			lists = lists[len(probes):]
		}
	}
	return best
}

// offer scores a block of rows for one probe. Row c of dots belongs to its column c.
func (s *space) offer(best *topk.List, p *probe, dots simd.Dense, first int) {
	scales := s.scales[first:][:dots.Cols]
	for i := 0; i < len(scales); i++ {
		var score float32
		if p.multiply {
			i, score = p.nextProduct(dots, scales, i, best.Floor())
		} else {
			i, score = nextCosine(dots.Data, dots.ColStep, scales, i, best.Floor())
		}
		if i < len(scales) && !slices.Contains(p.exclude, s.id(first+i)) {
			best.Add(topk.Item{ID: s.id(first + i), Score: score})
		}
	}
}

// nextCosine returns the first row from i on that scores above floor, or len(scales).
func nextCosine(dots []float32, step int, scales []float32, i int, floor float32) (int, float32) {
	for at := i * step; i < len(scales); i, at = i+1, at+step {
		if score := dots[at] * scales[i]; score > floor {
			return i, score
		}
	}
	return i, 0
}

// nextProduct is nextCosine for CosMul.
func (p *probe) nextProduct(dots simd.Dense, scales []float32, i int, floor float32) (int, float32) {
	data, plus, terms := dots.Data, p.plus, len(p.columns)
	for ; i < len(scales); i++ {
		above, below, half, at := float32(1), float32(1), scales[i]/2, i*dots.ColStep
		for c := 0; c < plus; c, at = c+1, at+dots.RowStep {
			above *= 0.5 + data[at]*half
		}
		for c := plus; c < terms; c, at = c+1, at+dots.RowStep {
			below *= 0.5 + data[at]*half
		}
		if score := above / (below + 1e-6); score > floor {
			return i, score
		}
	}
	return i, 0
}
