package eval

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/topk"
	"github.com/wordloom/wordloom/internal/transitions"
	"github.com/wordloom/wordloom/recommend"
	"github.com/wordloom/wordloom/text/vocab"
)

// HitRate is how often a sequence's last item is among N guesses, none of which is
// one of its earlier items. For nDCG a hit at rank r counts 1/log₂(1 + r).
type HitRate struct {
	N         int `json:"n"`
	Sequences int `json:"sequences"`
	// Model guesses as package recommend does.
	Model     float64 `json:"hit_rate"`
	ModelNDCG float64 `json:"ndcg"`
	// Counts guesses by decayed transition counts.
	Counts     float64 `json:"counts_hit_rate"`
	CountsNDCG float64 `json:"counts_ndcg"`
	// Popular guesses the most frequent items.
	Popular     float64 `json:"popular_hit_rate"`
	PopularNDCG float64 `json:"popular_ndcg"`
	// Repeats is the share of last items that were also earlier ones, and so are misses for all three.
	Repeats float64 `json:"repeats"`
}

const (
	// The sequences that are scored, times the items, are kept to maxScores. The
	// fewest put a hit rate of 10% within 0.6 points.
	fewestSequences, mostSequences = 10_000, 50_000
	maxScores                      = 2_000_000_000
	// baselineCounts is how many counts the baseline keeps for each item.
	baselineCounts = 1000
)

// NextItem scores a model that was trained without each sequence's last item, beside
// two baselines that lack those too. An item that the model lacks is a miss. It passes
// over sequences of one item, and of very many it takes an even sample.
func NextItem(ctx context.Context, m *embedding.Model, sequences iter.Seq[[]string], n int) (HitRate, error) {
	s := splitLast(sequences)
	s.sample(max(fewestSequences, min(mostSequences, maxScores/max(1, s.items.Len()))))
	rate := HitRate{N: n, Sequences: len(s.tests)}
	if len(s.tests) == 0 {
		return rate, nil
	}
	byModel, err := s.modelRanks(ctx, m, n)
	if err != nil {
		return rate, err
	}
	byCounts, err := s.countsRanks(ctx, n)
	rate.Model, rate.ModelNDCG = gains(byModel)
	rate.Counts, rate.CountsNDCG = gains(byCounts)
	rate.Popular, rate.PopularNDCG = gains(s.popularRanks(n))
	for _, t := range s.tests {
		if slices.Contains(s.history(t), t.last) {
			rate.Repeats += 1 / float64(len(s.tests))
		}
	}
	return rate, err
}

// gains returns the hit rate and nDCG of ranks that count from 0, and are −1 for a miss.
func gains(ranks []int) (hitRate, ndcg float64) {
	for _, rank := range ranks {
		if rank >= 0 {
			hitRate++
			ndcg += 1 / math.Log2(float64(rank+2))
		}
	}
	return hitRate / float64(len(ranks)), ndcg / float64(len(ranks))
}

// split is sequences without their last items, which tests hold. The counts of the items leave those out too.
type split struct {
	items  vocab.Vocabulary
	stream []uint32
	tests  []test
}

// test asks for the item that came after stream[from:to].
type test struct{ from, to, last int }

func splitLast(sequences iter.Seq[[]string]) *split {
	s := &split{}
	for items := range sequences {
		from := len(s.stream)
		s.stream = slices.Grow(s.stream, len(items)+1)[:from+len(items)]
		s.items.AddAll(s.stream[from:], items)
		if to := len(s.stream) - 1; to > from {
			s.tests = append(s.tests, test{from, to, int(s.stream[to])})
			s.items.Counts[s.stream[to]]--
			s.stream = s.stream[:to]
		}
		s.stream = append(s.stream, transitions.Break)
	}
	return s
}

func (s *split) sample(size int) {
	if all := len(s.tests); all > size {
		for i := range size {
			s.tests[i] = s.tests[i*all/size]
		}
		s.tests = s.tests[:size]
	}
}

func (s *split) history(t test) []int {
	history := make([]int, t.to-t.from)
	for i, item := range s.stream[t.from:t.to] {
		history[i] = int(item)
	}
	return history
}

func (s *split) modelRanks(ctx context.Context, m *embedding.Model, n int) ([]int, error) {
	r, err := recommend.New(m)
	if err != nil {
		return nil, err
	}
	ids := make([]int, s.items.Len()) // the model's, or −1
	for item := range ids {
		ids[item], _ = m.ID(s.items.Word(item))
	}
	histories := make([]recommend.History, len(s.tests))
	for i, t := range s.tests {
		for _, item := range s.stream[t.from:t.to] {
			if ids[item] >= 0 {
				histories[i].Items = append(histories[i].Items, ids[item])
			}
		}
	}
	guesses, err := r.Recommend(ctx, histories, index.Options{N: n})
	ranks := make([]int, len(guesses))
	for i, hits := range guesses {
		ranks[i] = slices.IndexFunc(hits, func(hit index.Hit) bool { return hit.ID == ids[s.tests[i].last] })
	}
	return ranks, err
}

func (s *split) countsRanks(ctx context.Context, n int) ([]int, error) {
	wanted := make([]bool, s.items.Len())
	for _, t := range s.tests {
		for _, item := range s.stream[max(t.from, t.to-transitions.Recent):t.to] {
			wanted[item] = true
		}
	}
	table, err := transitions.Count(ctx, s.stream, transitions.Config{Items: len(wanted), Keep: baselineCounts, Wanted: wanted})
	if err != nil {
		return nil, err
	}
	ranks, sums := make([]int, len(s.tests)), make([]*transitions.Sums, parallel.Cores(0))
	parallel.Ranges(0, len(s.tests), 64, func(core, from, to int) {
		if sums[core] == nil {
			sums[core] = transitions.NewSums(len(wanted))
		}
		for i := from; i < to; i++ {
			history := s.history(s.tests[i])
			table.Guess(sums[core], history, history)
			ranks[i] = slices.IndexFunc(sums[core].Highest(n), func(guess topk.Item) bool { return guess.ID == s.tests[i].last })
		}
	})
	return ranks, nil
}

func (s *split) popularRanks(n int) []int {
	byCount := s.items.ByCount(s.items.Len())
	ranks := make([]int, len(s.tests))
	for i, t := range s.tests {
		last, _ := byCount.ID(s.items.Word(t.last))
		ranks[i] = -1
		if last >= n+t.to-t.from || byCount.Counts[last] == 0 {
			continue
		}
		history := s.history(t)
		slices.Sort(history)
		history = slices.Compact(history)
		rank := last
		for _, item := range history {
			if place, _ := byCount.ID(s.items.Word(item)); place < last {
				rank--
			}
		}
		if rank < n && !slices.Contains(history, t.last) {
			ranks[i] = rank
		}
	}
	return ranks
}
