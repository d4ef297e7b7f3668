package embedding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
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

	ids []int
}

// Vector returns the vector of a word. A word that is not in the model as it is
// typed goes through the model's tokenizer, so "King" finds "king"; if that
// splits it, the vector is the mean of the parts, which must all be known. A model
// with [Subwords] also knows every word that has a trained n-gram.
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

// Embed is [Model.Lookup] for a whole text. It leaves out unknown tokens, and
// fails only if none is known.
func (m *Model) Embed(text string) (t Term, err error) {
	err = m.use(func() error {
		t, err = m.text(text)
		return err
	})
	return t, err
}

// Tokenize returns the tokens that the model's tokenizer makes of a text.
func (m *Model) Tokenize(text string) (tokens []string, err error) {
	err = m.use(func() error {
		tokens = m.data.Tokenizer.Tokens(text)
		return nil
	})
	return tokens, err
}

// Count returns how often a word occurred in training, or 0 if that is not known.
func (m *Model) Count(word string) (count uint64, err error) {
	err = m.use(func() error {
		id, ok := m.id(word)
		if !ok {
			return &UnknownWordError{word}
		}
		counts := m.data.Vocab.Counts[id:][:1]
		count = counts[0]
		return m.file.verify(raw.Bytes(counts))
	})
	return count, err
}

// Suggest returns at most n of the model's words that are spelled nearly as word is.
func (m *Model) Suggest(word string, n int) (words []string, err error) {
	err = m.use(func() error {
		words = m.data.Vocab.NearSpellings(word, n)
		return nil
	})
	return words, err
}

func (m *Model) word(word string) (Term, error) {
	t, err := m.whole(word)
	if err == nil {
		t.Vector, err = m.mean(t, nil)
	}
	return t, err
}

// whole is split for a word, all of whose parts must be known.
func (m *Model) whole(word string) (Term, error) {
	switch t := m.split(word); {
	case len(t.Parts) == 0:
		return t, &UnknownWordError{word}
	case len(t.Unknown) > 0:
		return Term{Text: word}, &UnknownWordError{t.Unknown[0]}
	default:
		return t, nil
	}
}

func (m *Model) text(text string) (t Term, err error) {
	if t = m.split(text); len(t.Parts) == 0 {
		return t, &UnknownWordError{text}
	}
	t.Vector, err = m.mean(t, nil)
	return t, err
}

// mean returns the vector of a term, or only its numbers in the columns of a support.
func (m *Model) mean(t Term, in support) ([]float32, error) {
	if err := m.verifyRows(t.ids); err != nil {
		return nil, err
	}
	if len(t.ids) == 1 && len(t.Parts) == 1 {
		return slices.Clone(in.row(&m.data, t.ids[0])), nil
	}
	sum, mean := make([]float64, in.dim(&m.data)), make([]float32, in.dim(&m.data))
	add := func(v []float32) {
		for k, x := range v[:len(sum)] {
			sum[k] += float64(x)
		}
	}
	for _, id := range t.ids {
		add(in.row(&m.data, id))
	}
	for _, word := range t.Built {
		if _, err := m.data.Subwords.mean(mean, word, m.file); err != nil {
			return nil, err
		}
		add(mean)
	}
	for k := range sum {
		mean[k] = float32(sum[k] / float64(len(t.Parts)))
	}
	return mean, nil
}

// verifyRows checks what reading these rows depends on. For a sparse model that is all of it.
func (m *Model) verifyRows(ids []int) error {
	if m.Sparse() {
		return m.prepare()
	}
	for _, id := range ids {
		if err := m.file.verify(raw.Bytes(m.data.Row(id))); err != nil {
			return err
		}
	}
	return nil
}

// id returns the one word that stands for all of a text, if there is one.
func (m *Model) id(text string) (int, bool) {
	if t := m.split(text); len(t.ids) == 1 && len(t.Built)+len(t.Unknown) == 0 {
		return t.ids[0], true
	}
	return 0, false
}

// split finds the words that stand for a text.
func (m *Model) split(text string) Term {
	t := Term{Text: text}
	add := func(word string) bool {
		id, ok := m.data.Vocab.ID(word)
		if ok {
			t.Parts, t.ids = append(t.Parts, word), append(t.ids, id)
		}
		return ok
	}
	build := func(word string) bool {
		ok := m.data.Subwords.knows(word)
		if ok {
			t.Parts, t.Built = append(t.Parts, word), append(t.Built, word)
		}
		return ok
	}
	addAll := func(tokens []string) {
		for _, token := range tokens {
			if !add(token) && !build(token) {
				t.Unknown = append(t.Unknown, token)
			}
		}
	}
	tokenizer := &m.data.Tokenizer
	switch {
	case add(text):
	case tokenizer.IsAuto():
		// Another tool's words: take each as typed if it is there, or else
		// normalised. Those tools write a phrase with underscores.
		chunks := slices.Collect(tokenize.Chunks(text))
		if phrase := strings.Join(chunks, "_"); add(phrase) || add(strings.ToLower(phrase)) {
			break
		}
		for _, chunk := range chunks {
			if add(chunk) {
				continue
			}
			// fastText builds from the chunk as it is typed.
			if build(chunk) {
				continue
			}
			addAll(tokenizer.Tokens(chunk))
			t.Lost += lostCharacters(tokenizer, chunk)
		}
	default:
		addAll(tokenizer.Tokens(text))
		t.Lost = lostCharacters(tokenizer, text)
	}
	return t
}
