package embedding

import (
	"fmt"
	"math"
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
	// Parts are the model's words that stand for it. Its vector is their mean.
	Parts []string
	// Unknown lists the tokens of a text that were left out.
	Unknown []string
	Vector  []float32

	ids []int
}

// Vector returns the vector of a word. A word that is not in the model as it is
// typed goes through the model's tokenizer, so "King" finds "king"; if that
// splits it, the vector is the mean of the parts, which must all be known.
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
	t, err := m.text(word)
	if err == nil && len(t.Unknown) > 0 {
		return Term{Text: word}, &UnknownWordError{t.Unknown[0]}
	}
	return t, err
}

func (m *Model) text(text string) (Term, error) {
	t := m.split(text)
	if len(t.ids) == 0 {
		return t, &UnknownWordError{text}
	}
	if err := m.verifyRows(t.ids); err != nil {
		return Term{}, err
	}
	if len(t.ids) == 1 {
		t.Vector = slices.Clone(m.data.Row(t.ids[0]))
		return t, nil
	}
	sum := make([]float64, m.Dim())
	for _, id := range t.ids {
		for k, x := range m.data.Row(id) {
			sum[k] += float64(x)
		}
	}
	t.Vector = make([]float32, m.Dim())
	for k := range sum {
		t.Vector[k] = float32(sum[k] / float64(len(t.ids)))
	}
	return t, nil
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
	if t := m.split(text); len(t.ids) == 1 && len(t.Unknown) == 0 {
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
	addAll := func(tokens []string) {
		for _, token := range tokens {
			if !add(token) {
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
			if !add(chunk) {
				addAll(tokenizer.Tokens(chunk))
			}
		}
	default:
		addAll(tokenizer.Tokens(text))
	}
	return t
}

// dot keeps four sums, so that the additions overlap.
func dot(a, b []float32) float64 {
	var s0, s1, s2, s3 float64
	for b = b[:len(a)]; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1 = s0+float64(a[0])*float64(b[0]), s1+float64(a[1])*float64(b[1])
		s2, s3 = s2+float64(a[2])*float64(b[2]), s3+float64(a[3])*float64(b[3])
	}
	for k, x := range a {
		s0 += float64(x) * float64(b[k])
	}
	return s0 + s1 + s2 + s3
}

func norm(v []float32) float64 { return math.Sqrt(dot(v, v)) }

// addUnit adds sign·v/|v| to sum. A zero vector adds nothing.
func addUnit(sum, v []float32, sign float64) []float32 {
	if length := norm(v); length > 0 {
		scale := sign / length
		for k, x := range v {
			sum[k] += float32(float64(x) * scale)
		}
	}
	return sum
}

// Cosine returns the cosine of two vectors of one length, or 0 if either is zero.
func Cosine(a, b []float32) float64 {
	lengths := norm(a) * norm(b)
	if lengths == 0 {
		return 0
	}
	return max(-1, min(1, dot(a, b)/lengths))
}

// Normalize scales v to unit length, unless it is zero.
func Normalize(v []float32) {
	if length := norm(v); length > 0 {
		for k, x := range v {
			v[k] = float32(float64(x) / length)
		}
	}
}
