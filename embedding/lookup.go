package embedding

import (
	"fmt"

	"github.com/wordloom/wordloom/internal/raw"
)

// UnknownWordError is returned for a word that the model has no vector for.
// [Model.Suggest] finds what may have been meant.
type UnknownWordError struct{ Word string }

func (e *UnknownWordError) Error() string { return fmt.Sprintf("%q is not in the model", e.Word) }

// Term says how a word or text was understood.
type Term struct {
	// Text is what was asked for.
	Text string
	// Parts are the words that stand for it. Its vector is their mean.
	Parts []string
	// Built lists the parts that are not in the vocabulary, and whose vectors
	// were built from their n-grams.
	Built []string
	// Unknown lists the tokens of a text that were left out.
	Unknown []string
	// Lost holds the characters that the tokenizer dropped, as "++" of "C++". Case,
	// spaces and the ordinary punctuation of a sentence do not count.
	Lost   string
	Vector []float32
	// Weighted says that the vector is that of [Model.Encode], and not the mean.
	Weighted bool
	// Truncated says that the text is longer than a [Static] model reads.
	Truncated bool

	ids []int // of the parts that are in the vocabulary
}

// Vector returns the vector of a word. A word that is not in the model as it is
// typed goes through the model's tokenizer, so "King" finds "king"; if that
// splits it, the vector is the mean of the parts, which must all be known. A model
// with [Subwords] also knows every word that has a trained n-gram. A fastText
// file has no tokenizer, and builds "King" from its n-grams as fastText does.
func (m *Model) Vector(word string) ([]float32, error) {
	t, err := m.Lookup(word)
	return t.Vector, err
}

// Lookup is [Model.Vector] with an account of the word's parts.
func (m *Model) Lookup(word string) (t Term, err error) {
	err = m.use(func() error {
		t, err = m.word(word)
		return err
	})
	return t, err
}

// Embed is [Model.Lookup] for a whole text: the plain mean. It leaves out unknown
// tokens, and fails only if none is known. [Model.Encode] compares texts better.
func (m *Model) Embed(text string) (Term, error) {
	return m.embed(func(e *encoder) Term { return e.split(text) })
}

// EmbedTokens is [Model.Embed] for a text that is already cut into tokens.
func (m *Model) EmbedTokens(tokens []string) (Term, error) {
	return m.embed(func(e *encoder) Term { return e.splitTokens(tokens) })
}

func (m *Model) embed(split func(*encoder) Term) (t Term, err error) {
	err = m.useWords(func(words *Model) error {
		t = split(&words.encoder)
		if len(t.Parts) == 0 {
			return &UnknownWordError{t.Text}
		}
		t, err = words.withVector(t)
		return err
	})
	return t, err
}

// Tokenize returns the tokens that the model's tokenizer makes of a text.
func (m *Model) Tokenize(text string) (tokens []string, err error) {
	err = m.useWords(func(words *Model) error {
		if !words.IsStatic() {
			tokens = words.encoder.tokenizer.Tokens(text)
			return nil
		}
		var t Term
		words.encoder.addPieces(&t, text)
		tokens = t.Parts
		return nil
	})
	return tokens, err
}

// Count returns how often a word occurred in training, or 0 if that is not known.
func (m *Model) Count(word string) (count uint64, err error) {
	err = m.use(func() error {
		id, ok := m.encoder.id(word)
		if !ok {
			return &UnknownWordError{word}
		}
		counts := m.keys.Counts[id:][:1]
		count = counts[0]
		return m.file.verify(raw.Bytes(counts))
	})
	return count, err
}

// Suggest returns at most n of the model's words that are spelled nearly as word is,
// or whose labels hold it. The spelling of items' ids means nothing.
func (m *Model) Suggest(word string, n int) (words []string, err error) {
	err = m.use(func() error {
		for _, id := range m.data.Labels.containing(word, n) {
			words = append(words, m.keys.Word(id))
		}
		if words == nil && !m.encoder.items {
			words = m.keys.NearSpellings(word, n)
		}
		return nil
	})
	return words, err
}

// word is [Model.Lookup] for a caller that is already using the model.
func (m *Model) word(word string) (Term, error) {
	t, err := m.encoder.splitWord(word)
	if err != nil {
		return t, err
	}
	return m.withVector(t)
}

func (m *Model) withVector(t Term) (_ Term, err error) {
	if m.Sparse() { // any row depends on the places of all others
		if _, err := m.index(); err != nil {
			return t, err
		}
	}
	t.Vector, err = m.encoder.mean(t)
	return t, err
}
