package study

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/sets"
)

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
			Lost: c.spell(sets.Without(first, second), 0), Gained: c.spell(sets.Without(second, first), 1), Shift: shifts[i],
		}
		d.Overlap = float64(len(first)-len(d.Lost)) / float64(min(n, len(c.common)-1))
		differences[i] = d
	}
	slices.SortStableFunc(differences, func(x, y Difference) int {
		return cmp.Or(cmp.Compare(y.Change, x.Change), cmp.Compare(x.Overlap, y.Overlap))
	})
	return differences, nil
}

func (c *Comparison) spell(places []int, side int) []string {
	words := make([]string, len(places))
	for i, place := range places {
		words[i] = c.lists[side].words[c.common[place][side]]
	}
	return words
}
