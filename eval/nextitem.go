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

// mostSequences bounds the work. It puts the hit rate within half a point.
const mostSequences = 50_000

// NextItem scores a model that was trained without each sequence's last item.
// An item that the model lacks is a miss. Of very many sequences it takes an
// even sample.
func NextItem(ctx context.Context, m *embedding.Model, sequences iter.Seq[[]string], n int) (HitRate, error) {
	var endings [][2]string
	for items := range sequences {
		if len(items) > 1 {
			endings = append(endings, [2]string(items[len(items)-2:]))
		}
	}
	popular, err := m.Words(n + 1)
	if err != nil || len(endings) == 0 {
		return HitRate{N: n}, err
	}
	h := HitRate{N: n, Sequences: min(len(endings), mostSequences)}
	var before, last []string
	for i := range h.Sequences {
		e := endings[i*len(endings)/h.Sequences]
		guesses := slices.DeleteFunc(slices.Clone(popular), func(item string) bool { return item == e[0] })
		if slices.Contains(guesses[:min(n, len(guesses))], e[1]) {
			h.Popular++
		}
		if _, err := m.Count(e[0]); err == nil {
			before, last = append(before, e[0]), append(last, e[1])
		}
	}
	err = m.EachSimilar(ctx, before, embedding.Search{N: n}, func(_ string, a embedding.Answer) error {
		if slices.ContainsFunc(a.Neighbors, func(guess embedding.Neighbor) bool { return guess.Word == last[0] }) {
			h.Model++
		}
		last = last[1:]
		return nil
	})
	h.Model, h.Popular = h.Model/float64(h.Sequences), h.Popular/float64(h.Sequences)
	return h, err
}
