// Package classify says what a classifier of texts does, and measures how well.
// Package linear runs those that wordloom trains, and package fasttext fastText's.
package classify

import (
	"cmp"
	"slices"

	"github.com/wordloom/wordloom/internal/topk"
)

// Classifier gives labels to texts. Any number of goroutines may use it.
type Classifier interface {
	// Labels lists the labels, which other methods know by their places. Do not change it.
	Labels() []string
	// Multilabel reports whether each label has a probability of its own. Otherwise they add up to 1.
	Multilabel() bool
	// Probabilities sets one number of dst for each label. It reports whether it knew
	// any word of the text, or part of one: if not, they are those of any such text.
	Probabilities(dst []float32, text string) (known bool, err error)
	// Evidence returns what each of the text's words adds to a label's log-odds, in order.
	Evidence(text string, label int) ([]Evidence, error)
}

// Evidence is how strongly a word speaks for a label, or if it is negative against it.
type Evidence struct {
	Word   string  `json:"word"`
	Weight float32 `json:"weight"`
}

// Strongest returns at most n of the words that speak for a label, the strongest
// first. A word that repeats has the sum of its weights.
func Strongest(words []Evidence, n int) []Evidence {
	var sums []Evidence
	places := map[string]int{}
	for _, e := range words {
		if place, seen := places[e.Word]; seen {
			sums[place].Weight += e.Weight
			continue
		}
		places[e.Word] = len(sums)
		sums = append(sums, e)
	}
	sums = slices.DeleteFunc(sums, func(e Evidence) bool { return e.Weight <= 0 })
	slices.SortStableFunc(sums, func(a, b Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return sums[:min(n, len(sums))]
}

// Best returns the place of the highest score. Of equals it is the last, as in fastText.
func Best(scores []float32) (best int) {
	for label, score := range scores {
		if score >= scores[best] {
			best = label
		}
	}
	return best
}

// Rank returns the places of the n highest scores, in the order of [Best].
func Rank(scores []float32, n int) []int {
	if n == 1 {
		return []int{Best(scores)}
	}
	last := len(scores) - 1
	list := topk.New(min(n, len(scores)))
	for label, score := range scores {
		list.Add(topk.Item{ID: last - label, Score: score})
	}
	var labels []int
	for _, item := range list.Sorted() {
		labels = append(labels, last-item.ID)
	}
	return labels
}
