package embedding

import (
	"math"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/vocab"
)

// sharesOf returns a function that gives each word's share of the corpus. Without
// counts, it goes by Zipf's law if the words seem to be in the order of their
// frequency, and else takes all to be rare.
func sharesOf(words *vocab.Vocabulary) func(id int) float64 {
	n, total := words.Len(), float64(words.Total())
	countsDown := words.Counts[0] == uint64(n) && words.Counts[n-1] == 1 // as gensim makes them up
	switch {
	case total > 0 && !countsDown:
		return func(id int) float64 { return float64(words.Counts[id]) / total }
	case startsWithShortWords(words):
		harmonic := math.Log(float64(n)) + 0.5772
		return func(id int) float64 { return 1 / (float64(id+1) * harmonic) }
	}
	return func(int) float64 { return 0 }
}

// startsWithShortWords reports whether the first words are clearly shorter than
// the rest, as a language's most frequent words are.
func startsWithShortWords(words *vocab.Vocabulary) bool {
	const sample = 100
	if words.Len() < 10*sample {
		return false
	}
	var first, spread int
	for i := range sample {
		first += utf8.RuneCount(words.Bytes(i))
		spread += utf8.RuneCount(words.Bytes(i * (words.Len() / sample)))
	}
	return 4*first < 3*spread
}
