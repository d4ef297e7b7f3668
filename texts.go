package wordloom

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/option"
)

// The ways to pool the vectors of a text's words. By default a text's are
// weighted, and a lone word has its own vector.
const (
	weightedPooling = "weighted"
	meanPooling     = "mean"
)

func checkPooling(pooling string) error {
	if pooling == "" {
		return nil
	}
	return option.OneOf("pooling", pooling, weightedPooling, meanPooling)
}

// WithPooling returns the same model, with another way to make the vectors of texts:
// "mean" for the plain mean of their known words, or "weighted" to treat even a
// lone word as a text. Closing either model closes both.
func (m *Model) WithPooling(pooling string) (*Model, error) {
	if pooling == m.pooling {
		return m, nil
	}
	pooled := newModel(m.vectors, m.Name, m.format)
	pooled.inputs, pooled.summary, pooled.pooling = m.inputs, m.summary, pooling
	pooled.fastText = m.fastText
	return pooled, checkPooling(pooling)
}

// Vector is the vector of a word or a text.
type Vector struct {
	Key
	Vector []float32 `json:"vector"`
	Understood
}

// Vector returns the vector of a word or a text. A word that is not in the model as
// it is typed goes through the model's tokenizer, so "King" finds "king". A text's
// vector is weighted and centred, and has unit length; see [embedding.Model.Encode].
func (m *Model) Vector(ctx context.Context, text string) (Vector, error) {
	terms, err := m.terms(ctx, text)
	if err != nil {
		return Vector{Key: keyOf(text)}, err
	}
	return Vector{m.Key(text), terms[0].Vector, understood(terms...)}, nil
}

// Similarity is the cosine of two words or texts.
type Similarity struct {
	A     string  `json:"a"`
	B     string  `json:"b"`
	Score float32 `json:"score"`
	Spread
	Understood
}

// Similarity compares two words by their own vectors. If either is a longer text,
// it compares both as texts.
func (m *Model) Similarity(ctx context.Context, a, b string) (Similarity, error) {
	terms, err := m.terms(ctx, a, b)
	if err != nil {
		return Similarity{}, err
	}
	score := float32(embedding.Cosine(terms[0].Vector, terms[1].Vector))
	return m.spreadSimilarity(ctx, Similarity{A: a, B: b, Score: score, Understood: understood(terms...)})
}

// terms returns vectors that can be compared: all of words, or else all of texts and documents.
func (m *Model) terms(ctx context.Context, texts ...string) ([]embedding.Term, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	terms := make([]embedding.Term, len(texts))
	areWords := m.pooling == "" && !m.vectors.IsStatic() && !m.vectors.HasDocuments()
	for i := 0; areWords && i < len(texts); i++ {
		terms[i], areWords = m.asWord(texts[i])
	}
	if areWords {
		return terms, nil
	}
	for i, text := range texts {
		var err error
		if m.vectors.HasDocuments() && m.Has(text) {
			terms[i], err = m.vectors.Lookup(text)
		} else {
			terms[i], err = m.pool(record{Text: text})
		}
		if _, unknown := errors.AsType[*embedding.UnknownWordError](err); unknown && m.vectors.HasDocuments() {
			return nil, &UnknownWordError{Word: text} // it may have been meant as a text
		}
		if err != nil {
			return nil, m.public(err)
		}
	}
	return terms, nil
}

// asWord looks a text up if it is one word, even one that the tokenizer splits, as "e-mail" or "사과를".
func (m *Model) asWord(text string) (embedding.Term, bool) {
	const mostParts, longestPhrase = 3, 256
	if len(text) > longestPhrase && !m.Has(text) {
		return embedding.Term{}, false
	}
	t, err := m.vectors.Lookup(text)
	hasSpace := strings.ContainsFunc(strings.TrimSpace(text), unicode.IsSpace)
	return t, err == nil && (len(t.Parts) == 1 || len(t.Parts) <= mostParts && !hasSpace)
}

// pool returns the vector of a document.
func (m *Model) pool(r record) (embedding.Term, error) {
	words := m.vectors
	switch {
	case m.pooling == meanPooling && r.tokens != nil:
		return words.EmbedTokens(r.tokens)
	case m.pooling == meanPooling:
		return words.Embed(r.Text)
	case r.tokens != nil:
		return words.EncodeTokens(r.tokens)
	}
	return words.Encode(r.Text)
}
