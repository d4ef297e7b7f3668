package index

import (
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

// panel scores blocks of rows for a few probes, and keeps the best for each.
type panel struct {
	probes []*probe
	best   []topk.List
	sparse *Sparse // the store, if it is sparse

	// columns has the probes' vectors side by side. For a sparse store, up to
	// fewColumns of them are in separate instead.
	columns  *simd.Matrix
	separate [][]float32

	dots    *simd.Matrix // of each row of the block with each vector
	highest []float32    // each vector's highest cosine in the block
}

// newPanel returns a panel that keeps the n best, for blocks of up to so many rows.
func (x *Index) newPanel(probes []*probe, n, rows int) *panel {
	p := &panel{probes: probes, sparse: x.store.Sparse}
	for range probes {
		p.best = append(p.best, topk.New(n))
	}
	width := countVectors(probes)
	p.dots = simd.NewMatrix(rows, width)
	p.highest = make([]float32, simd.Stride(width))
	if p.sparse == nil || width > fewColumns {
		p.columns = simd.NewMatrix(x.store.Dim, width)
	}
	column := 0
	for _, probe := range probes {
		for _, v := range probe.vectors {
			if p.columns != nil {
				probe.spread(p.columns.Data[column:], simd.Stride(width), v)
			} else {
				p.separate = append(p.separate, make([]float32, x.store.Dim))
				probe.spread(p.separate[column], 1, v)
			}
			column++
		}
	}
	return p
}

// multiply sets dots.
func (p *panel) multiply(b *block) {
	switch {
	case p.sparse == nil:
		clear(p.dots.Data)
		simd.MulAdd(p.dots, b.dense, p.columns)
	case p.columns != nil:
		for i, id := range b.ids {
			p.sparse.matrix().MulRowUnfused(p.dots, i, id, p.columns)
		}
	default:
		for i, id := range b.ids {
			dots := p.dots.Line(i)
			for column, v := range p.separate {
				dots[column] = p.sparse.matrix().Dot(id, v)
			}
		}
	}
}

// collect offers the block's rows to each probe's list.
func (p *panel) collect(b *block) {
	p.dots.ColumnMax(p.highest, b.scales)
	column := 0
	for i, probe := range p.probes {
		best := &p.best[i]
		if !probe.isCosine() || p.highest[column] > best.Floor() { // most blocks need no closer look
			probe.collect(best, b, p.dots.Data[column:], len(p.highest))
		}
		column += len(probe.vectors)
	}
}

// collect offers a block's rows to best. The dot product of row i and the probe's
// vector v is dots[i·step + v].
func (p *probe) collect(best *topk.List, b *block, dots []float32, step int) {
	for i := 0; i < len(b.ids); i++ {
		var score float32
		if p.isCosine() {
			i, score = nextCosine(dots, step, b.scales, i, best.Floor())
		} else {
			i, score = p.nextProduct(dots, step, b.scales, i, best.Floor())
		}
		if i < len(b.ids) && !p.excludes(b.ids[i]) {
			best.Add(topk.Item{ID: b.ids[i], Score: score})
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

// nextProduct is nextCosine for 3CosMul.
func (p *probe) nextProduct(dots []float32, step int, scales []float32, i int, floor float32) (int, float32) {
	plus, terms := len(p.Plus), len(p.vectors)
	for ; i < len(scales); i++ {
		var numerator, denominator float32 = 1, 1
		halfScale := scales[i] / 2
		at := i * step
		for end := at + plus; at < end; at++ {
			numerator *= 0.5 + dots[at]*halfScale
		}
		for end := i*step + terms; at < end; at++ {
			denominator *= 0.5 + dots[at]*halfScale
		}
		if score := numerator / (denominator + productEpsilon); score > floor {
			return i, score
		}
	}
	return i, 0
}
