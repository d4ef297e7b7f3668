package service

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom"
)

// ranked adds a list of words with their scores to the reply.
func (c *call) ranked(neighbors []wordloom.Neighbor, err error) error {
	for _, n := range neighbors {
		c.reply.texts = append(c.reply.texts, n.Word)
		c.reply.numbers = append(c.reply.numbers, n.Score)
	}
	c.reply.Lengths = append(c.reply.Lengths, len(neighbors))
	if len(neighbors) > 0 {
		c.tell(neighbors[0].Understood)
	}
	return err
}

// similar takes three lists for each query: Plus, Minus and Exclude. The numbers are
// the vectors of the queries that have no other term. In a batch, a query with an
// unknown word has no neighbours.
func (c *call) similar() error {
	var (
		search wordloom.Query
		how    struct {
			Batch bool `json:"batch"`
		}
		queries []wordloom.Query
	)
	if err := c.decode(&search, &how); err != nil {
		return err
	}
	vectors, dim := c.numbers, c.model().Dim()
	for lists := range slices.Chunk(c.lists(), 3) {
		q := search
		q.Plus, q.Minus, q.Exclude = lists[0], lists[1], lists[2]
		if len(q.Plus)+len(q.Minus) == 0 && len(vectors) >= dim {
			q.Vector, vectors = vectors[:dim], vectors[dim:]
		}
		queries = append(queries, q)
	}
	answers, err := c.model().SimilarBatch(c.ctx, queries)
	var unknown []string
	for _, answer := range answers {
		if e, ok := errors.AsType[*wordloom.UnknownWordError](answer.Err); ok && how.Batch {
			unknown = append(unknown, e.Word)
			answer.Err = nil
		}
		err = cmp.Or(err, c.ranked(answer.Neighbors, answer.Err))
	}
	if unknown != nil {
		c.reply.Warnings = append(c.reply.Warnings,
			fmt.Sprintf("%d of %d queries have no answer, for a word that is not in the model, such as %q", len(unknown), len(queries), unknown[0]))
	}
	return err
}

func (c *call) neighbors() error {
	var (
		query wordloom.Query
		to    wordloom.Output
	)
	if err := c.decode(&query, &to); err != nil {
		return err
	}
	return wordloom.WriteNeighbors(c.ctx, c.model(), query, to)
}

// vectors replies with the vector of each word. All parts of each must be known.
func (c *call) vectors() error {
	m := c.model()
	c.reply.numbers = make([]float32, 0, len(c.texts)*m.Dim())
	for _, word := range c.texts {
		entry, err := m.Lookup(c.ctx, word)
		if err != nil {
			return err
		}
		c.tell(entry.Understood)
		c.reply.numbers = append(c.reply.numbers, entry.Vector...)
	}
	return nil
}

// similarity compares each pair of texts.
func (c *call) similarity() error {
	var how pooling
	if err := c.decode(&how); err != nil {
		return err
	}
	m, err := c.model().WithPooling(how.Pooling)
	if err != nil {
		return err
	}
	for pair := range slices.Chunk(c.texts, 2) {
		s, err := m.Similarity(c.ctx, pair[0], pair[1])
		if err != nil {
			return err
		}
		c.tell(s.Understood)
		c.reply.numbers = append(c.reply.numbers, s.Score)
	}
	return nil
}

// odd leaves out unknown words, as gensim does.
func (c *call) odd() error {
	var known, unknown []string
	for _, word := range c.texts {
		if _, err := c.model().Lookup(c.ctx, word); errors.As(err, new(*wordloom.UnknownWordError)) {
			unknown = append(unknown, word)
		} else {
			known = append(known, word)
		}
	}
	if len(known) < 3 {
		known = c.texts // for the error
	}
	c.tell(wordloom.Understood{Unknown: unknown})
	return c.ranked(c.model().Odd(c.ctx, known...))
}

type count struct {
	N int `json:"n"`
}

func (c *call) contexts() error {
	var want count
	if err := c.decode(&want); err != nil {
		return err
	}
	return c.ranked(c.model().Contexts(c.ctx, want.N, c.texts...))
}

func (c *call) next() error {
	var want count
	if err := c.decode(&want); err != nil {
		return err
	}
	for _, start := range c.texts {
		if err := c.ranked(c.model().Next(c.ctx, start, want.N)); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) senses() error {
	senses, err := c.model().Senses(c.ctx, c.texts[0], c.texts[1])
	if len(senses) > 0 {
		c.tell(senses[0].Understood)
	}
	return c.result(senses, err)
}
