package wordloom

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
)

// Key is a word in a result. A word can be any bytes, which JSON and screens cannot hold.
type Key struct {
	Word string `json:"word"`
	// Bytes repeats a word that is not UTF-8.
	Bytes []byte `json:"word_base64,omitempty"`
	// Label is what to show instead: the model's label for the word, or else the
	// spelling of one that cannot be shown as it is.
	Label string `json:"label,omitempty"`
	// Columns holds all that the model's labels say of the word.
	Columns map[string]string `json:"columns,omitempty"`
}

// keyOf returns a word as results show it, apart from any model's labels.
func keyOf(word string) Key {
	k := Key{Word: word}
	if label := display.Printable(word); label != word {
		k.Label = label
		if !utf8.ValidString(word) {
			k.Bytes = []byte(word)
		}
	}
	return k
}

func (m *Model) keysOf(words []string) []Key {
	keys := make([]Key, len(words))
	for i, word := range words {
		keys[i] = m.Key(word)
	}
	return keys
}

// Neighbor is a word with its score, and how the query was understood.
type Neighbor struct {
	Key
	Score float32 `json:"score"`
	Spread
	Understood
}

func (m *Model) neighborsOf(a embedding.Answer) []Neighbor {
	how := understood(a.Terms...)
	how.Approximate = a.Approximate
	neighbors := make([]Neighbor, len(a.Neighbors))
	for i, n := range a.Neighbors {
		neighbors[i] = Neighbor{Key: m.Key(n.Word), Score: n.Score, Understood: how}
	}
	return neighbors
}

// ranked presents the answer of one of the embedding's queries.
func (m *Model) ranked(a embedding.Answer, err error) ([]Neighbor, error) {
	if err != nil {
		return nil, m.public(err)
	}
	return m.neighborsOf(a), nil
}

// Understood tells of the terms of a query that were not simply words of the model,
// and of a search that was not exact.
type Understood struct {
	// Parts maps each term that is a mean to its parts.
	Parts map[string][]string `json:"parts,omitempty"`
	// Built lists the words whose vectors were built from their n-grams.
	Built []string `json:"from_ngrams,omitempty"`
	// Unknown lists the words of a text that have no vector.
	Unknown []string `json:"unknown,omitempty"`
	// Weighted says that the terms were pooled as texts, in which such words count
	// by their spelling. A plain mean leaves them out.
	Weighted bool `json:"weighted,omitempty"`
	// Truncated says that a text is longer than a model2vec model reads.
	Truncated bool `json:"truncated,omitempty"`
	// Lost maps each term to the characters that the tokenizer dropped, as ++ from C++.
	Lost map[string]string `json:"lost,omitempty"`
	// Approximate is set if the search may have missed nearer words. Scores are exact all the same.
	Approximate bool `json:"approximate,omitempty"`
	// Popular says that no item of a history was known, so the most popular stand in.
	Popular bool `json:"popular,omitempty"`
}

func understood(terms ...embedding.Term) (u Understood) {
	for _, t := range terms {
		u.Weighted = u.Weighted || t.Weighted
		u.Truncated = u.Truncated || t.Truncated
		u.Built = append(u.Built, t.Built...)
		u.Unknown = append(u.Unknown, t.Unknown...)
		if len(t.Parts) > 1 {
			u.Parts = with(u.Parts, t.Text, t.Parts)
		}
		if t.Lost != "" {
			u.Lost = with(u.Lost, t.Text, t.Lost)
		}
	}
	return u
}

// with adds to a map that may be nil.
func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

const truncatedNote = "longer than the model reads, so only the start counts; `pooling=mean` reads all"

// Notes says all that in words.
func (u Understood) Notes() (notes []string) {
	mean, unknown := "mean", "left out"
	if u.Weighted {
		mean, unknown = "weighted mean", "matched only by spelling"
	}
	for _, term := range slices.Sorted(maps.Keys(u.Lost)) {
		notes = append(notes, fmt.Sprintf("%.60q was read without %.20q, which the model's tokenizer drops", term, u.Lost[term]))
	}
	for _, term := range slices.Sorted(maps.Keys(u.Parts)) {
		notes = append(notes, fmt.Sprintf("%.60q is the %s of %s", term, mean, abridge(u.Parts[term])))
	}
	if u.Truncated {
		notes = append(notes, "a text is "+truncatedNote)
	}
	if len(u.Built) > 0 {
		notes = append(notes, "built from n-grams, as not in the vocabulary: "+abridge(u.Built))
	}
	if len(u.Unknown) > 0 {
		notes = append(notes, unknown+", as not in the model: "+abridge(u.Unknown))
	}
	if u.Approximate {
		notes = append(notes, approximateNote)
	}
	if u.Popular {
		notes = append(notes, "a history with no known item gets the most popular")
	}
	return notes
}

// Key returns a word as results show it, with any labels that the model has for it.
func (m *Model) Key(word string) Key {
	k := keyOf(word)
	for column, cell := range m.vectors.LabelsOf(word) {
		if cell == "" {
			continue
		}
		k.Columns = with(k.Columns, m.vectors.LabelColumns()[column], cell)
		if column == 0 {
			k.Label = display.Printable(cell)
		}
	}
	return k
}

// label returns a word's label as it is stored, or "".
func (m *Model) label(word string) string {
	if cells := m.vectors.LabelsOf(word); cells != nil {
		return cells[0]
	}
	return ""
}

func (m *Model) hasLabels() bool { return m.vectors.LabelColumns() != nil }

func wordsOf(neighbors []Neighbor) []string {
	words := make([]string, len(neighbors))
	for i, n := range neighbors {
		words[i] = n.Word
	}
	return words
}

const approximateNote = "the search is approximate, and may miss a few neighbours; `exact` finds all"
