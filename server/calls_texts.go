package server

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/parallel"
)

// pooling is the parameter for how the vector of a text is made.
type pooling struct {
	Pooling string `json:"pooling,omitzero"`
}

type vectorRequest struct {
	Word []string `json:"word"`
	pooling
}

func (r *vectorRequest) size(m *served) int { return len(r.Word) * (m.Dim() + resultSize) }

func (m *served) vectors(ctx context.Context, r *vectorRequest) ([]wordloom.Vector, error) {
	pooled, err := m.WithPooling(r.Pooling)
	vectors := make([]wordloom.Vector, len(r.Word))
	for i := 0; i < len(vectors) && err == nil; i++ {
		vectors[i], err = pooled.Vector(ctx, r.Word[i])
	}
	return vectors, err
}

type embedRequest struct {
	Text []string `json:"text"`
	pooling
}

func (r *embedRequest) size(m *served) int { return len(r.Text) * (m.Dim() + resultSize) }

func (m *served) embed(ctx context.Context, r *embedRequest) ([]wordloom.Row, error) {
	pooled, err := m.WithPooling(r.Pooling)
	if err != nil {
		return nil, err
	}
	rows := make([]wordloom.Row, 0, len(r.Text))
	for row, err := range pooled.Embed(ctx, wordloom.Texts(slices.Values(r.Text)), wordloom.Options{}) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

type pairRequest struct {
	A string `json:"a"`
	B string `json:"b"`
	pooling
}

func (m *served) similarity(ctx context.Context, r *pairRequest) (wordloom.Similarity, error) {
	pooled, err := m.WithPooling(r.Pooling)
	if err != nil {
		return wordloom.Similarity{}, err
	}
	return pooled.Similarity(ctx, r.A, r.B)
}

type textRequest struct {
	Text string `json:"text"`
}

func (m *served) tokenize(ctx context.Context, r *textRequest) ([]string, error) {
	tokens, err := m.Tokenize(ctx, r.Text)
	return append([]string{}, tokens...), err
}

type searchRequest struct{ wordloom.Search }

// size counts a hit as four words, for its text, or else as a document.
func (r *searchRequest) size(*served) int {
	if r.Whole {
		return cmp.Or(r.N, 10) * documentSize
	}
	return 4 * resultsSize(r.N)
}

func (r *searchRequest) check() error {
	if r.Text == "" {
		return badRequest("give the parameter text")
	}
	return nil
}

// search answers the requests that differ only in their text as one batch.
func (m *served) search(ctx context.Context, requests []*searchRequest) ([][]wordloom.Hit, []error) {
	type options struct {
		n                         int
		minScore                  float64
		hasMinScore, exact, whole bool
	}
	alike := map[options][]int{}
	for i, r := range requests {
		o := options{n: r.N, exact: r.Exact, whole: r.Whole}
		if r.MinScore != nil {
			o.minScore, o.hasMinScore = *r.MinScore, true
		}
		alike[o] = append(alike[o], i)
	}
	hits, errs := make([][]wordloom.Hit, len(requests)), make([]error, len(requests))
	batches := slices.Collect(maps.Values(alike))
	parallel.For(0, len(batches), func(_, b int) {
		var texts []string
		for _, i := range batches[b] {
			texts = append(texts, requests[i].Text)
		}
		q := requests[batches[b][0]].Search
		q.Text = ""
		found, err := m.SearchBatch(ctx, texts, q)
		for k, i := range batches[b] {
			if errs[i] = err; err == nil {
				hits[i] = found[k]
			}
		}
	})
	return hits, errs
}

type predictRequest struct {
	Text string `json:"text"`
	wordloom.Labelling
}

func (r *predictRequest) size(m *served) int {
	labels := max(1, r.N)
	if r.N == 0 && r.MinProbability != nil {
		labels = len(m.Classes())
	}
	return resultsSize(labels)
}

func (m *served) predict(ctx context.Context, r *predictRequest) ([]wordloom.Prediction, error) {
	return m.Predict(ctx, r.Text, r.Labelling)
}
