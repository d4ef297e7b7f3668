package word2vec

import (
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train/internal/join"
)

// endings returns for each word the mean of the centred unit input rows of all words
// with its ending, or zeros if it has none. That is mostly grammar, such as tense or number.
func (t *trainer) endings() *simd.Matrix {
	groups := map[string][]uint32{}
	for word := range t.words {
		if ending := endingOf(raw.String(t.corpus.Vocab.Bytes(int(word)))); ending != "" {
			groups[ending] = append(groups[ending], word)
		}
	}
	means, centre := simd.NewMatrix(int(t.words), t.Dim), join.Mean(t.table(0))
	lists := slices.Collect(maps.Values(groups))
	parallel.For(t.Threads, len(lists), func(_, group int) {
		words := lists[group]
		mean, unit := means.Row(words[0]), make([]float32, t.Dim)
		for _, word := range words {
			copy(unit, t.input(word))
			simd.Mix(unit, centre, 1, -1)
			simd.Normalize(unit)
			simd.Mix(mean, unit, 1, 1/float32(len(words)))
		}
		for _, word := range words[1:] {
			copy(means.Row(word), mean)
		}
	})
	return means
}

// endingOf returns a word's last two letters. It is empty in a script whose characters
// are whole syllables, where two of them are the word itself rather than its form.
func endingOf(word string) string {
	last, size := utf8.DecodeLastRuneInString(word)
	if unicode.In(last, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return ""
	}
	_, before := utf8.DecodeLastRuneInString(word[:len(word)-size])
	return word[len(word)-size-before:]
}
