package index

import (
	"context"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/topk"
)

// invertBatch is the size of a batch that is worth an inverted index.
const invertBatch = 512

// searchSparse is search for a sparse store. In a large batch, a probe that shares
// columns with few rows visits only those. The others scan all.
func (x *Index) searchSparse(ctx context.Context, rows selection, probes []*probe, n int) error {
	panelBytes := 4 * x.store.Dim * min(panelColumns, len(probes))
	if err := machine.Need(uint64(parallel.Cores(0)*panelBytes), "searching a sparse model", "train svd on it first"); err != nil {
		return err
	}
	if len(probes) < invertBatch || x.invert() == nil {
		x.scan(ctx, rows, probes, n)
		return nil
	}
	// A scan visits each cell once for a whole panel, and a row costs as much as four cells.
	scanCost := (len(x.store.Sparse.Values)/len(x.scales) + 4) * rows.count / panelColumns
	var narrow, broad []*probe
	for _, p := range probes {
		if p.isCosine() && p.Columns != nil && x.countPostings(p.Columns) <= scanCost {
			narrow = append(narrow, p)
		} else {
			broad = append(broad, p)
		}
	}
	dots := make([][]float32, parallel.Cores(0))
	parallel.Ranges(0, len(narrow), 16, func(core, from, to int) {
		if dots[core] == nil {
			dots[core] = make([]float32, len(x.scales))
		}
		for i := from; i < to && ctx.Err() == nil; i++ {
			narrow[i].finish(x.followPostings(rows, narrow[i], dots[core], n))
		}
	})
	x.scanSums(ctx, rows, broad, n)
	return nil
}

// invert returns the postings: the rows that use each column. They are nil if
// there is no room for them.
func (x *Index) invert() *Sparse {
	x.invertOnce.Do(func() {
		if cells := x.store.Sparse.matrix(); machine.Fits(cells.Bytes()) {
			x.postings = (*Sparse)(cells.Transpose(0))
		}
	})
	return x.postings
}

func (x *Index) countPostings(columns []uint32) (count int) {
	for _, column := range columns {
		count += int(x.postings.Starts[column+1] - x.postings.Starts[column])
	}
	return count
}

// followPostings returns a probe's n best. dots has a zero for each row, before and after.
func (x *Index) followPostings(rows selection, p *probe, dots []float32, n int) *topk.List {
	for k, weight := range p.Vector {
		ids, values := x.postings.Row(int(p.Columns[k]))
		for i, id := range ids {
			dots[id] += float32(weight * values[i]) // rounded twice, as in a scan
		}
	}
	// The first rows that score 0 are answers if too few score more.
	best := topk.New(n)
	for i, zeros := 0, 0; i < rows.count && zeros < n; i++ {
		if id := rows.id(i); dots[id] == 0 && !p.excludes(id) {
			best.Add(topk.Item{ID: id})
			zeros++
		}
	}
	for _, column := range p.Columns {
		ids, _ := x.postings.Row(int(column))
		for _, id := range ids {
			if dots[id] == 0 {
				continue
			}
			item := topk.Item{ID: int(id), Score: dots[id] * x.scales[id]}
			dots[id] = 0
			if item.Score >= best.Floor() && rows.has(item.ID) && !p.excludes(item.ID) {
				best.Add(item)
			}
		}
	}
	return &best
}
