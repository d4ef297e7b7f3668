package explore

import (
	"context"

	"github.com/wordloom/wordloom"
)

// searcher answers a model's searches. Those that arrive while it is busy are
// then answered together, in one pass over the vectors.
type searcher struct {
	model   *wordloom.Model
	waiting chan *search
}

type search struct {
	ctx    context.Context
	query  wordloom.Query
	answer chan wordloom.Answer
}

func newSearcher(ctx context.Context, m *wordloom.Model) *searcher {
	s := &searcher{m, make(chan *search, 256)}
	go func() {
		for {
			select {
			case first := <-s.waiting:
				s.answerWaiting(ctx, first)
			case <-ctx.Done():
				return
			}
		}
	}()
	return s
}

func (s *searcher) answerWaiting(ctx context.Context, first *search) {
	batch := []*search{first}
	for range len(s.waiting) {
		if next := <-s.waiting; next.ctx.Err() == nil {
			batch = append(batch, next)
		}
	}
	s.answer(ctx, batch)
}

func (s *searcher) answer(ctx context.Context, batch []*search) {
	queries := make([]wordloom.Query, len(batch))
	for i, b := range batch {
		queries[i] = b.query
	}
	answers, err := s.model.SimilarBatch(ctx, queries)
	for i, b := range batch {
		switch {
		case err == nil:
			b.answer <- answers[i]
		case len(batch) == 1:
			b.answer <- wordloom.Answer{Err: err}
		default: // one client's bad option must not fail the others
			s.answer(ctx, batch[i:i+1])
		}
	}
}

func (s *searcher) search(ctx context.Context, q wordloom.Query) ([]wordloom.Neighbor, error) {
	b := &search{ctx, q, make(chan wordloom.Answer, 1)}
	for queue := s.waiting; ; queue = nil { // once it is queued, only wait
		select {
		case queue <- b:
		case answer := <-b.answer:
			return answer.Neighbors, answer.Err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
