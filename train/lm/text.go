package lm

import (
	"slices"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/vocab"
)

// text is a corpus in a network's symbols.
type text struct {
	*corpus.Corpus
	symbols      []uint32 // of each of its words
	end, unknown uint32
}

// span is the positions [from, to) of a text.
type span struct{ from, to int64 }

// divide cuts a text of this length into equal spans.
func divide(length, parts int64) (spans []span) {
	for i := range parts {
		spans = append(spans, span{i * length / parts, (i + 1) * length / parts})
	}
	return spans
}

func newText(c *corpus.Corpus, words *vocab.Vocabulary) *text {
	t := &text{Corpus: c, end: uint32(words.Len()), unknown: uint32(words.Len() + 1)}
	for word := range c.Vocab.Len() {
		t.symbols = append(t.symbols, symbolOf(words, raw.String(c.Vocab.Bytes(word))))
	}
	return t
}

// symbolOf returns a word's id, or the symbol for unknown words.
func symbolOf(words *vocab.Vocabulary, word string) uint32 {
	if id, known := words.ID(word); known {
		return uint32(id)
	}
	return uint32(words.Len() + 1)
}

func (t *text) hasKnownWord() bool { return slices.Min(t.symbols) != t.unknown }

// read fills symbols from a position on. Sentence ends lie on both sides of the text.
func (t *text) read(symbols []uint32, from int64) error {
	for i := range symbols {
		symbols[i] = corpus.FileEnd
	}
	if first, end := max(0, from), min(t.Len(), from+int64(len(symbols))); first < end {
		if err := t.ReadAt(symbols[first-from:end-from], first); err != nil {
			return err
		}
	}
	for i, id := range symbols {
		switch {
		case id == corpus.Rare:
			symbols[i] = t.unknown
		case corpus.IsBreak(id):
			symbols[i] = t.end
		default:
			symbols[i] = t.symbols[id]
		}
	}
	return nil
}

// counts returns how often each symbol occurs in the text that made the vocabulary, but at least 1.
func (t *text) counts() []uint64 {
	rare := uint64(t.Stats.Dropped)
	ends := uint64(t.Len()) - t.Vocab.Total() - rare
	return append(slices.Clone(t.Vocab.Counts), max(1, ends), max(1, rare))
}
