package explore

import (
	"context"

	"github.com/wordloom/wordloom/embedding"
)

// searcher answers a model's searches. Those that arrive while it is busy are
// then answered together, in one pass over the vectors.
type searcher struct {
	model   *embedding.Model
	waiting chan *search
}

// method is the part of an [embedding.Search] that a batch must share.
type method struct {
	n, top  int
	scoring embedding.Method
}

type search struct {
	ctx    context.Context
	query  embedding.Query
	method method
	answer chan embedding.Answer
}

func newSearcher(ctx context.Context, m *embedding.Model) *searcher {
	s := &searcher{m, make(chan *search, 256)}
	go func() {
		for {
			select {
			case first := <-s.waiting:
				s.answerWaiting(first)
			case <-ctx.Done():
				return
			}
		}
	}()
	return s
}

func (s *searcher) answerWaiting(first *search) {
	batches := map[method][]*search{first.method: {first}}
	for range len(s.waiting) {
		if next := <-s.waiting; next.ctx.Err() == nil {
			batches[next.method] = append(batches[next.method], next)
		}
	}
	for how, batch := range batches {
		queries := make([]embedding.Query, len(batch))
		for i, b := range batch {
			queries[i] = b.query
		}
		answers, err := s.model.SimilarBatch(context.Background(), queries, embedding.Search{N: how.n, Top: how.top, Method: how.scoring})
		for i, b := range batch {
			if err != nil {
				b.answer <- embedding.Answer{Err: err}
			} else {
				b.answer <- answers[i]
			}
		}
	}
}

func (s *searcher) search(ctx context.Context, q embedding.Query, how method) (embedding.Answer, error) {
	b := &search{ctx, q, how, make(chan embedding.Answer, 1)}
	for queue := s.waiting; ; queue = nil {
		select {
		case queue <- b:
		case answer := <-b.answer:
			return answer, answer.Err
		case <-ctx.Done():
			return embedding.Answer{}, ctx.Err()
		}
	}
}
