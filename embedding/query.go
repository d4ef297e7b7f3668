package embedding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/parallel"
)

// Neighbor is a word with its score.
type Neighbor struct {
	Word  string  `json:"word"`
	Score float32 `json:"score"`
}

// Query asks for the words that are like Plus and Vector, and unlike Minus.
// Each of them is scaled to unit length. Its own words are never answers.
type Query struct {
	Plus, Minus []string
	Vector      []float32
	// Exclude lists more of the model's words that must not be answers.
	Exclude []string
}

// Like is the query for the neighbours of some words.
func Like(words ...string) Query { return Query{Plus: words} }

// Analogy is the query "a is to b as c is to ?".
func Analogy(a, b, c string) Query { return Query{Plus: []string{b, c}, Minus: []string{a}} }

// Method is a way to score a word against the terms of a query.
type Method string

const (
	// CosAdd (3CosAdd) is the cosine with the signed sum of the terms.
	CosAdd Method = "add"
	// CosMul (3CosMul, Levy and Goldberg 2014) is Π s(plus) / (Π s(minus) + 1e-6)
	// with s = (1 + cosine)/2.
	CosMul Method = "mul"
)

// Search says where to look and what to return. The zero value asks for ten
// neighbours by CosAdd among all words.
type Search struct {
	N      int
	Method Method
	// Top, if set, searches only so many of the first, most frequent words.
	Top int
	// Filter, if not nil, searches only the words that it lets through.
	Filter *Filter
	// Approximate lets CosAdd use the model's approximate index, if it has one.
	Approximate bool
}

// Answer is the result of one query.
type Answer struct {
	// Neighbors are the best first, and in the model's order where equal.
	Neighbors []Neighbor
	// Terms says how the words of Plus and then Minus were understood,
	// without their vectors.
	Terms []Term
	// Approximate is set if nearer words may have been missed.
	Approximate bool
	// Err is set if this query of a batch failed.
	Err error
}

// Similar answers one query.
func (m *Model) Similar(q Query, s Search) (Answer, error) {
	answers, err := m.SimilarBatch(context.Background(), []Query{q}, s)
	if err != nil {
		return Answer{}, err
	}
	return answers[0], answers[0].Err
}

// SimilarBatch answers many queries, several times faster than one by one.
// Each gets the same digits as it would alone.
func (m *Model) SimilarBatch(ctx context.Context, queries []Query, s Search) ([]Answer, error) {
	options, err := m.optionsOf(s)
	if err != nil {
		return nil, err
	}
	chunk := max(64, 1<<23/m.Dim()) // bounds the memory of long vectors
	if m.Sparse() {
		chunk = max(chunk, 1024) // its queries hold only the columns that they use
	}
	answers := make([]Answer, len(queries))
	err = m.ViewIndex(func(_ *Data, x *index.Index) error {
		for from := 0; from < len(queries); from += chunk {
			to := min(len(queries), from+chunk)
			if err := m.answer(ctx, x, answers[from:to], queries[from:to], s.Method, options); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return answers, nil
}

// optionsOf checks a search, and returns what the index needs of it.
func (m *Model) optionsOf(s Search) (index.Options, error) {
	options := index.Options{N: cmp.Or(s.N, 10), Top: s.Top, Approximate: s.Approximate && s.Method != CosMul}
	switch {
	case s.Method != "" && s.Method != CosAdd && s.Method != CosMul:
		return options, fmt.Errorf("there is no method %q; choose %s or %s", s.Method, CosAdd, CosMul)
	case s.Filter != nil && s.Filter.model != m:
		return options, errors.New("the filter was prepared for another model")
	case s.Filter != nil:
		options.Filter = s.Filter.ids
	}
	return options, nil
}

// answer fills in the answers to some queries: words become vectors, the index
// finds ids, and those become words.
func (m *Model) answer(ctx context.Context, x *index.Index, answers []Answer, queries []Query, method Method, options index.Options) error {
	encoded := make([]index.Query, len(queries))
	parallel.Ranges(0, len(queries), 16, func(_, from, to int) {
		for i := from; i < to; i++ {
			encoded[i], answers[i].Terms, answers[i].Err = m.encode(queries[i], method)
		}
	})
	var sound []*Answer
	for i := range answers {
		if answers[i].Err == nil {
			encoded[len(sound)] = encoded[i]
			sound = append(sound, &answers[i])
		}
	}
	hits, err := x.Search(ctx, encoded[:len(sound)], options)
	if err != nil {
		return err
	}
	approximate := x.Approximates(options)
	parallel.Ranges(0, len(sound), 64, func(_, from, to int) {
		for i := from; i < to; i++ {
			sound[i].Neighbors, sound[i].Approximate = m.neighbors(hits[i]), approximate
		}
	})
	return nil
}

func (m *Model) neighbors(hits []index.Hit) []Neighbor {
	size := 0
	for _, hit := range hits {
		size += len(m.keys.Bytes(hit.ID))
	}
	var text strings.Builder // of all the words, in one allocation
	text.Grow(size)
	neighbors := make([]Neighbor, len(hits))
	for k, hit := range hits {
		start := text.Len()
		text.Write(m.keys.Bytes(hit.ID))
		neighbors[k] = Neighbor{text.String()[start:], hit.Score}
	}
	return neighbors
}

// EachSimilar visits the neighbours of each word in turn, searching in batches.
// A word with a zero vector has none.
func (m *Model) EachSimilar(ctx context.Context, words []string, s Search, visit func(word string, a Answer) error) error {
	for batch := range slices.Chunk(words, max(64, min(4096, 1<<20/max(1, s.N)))) {
		queries := make([]Query, len(batch))
		for i := range batch {
			queries[i].Plus = batch[i : i+1]
		}
		answers, err := m.SimilarBatch(ctx, queries, s)
		if err != nil {
			return err
		}
		for i, a := range answers {
			if a.Err != nil && !errors.Is(a.Err, errZero) {
				return a.Err
			}
			if err := visit(batch[i], a); err != nil {
				return err
			}
		}
	}
	return nil
}
