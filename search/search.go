package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// A document scores (words + meaningWeight·cosine + sentenceWeight·coverage) / fullScore.
const (
	meaningWeight  = 0.7
	sentenceWeight = 0.5
	fullScore      = 1.5 + meaningWeight + sentenceWeight

	// Candidates are so many of the best by words, and as many by meaning.
	candidates = 100
	// The query's vector moves toward so many of the best documents, by feedbackWeight (Rocchio 1971).
	feedbackDocuments, feedbackWeight = 3, 1.5
	// Only so many of the best documents are read for their best sentence's coverage.
	reread = 20
)

// Hit is a document that was found, with the part of it that matches best.
type Hit struct {
	ID string `json:"id" parquet:"id"`
	// Score is from 0 to 1.
	Score float32 `json:"score" parquet:"score"`
	Text  string  `json:"text" parquet:"text"`
}

// Searcher searches an index. It is safe for concurrent use, until the model is closed.
type Searcher struct {
	model *embedding.Model
	*content
	analyzers sync.Pool
}

// New verifies an index, and readies it for searches.
func New(m *embedding.Model) (*Searcher, error) {
	if !m.HasDocuments() {
		return nil, errNoIndex
	}
	s := &Searcher{model: m}
	s.analyzers.New = func() any { return &analyzer{number: s.postings.terms.ID} }
	return s, m.ViewIndex(func(d *embedding.Data, _ *index.Index) (err error) {
		s.content, err = contentOf(d)
		return err
	})
}

// Text returns a document's whole text.
func (s *Searcher) Text(id string) (text string, err error) {
	err = s.model.View(func(d *embedding.Data) error {
		doc, ok := d.Vocab.ID(id)
		if !ok {
			return &embedding.UnknownWordError{Word: id}
		}
		text = strings.Clone(s.texts.text(doc))
		return nil
	})
	return text, err
}

// Search returns at most n documents for each text, the best first. A text gets the
// same hits alone or in any batch, and none if neither the documents nor the word model
// have any of its words. Unless exact is set, a large index looks for meaning approximately.
func (s *Searcher) Search(ctx context.Context, texts []string, n int, exact bool) ([][]Hit, error) {
	hits := make([][]Hit, len(texts))
	return hits, s.model.ViewIndex(func(d *embedding.Data, x *index.Index) error {
		depth := min(max(n, candidates), d.Vocab.Len())
		queries := make([]query, len(texts))
		err := parallel.Try(0, len(texts), func(_, i int) error {
			queries[i] = query{Searcher: s, rows: x.Store(), row: make([]float32, d.Dim)}
			return cmp.Or(queries[i].matchWords(texts[i], depth), ctx.Err())
		})
		if err != nil {
			return err
		}
		if err := matchMeanings(ctx, x, queries, index.Options{N: depth, Approximate: !exact}); err != nil {
			return err
		}
		return parallel.Try(0, len(texts), func(_, i int) error {
			for _, c := range queries[i].rank(n) {
				hits[i] = append(hits[i], Hit{d.Vocab.Word(c.doc), min(1, c.score/fullScore), snippet(s.texts.text(c.doc), c.sentence)})
			}
			return ctx.Err()
		})
	})
}

// query is one search under way.
type query struct {
	*Searcher
	rows *index.Store
	row  []float32 // scratch space

	terms []queryTerm
	// allWeights is the sum of the terms' weights, and wordsUnit the BM25 that counts as 1.
	allWeights, wordsUnit float32
	vector                []float32 // or nil, if nothing of the query is known
	candidates            []candidate
}

type candidate struct {
	doc          int
	words, score float32
	sentence     int // where the best one starts
}

