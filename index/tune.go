package index

import (
	"context"
	"math"
)

const (
	// Recall is that of the recallAt nearest rows. The aim is above 0.95 by about twice
	// the error of a sample.
	recallAt  = 10
	recallAim = 0.957
	// trialRows is the size of each of two samples, one to tune on and one to report.
	trialRows = 1000
)

// tune sets how far searches go, so that some of the given rows find enough of their
// nearest, and measures the recall on others.
func (x *Index) tune(ctx context.Context, a *Approximation, ids []uint32) error {
	a.Tuning = Tuning{Reach: 1, Margin: 1, Recall: 1}
	x, err := x.With(a)
	if err != nil {
		return err
	}
	var queries []Query
	for _, id := range ids {
		if x.scales[id] > 0 && len(queries) < 2*trialRows {
			q := Query{Vector: make([]float32, x.store.Dim), Exclude: []int{int(id)}}
			x.readUnit(q.Vector, int(id))
			queries = append(queries, q)
		}
	}
	if len(queries) < 2 || !x.Approximates(Options{N: recallAt, Approximate: true}) {
		return nil
	}
	exact, err := x.Search(ctx, queries, Options{N: recallAt})
	if err != nil {
		return err
	}
	half := len(queries) / 2
	a.Tuning = (&trial{x, queries[:half], exact[:half]}).cheapest(ctx)
	recall, _ := (&trial{x, queries[half:], exact[half:]}).run(ctx, a.Tuning)
	a.Recall = math.Round(1e4*recall) / 1e4
	return ctx.Err()
}

// trial is some queries with their exact hits.
type trial struct {
	index   *Index
	queries []Query
	exact   [][]Hit
}

// cheapest returns the tuning that meets the aim with the least work. A wider margin
// scores more rows, and so can do with fewer cells.
func (t *trial) cheapest(ctx context.Context) Tuning {
	const narrowest, usual, widest, step = 0.75, 1.5, 4, 0.25
	best, least := t.leastReach(ctx, usual, math.MaxInt64)
	for _, by := range []float32{-step, step} {
		for margin := usual + by; margin >= narrowest && margin <= widest; margin += by {
			if tuning, cost := t.leastReach(ctx, margin, least); cost < least || least == math.MaxInt64 && by > 0 {
				best, least = tuning, cost
			} else {
				break
			}
		}
		if best.Margin != usual {
			break
		}
	}
	return best
}

// leastReach returns the tuning that just meets the aim at a margin, and its cost. That
// is MaxInt64 if no reach is enough, or none that costs less than limit.
func (t *trial) leastReach(ctx context.Context, margin float32, limit int64) (_ Tuning, cost int64) {
	// Rows in distinct clusters would do with less than the shortest, but not queries between them.
	const shortest, longest = 1.08, 8
	low, high := float32(shortest), float32(1.2)
	for {
		var recall float64
		if recall, cost = t.run(ctx, Tuning{Reach: high, Margin: margin}); recall >= recallAim {
			break
		}
		if cost >= limit || high >= longest {
			return Tuning{Reach: high, Margin: margin}, math.MaxInt64
		}
		low, high = high, 2*high-shortest
	}
	for range 5 {
		middle := (low + high) / 2
		if recall, less := t.run(ctx, Tuning{Reach: middle, Margin: margin}); recall >= recallAim {
			high, cost = middle, less
		} else {
			low = middle
		}
	}
	return Tuning{Reach: high, Margin: margin}, cost
}

// run returns the share of the exact hits that an approximate search finds, and its
// cost. A row that ties with the last is as good.
func (t *trial) run(ctx context.Context, tuning Tuning) (recall float64, cost int64) {
	t.index.approximator.Tuning = tuning
	probes := make([]*probe, len(t.queries))
	for i, q := range t.queries {
		probes[i] = newProbe(q)
	}
	t.index.searchCells(ctx, t.index.selection(Options{}), probes, recallAt)
	good := 0
	for i, p := range probes {
		cost += int64(p.cost)
		for _, hit := range p.hits {
			if hit.Score >= t.exact[i][recallAt-1].Score {
				good++
			}
		}
	}
	return float64(good) / float64(recallAt*len(probes)), cost
}
