package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
)

const (
	// candidates is how many more of the nearest words than were asked for are scored.
	candidates = 50
	// A word's crowding is its mean cosine with the crowd nearest words of the other
	// model, among the crowdTop first.
	crowd, crowdTop = 10, 10_000
	// An answer loses rarityCost for each e-fold of its rank beyond 1/e of the query's. Ranks
	// count from rankOffset, since those of the commonest words say little.
	rarityCost, rankOffset = 0.03, 1000
)

// Across answers queries in the words of one model with those of another in the same
// space. Some words are hubs, near to everything, and rare words are near by chance, so
//
//	score = cosine − (crowding(answer) − crowding(query))/2 − rarity
//
// The first two terms rank as CSLS does (Conneau et al. 2018).
func Across(ctx context.Context, from, to *embedding.Model, queries []embedding.Query, s embedding.Search) ([]embedding.Answer, error) {
	if err := checkDense(from, to); err != nil {
		return nil, err
	}
	if from.Dim() != to.Dim() {
		return nil, fmt.Errorf("the models have %d and %d dimensions, so they share no space; align one with the other", from.Dim(), to.Dim())
	}
	vectors := make([]embedding.Query, len(queries))
	asked := make([]embedding.Answer, len(queries))
	for i, q := range queries {
		vectors[i].Exclude = q.Exclude
		vectors[i].Vector, asked[i].Terms, asked[i].Err = from.Direction(q)
	}
	n := cmp.Or(s.N, 10)
	s.N = min(n, to.Len()) + candidates
	answers, err := to.SimilarBatch(ctx, vectors, s)
	if err != nil {
		return nil, err
	}
	crowding, err := crowdingOf(ctx, from, to, answers)
	if err != nil {
		return nil, err
	}
	for i := range answers {
		a := &answers[i]
		a.Terms, a.Err = asked[i].Terms, cmp.Or(asked[i].Err, a.Err)
		own, rank := meanScore(a.Neighbors), rarestRank(from, a.Terms)
		for k, near := range a.Neighbors {
			id, _ := to.ID(near.Word)
			rarity := rarityCost * max(0, 1+math.Log(float64(id+rankOffset)/(rank+rankOffset)))
			if slices.Contains(queries[i].Plus, near.Word) { // the same word is as likely however rare
				rarity = 0
			}
			a.Neighbors[k].Score -= (crowding[near.Word]-own)/2 + float32(rarity)
		}
		slices.SortStableFunc(a.Neighbors, func(x, y embedding.Neighbor) int { return cmp.Compare(y.Score, x.Score) })
		a.Neighbors = a.Neighbors[:min(n, len(a.Neighbors))]
	}
	return answers, nil
}

// crowdingOf returns the crowding of each word that is among the answers.
func crowdingOf(ctx context.Context, from, to *embedding.Model, answers []embedding.Answer) (map[string]float32, error) {
	crowding := map[string]float32{}
	var (
		words   []string
		queries []embedding.Query
	)
	for _, a := range answers {
		for _, near := range a.Neighbors {
			if _, seen := crowding[near.Word]; seen {
				continue
			}
			crowding[near.Word] = 0
			v, err := to.Vector(near.Word)
			if err != nil {
				return nil, err
			}
			if simd.Norm(v) > 0 {
				words, queries = append(words, near.Word), append(queries, embedding.Query{Vector: v})
			}
		}
	}
	crowds, err := from.SimilarBatch(ctx, queries, embedding.Search{N: crowd, Top: crowdTop})
	for i, c := range crowds {
		crowding[words[i]] = meanScore(c.Neighbors)
	}
	return crowding, err
}

// meanScore is the mean over the crowd first of some neighbours.
func meanScore(neighbors []embedding.Neighbor) (mean float32) {
	neighbors = neighbors[:min(crowd, len(neighbors))]
	for _, n := range neighbors {
		mean += n.Score / float32(len(neighbors))
	}
	return mean
}

// rarestRank returns the highest id among a query's words. For a bare vector, or a word
// that was built from n-grams, any answer may be as rare.
func rarestRank(m *embedding.Model, terms []embedding.Term) float64 {
	rank := -1
	for _, t := range terms {
		for _, part := range t.Parts {
			id, known := m.ID(part)
			if !known {
				return math.Inf(1)
			}
			rank = max(rank, id)
		}
	}
	if rank < 0 {
		return math.Inf(1)
	}
	return float64(rank)
}
