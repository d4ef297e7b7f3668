package wordloom

import (
	"cmp"
	"context"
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