// matchWords finds the best documents by BM25, and the vector to search by.
func (q *query) matchWords(text string, depth int) error {
	q.terms = q.postings.weigh(text)
	t, err := q.model.Encode(text)
	if _, unknown := errors.AsType[*embedding.UnknownWordError](err); unknown && len(q.terms) == 0 {
		return nil
	} else if err != nil && !unknown {
		return err
	}
	q.vector = t.Vector
	best := q.postings.best(q.terms, depth)
	if len(best) == 0 {
		return nil
	}
	// The unit lies between the best score and a typical one for so many terms. So the
	// best document does not get full marks for matching a few words of a long query.
	const typicalImpact = 0.3
	for _, t := range q.terms {
		q.allWeights += t.weight
	}
	q.wordsUnit = float32(math.Sqrt(float64(best[0].Score * typicalImpact * q.allWeights)))
	for _, item := range best {
		q.candidates = append(q.candidates, candidate{doc: item.ID, words: item.Score / q.wordsUnit})
	}
	q.score()
	top := q.candidates[:min(len(q.candidates), feedbackDocuments)]
	for _, c := range top {
		q.rows.Read(q.row, c.doc)
		simd.Mix(q.vector, q.row, 1, feedbackWeight/float32(len(top)))
	}
	embedding.Normalize(q.vector)
	return nil
}

// matchMeanings adds to each query's candidates the documents that are nearest to its vector.
func matchMeanings(ctx context.Context, x *index.Index, queries []query, o index.Options) error {
	var (
		asking  []*query
		vectors []index.Query
	)
	for i, q := range queries {
		if simd.Largest(q.vector) > 0 {
			asking = append(asking, &queries[i])
			vectors = append(vectors, index.Query{Vector: q.vector})
		}
	}
	nearest, err := x.Search(ctx, vectors, o)
	parallel.For(0, len(nearest), func(_, i int) {
		q, found := asking[i], map[int]bool{}
		for _, c := range q.candidates {
			found[c.doc] = true
		}
		for _, hit := range nearest[i] {
			if !found[hit.ID] {
				q.candidates = append(q.candidates, candidate{doc: hit.ID, words: bm25(q.terms, hit.ID) / cmp.Or(q.wordsUnit, 1)})
			}
		}
	})
	return err
}

// score scores the candidates by words and meaning, and sorts them.
func (q *query) score() {
	for i, c := range q.candidates {
		q.rows.Read(q.row, c.doc)
		q.candidates[i].score = c.words + meaningWeight*max(0, float32(embedding.Cosine(q.vector, q.row)))
	}
	sortCandidates(q.candidates)
}

func sortCandidates(all []candidate) {
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.doc, b.doc)) })
}

// rank returns the n best candidates that score above 0, each with its best sentence.
func (q *query) rank(n int) []candidate {
	q.score()
	best := slices.DeleteFunc(q.candidates, func(c candidate) bool { return c.score <= 0 })
	best = best[:min(len(best), max(n, reread))]
	a := q.analyzers.Get().(*analyzer)
	defer q.analyzers.Put(a)
	for i := range best {
		var coverage float32
		best[i].sentence, coverage = q.bestSentence(a, best[i].doc)
		if i < reread {
			best[i].score += sentenceWeight * coverage
		}
	}
	sortCandidates(best)
	return best[:min(len(best), n)]
}

// bestSentence returns the first sentence that has the greatest share of the weight of the query's terms.
func (q *query) bestSentence(a *analyzer, doc int) (start int, coverage float32) {
	text := q.texts.text(doc)
	if len(text) > longDocument && len(q.sentences.places) > 0 {
		return q.sentences.best(q.terms, q.allWeights, q.texts.start(doc), q.texts.ends[doc])
	}
	var ids []uint32
	for from, to := range sentences(text) {
		ids = a.appendTerms(ids[:0], text[from:to])
		var covered float32
		for _, t := range q.terms {
			if slices.Contains(ids, t.id) {
				covered += t.weight / q.allWeights
			}
		}
		if covered > coverage {
			start, coverage = from, covered
		}
	}
	return start, coverage
}
