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
	// An estimate falls short by more than firstMargin standard errors once in 15 times,
	// but few of the nearest rows are so close to the last.
	firstMargin = 1.5
)

// tune sets the least reach at which some of the given rows find enough of their
// nearest, and measures the recall on others.
func (x *Index) tune(ctx context.Context, a *Approximation, ids []uint32) error {
	a.Tuning = Tuning{Reach: 1, Margin: firstMargin, Recall: 1}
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
	isEnough := func(reach float32) bool {
		a.Reach = reach
		return x.recall(ctx, queries[:half], exact[:half]) >= recallAim
	}
	// Rows in distinct clusters would need less than the least reach, but queries between
	// them do not. Where no reach is enough, it is the estimates that lose rows.
	const least, most, widestMargin = 1.08, 8, 4
	low, high := float32(least), float32(1.2)
	for !isEnough(high) && a.Margin < widestMargin && ctx.Err() == nil {
		if high < most {
			low, high = high, least+2*(high-least)
		} else {
			low, high, a.Margin = least, 1.2, a.Margin+0.5
		}
	}
	for range 8 {
		if middle := (low + high) / 2; isEnough(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	a.Reach = high
	a.Recall = math.Round(1e4*x.recall(ctx, queries[half:], exact[half:])) / 1e4
	return ctx.Err()
}

// recall returns the share of the exact hits that an approximate search finds. A row
// that ties with the last is as good.
func (x *Index) recall(ctx context.Context, queries []Query, exact [][]Hit) float64 {
	found, _ := x.Search(ctx, queries, Options{N: recallAt, Approximate: true}) // only ctx can fail it
	good := 0
	for i, hits := range found {
		for _, hit := range hits {
			if hit.Score >= exact[i][recallAt-1].Score {
				good++
			}
		}
	}
	return float64(good) / float64(recallAt*len(queries))
}
