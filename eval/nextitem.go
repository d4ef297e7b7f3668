package eval

import (
	"context"
	"iter"
	"slices"

	"github.com/wordloom/wordloom/embedding"
)

// HitRate is how often a sequence's last item is among N guesses.
type HitRate struct {
	N         int `json:"n"`
	Sequences int `json:"sequences"`
	// Model guesses the neighbours of the item before, and Popular the most
	// frequent items but that one.
	Model   float64 `json:"hit_rate"`
	Popular float64 `json:"popular_hit_rate"`
}

// maxSequences bounds the work. It puts the hit rate within half a point.
const maxSequences = 50_000

// NextItem scores a model that was trained without each sequence's last item.
// An item that the model lacks is a miss. Of very many sequences it takes an
// even sample.
func NextItem(ctx context.Context, m *embedding.Model, sequences iter.Seq[[]string], n int) (HitRate, error) {
	type ending struct{ previous, last string }
	var endings []ending
	for items := range sequences {
		if end := len(items) - 1; end > 0 {
			endings = append(endings, ending{previous: items[end-1], last: items[end]})
		}
	}
	popular, err := m.Words(n + 1)
	if err != nil || len(endings) == 0 {
		return HitRate{N: n}, err
	}
	sampled := min(len(endings), maxSequences)
	var (
		queries, wanted        []string
		modelHits, popularHits int
	)
	for i := range sampled {
		e := endings[i*len(endings)/sampled]
		guesses := slices.DeleteFunc(slices.Clone(popular), func(item string) bool { return item == e.previous })
		if slices.Contains(guesses[:min(n, len(guesses))], e.last) {
			popularHits++
		}
		if _, err := m.Count(e.previous); err == nil { // the model has it
			queries = append(queries, e.previous)
			wanted = append(wanted, e.last)
		}
	}
	answered := 0
	err = m.EachSimilar(ctx, queries, embedding.Search{N: n}, func(_ string, a embedding.Answer) error {
		if slices.ContainsFunc(a.Neighbors, func(guess embedding.Neighbor) bool { return guess.Word == wanted[answered] }) {
			modelHits++
		}
		answered++
		return nil
	})
	return HitRate{
		N:         n,
		Sequences: sampled,
		Model:     float64(modelHits) / float64(sampled),
		Popular:   float64(popularHits) / float64(sampled),
	}, err
}
