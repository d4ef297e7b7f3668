package wordloom

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/option"
)

// Query asks for the words that are like Plus and Vector, and unlike Minus, each
// scaled to unit length. Its own words are never answers. "Man is to king as
// woman is to ?" has king and woman in Plus, and man in Minus.
type Query struct {
	Plus   []string  `json:"plus,omitzero"`
	Minus  []string  `json:"minus,omitzero"`
	Vector []float32 `json:"vector,omitzero"`
	// Exclude lists more of the model's words that must not be answers.
	Exclude []string `json:"exclude,omitzero"`
	// N is how many neighbours to give, by default 10.
	N int `json:"n,omitzero"`
	// MinScore, if set, leaves out those of them that score less.
	MinScore *float64 `json:"min_score,omitzero"`
	// Method is "add" for the cosine with the signed sum (3CosAdd), or "mul" for 3CosMul.
	Method string `json:"method,omitzero"`
	// Top, Among and Nouns narrow the search: to so many of the first, most
	// frequent words, to a list, and to Korean nouns.
	Top   int    `json:"top,omitzero"`
	Among *Among `json:"among,omitzero"`
	Nouns bool   `json:"nouns,omitzero"`
	// Where narrows it to the words whose labels meet all of some conditions, such
	// as "genres=Comedy|Drama" or "price<20". The operators are = != < <= > >= and ~ for "contains".
	Where []string `json:"where,omitzero"`
	// Every has [WriteNeighbors] list the neighbours of all words, also of those that are not searched.
	Every bool `json:"every,omitzero"`
	// Exact searches every word, even if the model has an approximate index.
	Exact bool `json:"exact,omitzero"`
}

// Answer is the result of one query of a batch.
type Answer struct {
	Neighbors []Neighbor
	Err       error
}

// Nearest returns the n words that are most like a word, the nearest first.
func (m *Model) Nearest(ctx context.Context, word string, n int) ([]Neighbor, error) {
	return m.Similar(ctx, Query{Plus: []string{word}, N: n})
}

// Similar answers a query. The search is exact, unless the model has an approximate
// index and the neighbours say that it was used.
func (m *Model) Similar(ctx context.Context, q Query) ([]Neighbor, error) {
	answers, err := m.SimilarBatch(ctx, []Query{q})
	if err != nil {
		return nil, err
	}
	return answers[0].Neighbors, answers[0].Err
}

// SimilarBatch answers many queries, several times faster than one by one and with
// the same results. A query with an unknown word fails alone.
func (m *Model) SimilarBatch(ctx context.Context, queries []Query) ([]Answer, error) {
	return m.answerAll(ctx, queries, m.vectors.SimilarBatch, m.Runs() > 0)
}

// searchFunc answers queries that search alike.
type searchFunc func(context.Context, []embedding.Query, embedding.Search) ([]embedding.Answer, error)

// answerAll has find answer queries with the model's words, and if asked repeats them in its runs.
func (m *Model) answerAll(ctx context.Context, queries []Query, find searchFunc, inRuns bool) ([]Answer, error) {
	// Queries that search alike share a pass over the vectors.
	groups := map[embedding.Search][]int{}
	for i, q := range queries {
		search, err := m.search(ctx, q)
		if err == nil && q.Every {
			err = reject(q, "but on the neighbours of all words", "every")
		}
		if err != nil {
			return nil, err
		}
		groups[search] = append(groups[search], i)
	}
	answers := make([]Answer, len(queries))
	for search, members := range groups {
		batch := make([]embedding.Query, len(members))
		for k, i := range members {
			q := queries[i]
			batch[k] = embedding.Query{Plus: q.Plus, Minus: q.Minus, Vector: q.Vector, Exclude: q.Exclude}
		}
		found, err := find(ctx, batch, search)
		if err != nil {
			return nil, err
		}
		for k, i := range members {
			found[k].Neighbors = queries[i].cut(found[k].Neighbors)
			answers[i].Neighbors, answers[i].Err = m.ranked(found[k], found[k].Err)
		}
		if inRuns {
			if err := m.spreadAnswers(ctx, batch, search, answers, members); err != nil {
				return nil, err
			}
		}
	}
	return answers, nil
}

// search returns where a query looks, and how.
func (m *Model) search(ctx context.Context, q Query) (s embedding.Search, err error) {
	s = embedding.Search{N: q.N, Top: q.Top, Approximate: !q.Exact}
	s.Method, err = parseMethod(q.Method)
	if err := firstError(err, notNegative("n", q.N), notNegative("top", q.Top), checkMinScore(q.MinScore)); err != nil {
		return s, err
	}
	s.Filter, err = m.filter(ctx, q)
	return s, err
}

// cut returns the neighbours that reach the query's MinScore.
func (q Query) cut(neighbors []embedding.Neighbor) []embedding.Neighbor {
	return slices.DeleteFunc(neighbors, func(n embedding.Neighbor) bool { return isBelow(n.Score, q.MinScore) })
}

// isBelow allows for rounding, so that a score of 1 is reached by equal vectors.
func isBelow(score float32, least *float64) bool {
	const rounding = 1e-6
	return least != nil && float64(score) < *least-rounding
}

func checkMinScore(least *float64) error {
	if least != nil && (math.IsNaN(*least) || math.IsInf(*least, 0)) {
		return option.Errorf("min_score", "is %v, but must be a finite number", *least)
	}
	return nil
}

// parseMethod also takes the papers' names, 3CosAdd and 3CosMul.
func parseMethod(name string) (embedding.Method, error) {
	short := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "3"), "cos")
	method := cmp.Or(embedding.Method(short), embedding.CosAdd)
	if method != embedding.CosAdd && method != embedding.CosMul {
		return "", option.Errorf("method", "is %q, but must be add or mul", name)
	}
	return method, nil
}
