package wordloom

import (
	"cmp"
	"context"
	"slices"

	"github.com/wordloom/wordloom/search"
)

// Search asks an index for the documents that match a text.
type Search struct {
	Text string `json:"text,omitzero"`
	// N is the most documents to give, by default 10. MinScore, if set, leaves out those that score less.
	N        int      `json:"n,omitzero"`
	MinScore *float64 `json:"min_score,omitzero"`
	// Exact compares the meaning of every document, even in an index of 100,000 or more.
	Exact bool `json:"exact,omitzero"`
	// Whole gives each hit its document's whole text, as [Model.Text] does.
	Whole bool `json:"whole,omitzero"`
}

// Hit is a document that a search found: its ID, a Score from 0 to 1, and the Text that matches best.
type Hit = search.Hit

// Search ranks the documents of a model that [Index] made, by their words and their
// meaning together. It finds none for a text of which no word is known.
func (m *Model) Search(ctx context.Context, q Search) ([]Hit, error) {
	text := q.Text
	q.Text = ""
	hits, err := m.SearchBatch(ctx, []string{text}, q)
	if err != nil {
		return nil, err
	}
	return hits[0], nil
}

// SearchBatch is [Model.Search] for each of many texts, on all cores and with the same results. q has no Text.
func (m *Model) SearchBatch(ctx context.Context, texts []string, q Search) ([][]Hit, error) {
	if err := firstError(reject(q, "beside other texts", "text"), notNegative("n", q.N), checkMinScore(q.MinScore)); err != nil {
		return nil, err
	}
	searcher, err := m.documents()
	if err != nil {
		return nil, err
	}
	all := make([][]Hit, 0, len(texts))
	for batch := range slices.Chunk(texts, q.batchSize()) {
		found, err := searcher.Search(ctx, batch, cmp.Or(q.N, 10), q.Exact)
		if err != nil {
			return nil, err
		}
		for _, hits := range found {
			hits = slices.DeleteFunc(hits, func(h Hit) bool { return isBelow(h.Score, q.MinScore) })
			for i := 0; q.Whole && i < len(hits); i++ {
				if hits[i].Text, err = searcher.Text(hits[i].ID); err != nil {
					return nil, err
				}
			}
			all = append(all, append([]Hit{}, hits...))
		}
	}
	return all, nil
}

// Text returns the whole text of one of an index's documents.
func (m *Model) Text(ctx context.Context, id string) (string, error) {
	searcher, err := m.documents()
	if err := firstError(ctx.Err(), err); err != nil {
		return "", err
	}
	text, err := searcher.Text(id)
	return text, m.public(err)
}

func (m *Model) documents() (*search.Searcher, error) {
	searcher, err := m.searcher.Get(func() (*search.Searcher, error) { return search.New(m.vectors) })
	return searcher, m.named(err)
}

// batchSize bounds the hits that are in memory at a time.
func (q Search) batchSize() int {
	if q.Whole {
		return 8
	}
	return max(1, min(512, 1<<18/max(1, q.N)))
}
