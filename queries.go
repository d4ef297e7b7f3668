package wordloom

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/senses"
	"github.com/wordloom/wordloom/train/lm"
)

// Entry is a word's place in the vocabulary. Rank counts from 1, and is 0 for a
// word whose vector is made of parts or n-grams. Count is 0 if it is not known.
type Entry struct {
	Key
	Rank   int       `json:"rank,omitempty"`
	Count  uint64    `json:"count,omitempty"`
	Vector []float32 `json:"-"`
	Understood
}

// Lookup finds a word as queries do, and returns it as the model spells it.
func (m *Model) Lookup(ctx context.Context, word string) (Entry, error) {
	t, err := m.vectors.Lookup(word)
	if err := firstError(ctx.Err(), err); err != nil {
		return Entry{}, m.public(err)
	}
	entry := Entry{Key: keyOf(word), Vector: t.Vector, Understood: understood(t)}
	if len(t.Parts) > 1 || len(t.Built) > 0 {
		return entry, nil
	}
	id, _ := m.vectors.ID(t.Parts[0])
	entry.Key = m.Key(t.Parts[0])
	entry.Rank = id + 1
	entry.Count, err = m.vectors.Count(t.Parts[0])
	return entry, err
}

// Odd ranks three or more words by their cosine with the mean of their unit
// vectors. The odd one out comes first.
func (m *Model) Odd(ctx context.Context, words ...string) ([]Neighbor, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return m.ranked(m.vectors.Odd(words...))
}

// Contexts returns the n strongest contexts of a word in a sparse model. For two
// words it returns those that add most to their cosine.
func (m *Model) Contexts(ctx context.Context, n int, words ...string) ([]Neighbor, error) {
	if err := firstError(ctx.Err(), notNegative("n", n)); err != nil {
		return nil, err
	}
	return m.ranked(m.vectors.Contexts(cmp.Or(n, 10), words...))
}

// Tokenize returns the tokens that the model's tokenizer makes of a text.
func (m *Model) Tokenize(ctx context.Context, text string) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return m.vectors.Tokenize(text)
}

// Sense is one meaning of a word.
type Sense struct {
	// Number counts from 1, the strongest first.
	Number int `json:"sense"`
	// Share is its part in the word's vector, and Words are typical of it.
	Share float32  `json:"share"`
	Words []string `json:"words"`
	// Evidence is its share of what the sentence says. Chosen marks the greatest.
	Evidence *float32 `json:"evidence,omitempty"`
	Chosen   bool     `json:"chosen,omitempty"`
	Understood
}

// Senses separates the meanings of a word. With a sentence, it marks the one that the
// sentence uses. A sentence without the word, or a form of it such as its plural, is an error.
func (m *Model) Senses(ctx context.Context, word, sentence string) ([]Sense, error) {
	finder, err := m.finder.Get(func() (*senses.Finder, error) { return senses.New(m.vectors) })
	if err := firstError(ctx.Err(), m.named(err)); err != nil {
		return nil, err
	}
	w, err := finder.Of(word)
	if err != nil {
		return nil, m.public(err)
	}
	list := make([]Sense, len(w.Senses))
	for k, s := range w.Senses {
		list[k] = Sense{Number: k + 1, Share: s.Share, Words: s.Words, Understood: understood(w.Term)}
	}
	if sentence == "" {
		return list, nil
	}
	chosen, evidence, err := w.Pick(sentence)
	if err != nil {
		return nil, err
	}
	for k := range list {
		list[k].Evidence = &evidence[k]
	}
	list[chosen].Chosen = true
	return list, nil
}

// Perplexity is how well a language model predicted a text.
type Perplexity = lm.Perplexity

// Perplexity measures how well an nnlm, rnnlm or hlbl model predicts a source.
// Sentence ends count as tokens. Unknown words are counted, but not scored.
func (m *Model) Perplexity(ctx context.Context, s Source, o Options) (Perplexity, error) {
	if err := allowOnly(o, "on perplexity", slices.Concat(fileOptions, resourceOptions, []string{"layout"})...); err != nil {
		return Perplexity{}, err
	}
	r, err := newReading(ctx, s, o)
	if err != nil {
		return Perplexity{}, err
	}
	predictor, err := lm.NewPredictor(m.vectors, o.Threads)
	if err != nil {
		return Perplexity{}, m.named(err)
	}
	c, err := r.loadWhole(ctx, s, predictor.Tokenizer)
	if err != nil {
		return Perplexity{}, err
	}
	defer c.Close()
	result, err := predictor.Perplexity(ctx, c)
	if err != nil && len(s.paths) > 0 {
		err = fmt.Errorf("%s: %w", s.paths[0], err)
	}
	return result, err
}

// Next returns the n likeliest words after the start of a sentence, with their
// probabilities as scores. "</s>" is the sentence's end, and "<unknown>" any word
// that is not in the model.
func (m *Model) Next(ctx context.Context, start string, n int) ([]Neighbor, error) {
	predictor, err := m.predictor.Get(func() (*lm.Predictor, error) { return lm.NewPredictor(m.vectors, 0) })
	if err := firstError(ctx.Err(), m.named(err), notNegative("n", n)); err != nil {
		return nil, err
	}
	return m.neighborsOf(predictor.Next(start, cmp.Or(n, 10))), nil
}
