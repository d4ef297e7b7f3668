package study

import (
	"cmp"
	"context"
	"errors"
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

// Difference is how one word differs between two models.
type Difference struct {
	Word string `json:"word"`
	// Overlap is the share of its neighbours that both models have.
	Overlap float64 `json:"overlap"`
	// Neighbors holds the first model's and the second's, the nearest first.
	Neighbors [2][]string `json:"neighbors"`
	// Lost lists those that only the first has, and Gained those that only the second has.
	Lost   []string `json:"lost"`
	Gained []string `json:"gained"`
	Shift
}

// ErrNothingShared is returned for models that cannot be compared.
var ErrNothingShared = errors.New("the models share fewer than two words, so their neighbours cannot be compared")

// Comparison is two models, and the words that they share. They need not share a space, or be dense.
type Comparison struct {
	lists [2]*wordList
	// all holds the shared words and common the first top of them, each the most frequent first.
	all, common []pair
}

// Compare prepares to compare two models. Neighbours are sought among the first top words
// that they share, so that vocabularies and rare words do not blur the result.
func Compare(a, b *embedding.Model, top int) (*Comparison, error) {
	lists, err := listBoth(a, b)
	if err != nil {
		return nil, err
	}
	c := &Comparison{lists: lists, all: sharedWords(lists)}
	c.common = slices.Clone(c.all[:min(top, len(c.all))])
	if len(c.common) < 2 {
		return nil, ErrNothingShared
	}
	// Noise goes with 1/count in each model, for which Zipf's law lets the rank stand in.
	counted := !slices.Contains(lists[0].counts, 0) && !slices.Contains(lists[1].counts, 0)
	noise := func(p pair) float64 {
		if counted {
			return 1/float64(lists[0].counts[p[0]]) + 1/float64(lists[1].counts[p[1]])
		}
		return float64(p[0] + p[1])
	}
	for _, pairs := range [][]pair{c.all, c.common} {
		slices.SortStableFunc(pairs, func(x, y pair) int { return cmp.Compare(noise(x), noise(y)) })
	}
	return c, nil
}

// Differences ranks those top words by their change, the greatest first, with n neighbours each.
func (c *Comparison) Differences(ctx context.Context, n int) ([]Difference, error) {
	shifts, neighbors, err := c.shifts(ctx, c.common, n)
	if err != nil {
		return nil, err
	}
	differences := make([]Difference, len(c.common))
	for i, p := range c.common {
		first, second := neighbors[0][i], neighbors[1][i]
		first, second = first[:min(n, len(first))], second[:min(n, len(second))]
		d := Difference{
			Word: c.lists[0].words[p[0]], Neighbors: [2][]string{c.spell(first, 0), c.spell(second, 1)},
			Lost: c.spell(except(first, second), 0), Gained: c.spell(except(second, first), 1), Shift: shifts[i],
		}
		d.Overlap = float64(len(first)-len(d.Lost)) / float64(min(n, len(c.common)-1))
		differences[i] = d
	}
	slices.SortStableFunc(differences, func(x, y Difference) int {
		return cmp.Or(cmp.Compare(y.Change, x.Change), cmp.Compare(x.Overlap, y.Overlap))
	})
	return differences, nil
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

func (c *Comparison) spell(places []int, side int) []string {
	words := make([]string, len(places))
	for i, place := range places {
		words[i] = c.lists[side].words[c.common[place][side]]
	}
	return words
}

func except(places, others []int) []int {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(places), func(place int) bool {
		_, found := slices.BinarySearch(others, place)
		return found
	})
}
