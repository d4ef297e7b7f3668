package server

import (
	"context"
	"sync"

	"github.com/wordloom/wordloom"
)

// searcher answers a model's searches. Lone ones take turns, and whichever has
// the turn answers all that are waiting, in one pass over the vectors.
type searcher struct {
	model *wordloom.Model
	turn  chan struct{}

	mu      sync.Mutex
	waiting []*search
}

type search struct {
	ctx    context.Context
	query  wordloom.Query
	answer chan wordloom.Answer
}

func newSearcher(m *wordloom.Model) *searcher {
	return &searcher{model: m, turn: make(chan struct{}, 1)}
}

func (s *searcher) search(ctx context.Context, queries []wordloom.Query) []wordloom.Answer {
	if len(queries) != 1 {
		return together(ctx, s.model.SimilarBatch, queries)
	}
	own := &search{ctx, queries[0], make(chan wordloom.Answer, 1)}
	s.mu.Lock()
	s.waiting = append(s.waiting, own)
	s.mu.Unlock()
	select {
	case answer := <-own.answer:
		return []wordloom.Answer{answer}
	case <-ctx.Done():
		return []wordloom.Answer{{Err: ctx.Err()}}
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
		s.answerWaiting(context.WithoutCancel(ctx)) // the others must not fail if this client leaves
		return []wordloom.Answer{<-own.answer}
	}
}

func (s *searcher) answerWaiting(ctx context.Context) {
	s.mu.Lock()
	waiting := s.waiting
	s.waiting = nil
	s.mu.Unlock()
	var (
		wanted  []*search
		queries []wordloom.Query
	)
	for _, w := range waiting {
		if err := w.ctx.Err(); err != nil {
			w.answer <- wordloom.Answer{Err: err}
		} else {
			wanted, queries = append(wanted, w), append(queries, w.query)
		}
	}
	for i, answer := range together(ctx, s.model.SimilarBatch, queries) {
		wanted[i].answer <- answer
	}
}
