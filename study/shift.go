package study

import (
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/stats"
)

const (
	// peers is the number of words of like frequency that a word's drift is judged by.
	peers = 300
	// leastDeviation keeps the change finite where most words have not moved at all.
	leastDeviation = 0.01
	// changedFrom is the change from which a word is marked.
	changedFrom = 4
)

// Shift is how far a word has moved between two models.
type Shift struct {
	// Change is its drift beyond that of words of its frequency, in their standard deviations.
	// Drift is how much less alike the word and its neighbours in each model are in the other.
	Change float64 `json:"change"`
	// Interval is the 95% interval of that, if both models have runs.
	Interval []float64 `json:"interval,omitempty"`
	// Changed marks a change of 4 or more, whose interval, if it has one, is above 0.
	Changed bool `json:"changed"`
}

// Shifts returns those of some words, with nil for any that either model lacks.
func (c *Comparison) Shifts(ctx context.Context, words ...string) ([]*Shift, error) {
	found := make([]*Shift, len(words))
	for _, pairs := range [][]pair{c.common, c.all} {
		places := map[int]int{} // in pairs, by the place in words
		var needed []int        // those and their peers, so each has the same peers among these
		for k, word := range words {
			id, known := c.lists[0].find(word)
			if i := slices.IndexFunc(pairs, func(p pair) bool { return known && p[0] == id }); i >= 0 && found[k] == nil {
				places[k] = i
				for peer, end := peersOf(i, len(pairs)); peer < end; peer++ {
					needed = append(needed, peer)
				}
			}
		}
		if len(needed) == 0 {
			continue
		}
		slices.Sort(needed)
		needed = slices.Compact(needed)
		measured := make([]pair, len(needed))
		for at, i := range needed {
			measured[at] = pairs[i]
		}
		shifts, _, err := c.shifts(ctx, measured, 0)
		if err != nil {
			return nil, err
		}
		for k, i := range places {
			at, _ := slices.BinarySearch(needed, i)
			found[k] = &shifts[at]
		}
	}
	return found, nil
}

// shifts measures some words, which are in the order of their frequency. It also
// returns n or more neighbours of each in either model, as places in c.common.
func (c *Comparison) shifts(ctx context.Context, words []pair, n int) ([]Shift, [2][][]int, error) {
	a, b := c.lists[0].model, c.lists[1].model
	drifts, neighbors, err := drifts(ctx, [2]*embedding.Model{a, b}, words, c.common, n)
	if err != nil {
		return nil, neighbors, err
	}
	inRuns, err := c.changesInRuns(ctx, words)
	shifts := make([]Shift, len(words))
	for i, change := range standardize(drifts) {
		interval := changeInterval(change, inRuns[i])
		shifts[i] = Shift{change, interval, change >= changedFrom && (interval == nil || interval[0] > 0)}
	}
	return shifts, neighbors, err
}

// changeInterval is the 95% interval of a change, on the scale of asinh. A change is a ratio, whose
// noise grows with it, so runs that give 40, 60 and 90 agree as well as those that give 4, 6 and 9.
func changeInterval(change float64, inRuns []float64) []float64 {
	scaled := make([]float64, len(inRuns))
	for run, c := range inRuns {
		scaled[run] = math.Asinh(c)
	}
	ends := stats.Bootstrap(math.Asinh(change), scaled)
	for i, end := range ends {
		ends[i] = math.Sinh(end)
	}
	return ends
}

// changesInRuns returns each word's changes between the first runs of the two models, the second runs, and so on.
func (c *Comparison) changesInRuns(ctx context.Context, words []pair) ([][]float64, error) {
	changes := make([][]float64, len(words))
	return changes, c.lists[0].model.ViewRuns(func(first []*embedding.Model) error {
		return c.lists[1].model.ViewRuns(func(second []*embedding.Model) error {
			for run := range min(len(first), len(second)) {
				drifts, _, err := drifts(ctx, [2]*embedding.Model{first[run], second[run]}, words, c.common, 0)
				if err != nil {
					return err
				}
				for i, change := range standardize(drifts) {
					changes[i] = append(changes[i], change)
				}
			}
			return nil
		})
	})
}

// standardize measures each drift from the median of its peers', in units of the way from
// there to their 84th percentile. That is a standard deviation which a few changed words do not sway.
func standardize(drifts []float64) []float64 {
	changes := make([]float64, len(drifts))
	parallel.Ranges(0, len(drifts), 256, func(_, first, end int) {
		var sorted []float64
		for i := first; i < end; i++ {
			from, to := peersOf(i, len(drifts))
			sorted = append(sorted[:0], drifts[from:to]...)
			slices.Sort(sorted)
			median := sorted[len(sorted)/2]
			changes[i] = (drifts[i] - median) / max(leastDeviation, sorted[len(sorted)*84/100]-median)
		}
	})
	return changes
}

// peersOf returns the range of the words around word i of n.
func peersOf(i, n int) (from, to int) {
	from = max(0, min(i-peers/2, n-peers))
	return from, min(n, from+peers)
}
