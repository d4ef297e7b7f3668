package korean

import (
	"cmp"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/vocab"
)

// scoredPrefixes yields the length and score of each prefix that has a score.
func scoredPrefixes(scores *vocab.Table, text string) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		for end, n := 0, 0; end < len(text) && n < MaxScored; n++ {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
			if row := scores.Get(text[:end]); row != nil && !yield(end, row[0]) {
				return
			}
		}
	}
}

// SplitBest is the L-tokenizer. It returns the length of a word's best-scoring
// prefix, the longer on a tie, or of the word if none has a score.
func SplitBest(scores *vocab.Table, word string) int {
	stem, best := len(word), float32(0)
	for end, score := range scoredPrefixes(scores, word) {
		if score >= best {
			stem, best = end, score
		}
	}
	return stem
}

// SplitMaxScore tokenizes text without spaces. It takes the best-scoring
// substrings that do not overlap, and appends them and the gaps between them.
func SplitMaxScore(tokens []string, scores *vocab.Table, text string) []string {
	type span struct {
		from, to int
		score    float32
	}
	var spans []span
	for from := range text {
		for length, score := range scoredPrefixes(scores, text[from:]) {
			spans = append(spans, span{from, from + length, score})
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.to-b.from, a.to-a.from))
	})
	owner := make([]int32, len(text)) // which span took each byte, from 1
	for i, s := range spans {
		if slices.Max(owner[s.from:s.to]) == 0 {
			for at := s.from; at < s.to; at++ {
				owner[at] = int32(i + 1)
			}
		}
	}
	for from, to := 0, 1; from < len(text); to++ {
		if to == len(text) || owner[to] != owner[from] {
			tokens, from = append(tokens, text[from:to]), to
		}
	}
	return tokens
}
