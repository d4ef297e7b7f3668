package index

import (
	"context"
	"slices"
	"sort"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

// A scan scores every row. It is a matrix product, of a block of rows at a time
// by a panel whose columns are the vectors of some probes.
const (
	blockRows    = 16 * simd.BlockRows
	panelColumns = 64
	// groupPanels is how many panels share one pass over dense rows.
	groupPanels = 4
	// Up to fewColumns, a dot product for each is faster than a matrix product.
	fewColumns = 4
)

// scan gives each probe its n best rows. The cores share out groups of panels,
// and also parts of the rows if the groups are few.
func (x *Index) scan(ctx context.Context, rows selection, probes []*probe, n int) {
	groupSize := groupPanels
	if x.store.Sparse != nil { // it is the panel that must stay in the cache, not the rows
		groupSize = 1
	}
	groups := slices.Collect(slices.Chunk(packPanels(probes), groupSize))
	parts := 1
	if cores := parallel.Cores(0); len(groups)%cores != 0 && len(groups) < 8*cores {
		parts = x.partsOf(rows.count)
	}
	found := make([][]topk.List, len(groups)*parts)
	parallel.For(0, len(found), func(_, task int) {
		group, part := groups[task/parts], task%parts
		found[task] = x.scanPart(ctx, rows, group, x.partStart(rows, part, parts), x.partStart(rows, part+1, parts), n)
	})
	parallel.For(0, len(groups), func(_, g int) {
		byPart := found[g*parts:][:parts]
		for i, p := range slices.Concat(groups[g]...) {
			for _, lists := range byPart[1:] {
				byPart[0][i].Merge(&lists[i])
			}
			p.finish(&byPart[0][i])
		}
	})
}

// partsOf returns how many cores are worth waking for so many rows.
func (x *Index) partsOf(rows int) int {
	const numbersPerCore = 1 << 17
	return max(1, min(parallel.Cores(0), rows*x.store.Dim/numbersPerCore))
}

// partStart returns where one of so many parts of a selection starts. Sparse rows are
// shared out by their cells, of which the first rows have by far the most.
func (x *Index) partStart(rows selection, part, parts int) int {
	if x.store.Sparse == nil || rows.filter != nil {
		return part * rows.count / parts
	}
	const cellsPerRow = 4 // what a row costs besides its cells
	work := func(end int) int { return int(x.store.Sparse.Starts[end]) + cellsPerRow*end }
	return sort.Search(rows.count, func(row int) bool { return work(row)*parts >= work(rows.count)*part })
}

// packPanels cuts probes into runs of about panelColumns vectors.
func packPanels(probes []*probe) (panels [][]*probe) {
	for len(probes) > 0 {
		n, columns := 1, len(probes[0].vectors)
		for n < len(probes) && columns+len(probes[n].vectors) <= panelColumns {
			columns += len(probes[n].vectors)
			n++
		}
		panels = append(panels, probes[:n])
		probes = probes[n:]
	}
	return panels
}

// wholeBlocks rounds a number of rows up to one that [simd.MulAdd] takes fastest.
func wholeBlocks(rows int) int { return (rows + simd.BlockRows - 1) / simd.BlockRows * simd.BlockRows }

// block is the rows that are being scored.
type block struct {
	ids    []int
	scales []float32
	dense  simd.Dense // empty if the store is sparse
}

// scanPart returns, for each probe of a group, its n best among the places
// [from, to) of the selection.
func (x *Index) scanPart(ctx context.Context, rows selection, group [][]*probe, from, to, n int) []topk.List {
	maxRows := min(blockRows, wholeBlocks(to-from))
	panels := make([]*panel, len(group))
	for i, probes := range group {
		panels[i] = x.newPanel(probes, n, maxRows)
	}
	reader := rowReader{store: &x.store}
	b := block{ids: make([]int, maxRows), scales: make([]float32, maxRows)}
	for ; from < to && ctx.Err() == nil; from += blockRows {
		size := min(blockRows, to-from)
		b.ids, b.scales = b.ids[:size], b.scales[:size]
		for i := range b.ids {
			b.ids[i] = rows.id(from + i)
			b.scales[i] = x.scales[b.ids[i]]
		}
		if x.store.Sparse == nil {
			b.dense = reader.gather(b.ids)
		}
		for _, p := range panels {
			p.multiply(&b)
			p.collect(&b)
		}
	}
	var best []topk.List
	for _, p := range panels {
		best = append(best, p.best...)
	}
	return best
}
