package index

import (
	"context"
	"math"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/simd"
)

// A row's cosine with a sum of terms is the sum of its cosines with those. So a thousand analogies
// of a hundred words need a tenth of the products, for estimates that are off only by rounding.
const (
	// sumTerms is the most distinct terms that are multiplied at a time.
	sumTerms = 2 * panelColumns
	// Above sumWeights the terms nearly cancel, and above sumHits the shortlists are too long.
	sumWeights, sumHits = 8, 100
)

// scanSums is [Index.scan] for a sparse store, which gains from probes that share their terms.
func (x *Index) scanSums(ctx context.Context, rows selection, probes []*probe, n int) {
	var sums, others []*probe
	for _, p := range probes {
		if p.isCosine() && len(p.Terms) > 1 && len(p.Terms) <= sumTerms && p.weights() <= sumWeights {
			sums = append(sums, p)
		} else {
			others = append(others, p)
		}
	}
	gains := n <= sumHits && rows.count >= rows.end/2 && machine.Fits(uint64(4*sumTerms*x.store.Dim))
	for gains && len(sums) > 0 && ctx.Err() == nil {
		size, columns := sharingTerms(sums)
		if size < 2*len(columns) {
			others = append(others, sums[:size]...)
		} else {
			x.scanShortlists(ctx, x.sumEstimators(sums[:size], columns), rows, sums[:size], n)
		}
		sums = sums[size:]
	}
	x.scan(ctx, rows, append(others, sums...), n)
}

// weights returns Σ|weight| over the probe's terms.
func (p *probe) weights() (sum float32) {
	for _, t := range p.Terms {
		sum += float32(math.Abs(float64(t.Weight)))
	}
	return sum
}

// sharingTerms returns how many of the first probes have at most sumTerms terms among them, and numbers those by their ids.
func sharingTerms(probes []*probe) (size int, columns map[int]uint32) {
	columns = map[int]uint32{}
	for ; size < len(probes) && len(columns)+len(probes[size].Terms) <= sumTerms; size++ {
		for _, t := range probes[size].Terms {
			if _, has := columns[t.ID]; !has {
				columns[t.ID] = uint32(len(columns))
			}
		}
	}
	return size, columns
}

func (x *Index) sumEstimators(probes []*probe, columns map[int]uint32) func() estimator {
	sparse := x.store.Sparse
	terms := simd.NewMatrix(x.store.Dim, len(columns))
	for id, column := range columns {
		used, values := sparse.Row(id)
		for k, at := range used {
			terms.Row(at)[column] = values[k] * x.scales[id]
		}
	}
	places, weights := make([][]uint32, len(probes)), make([][]float32, len(probes))
	for i, p := range probes {
		for _, t := range p.Terms {
			places[i], weights[i] = append(places[i], columns[t.ID]), append(weights[i], t.Weight)
		}
	}
	return func() estimator {
		byRow, byTerm := simd.NewMatrix(estimateRows, len(columns)), simd.NewMatrix(len(columns), estimateRows)
		errors, all := make([]float32, estimateRows), simd.Range(estimateRows)
		return func(e *estimates, from, to int) {
			e.scales, e.errors = x.scales[from:to], errors
			for id := from; id < to; id++ {
				sparse.matrix().MulRowUnfused(byRow, id-from, id, terms)
				errors[id-from] = sumWeights * roundingError(int(sparse.Starts[id+1]-sparse.Starts[id]))
			}
			byRow.Transpose(byTerm, 0, all[:to-from])
			for i := range probes {
				byTerm.Combine(e.dots, i, places[i], weights[i], nil)
			}
		}
	}
}
