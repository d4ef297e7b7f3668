package vocab

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/wordloom/wordloom/internal/raw"
)

// NearSpellings returns at most n words that are a few edits from word,
// ignoring case: the closest first, then the earliest.
func (v *Vocabulary) NearSpellings(word string, n int) []string {
	const longest = 64 // edit distance is quadratic
	word = strings.ToLower(word)
	length := utf8.RuneCountInString(word)
	if length > longest {
		return nil
	}
	limit := min(2, (length+2)/3) // one edit for up to three characters, and else two
	letters := letterSet(word)
	type match struct{ id, distance int }
	var matches []match
	for id := range v.Len() {
		other := raw.String(v.Bytes(id))
		if gap := utf8.RuneCountInString(other) - length; gap > limit || -gap > limit {
			continue
		}
		other = strings.ToLower(other)
		if letters.missingFrom(letterSet(other)) > limit {
			continue
		}
		if d := distance(word, other); d <= limit {
			matches = append(matches, match{id, d})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.distance, b.distance) })
	words := make([]string, min(n, len(matches)))
	for i := range words {
		words[i] = v.Word(matches[i].id)
	}
	return words
}

// distance is Levenshtein's, but a lone swap of neighbours is one edit.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	x, y := []rune(a), []rune(b)
	if d != 2 || len(x) != len(y) {
		return d
	}
	i := 0 // the first difference
	for x[i] == y[i] {
		i++
	}
	x[i], x[i+1] = x[i+1], x[i]
	if slices.Equal(x, y) {
		return 1
	}
	return d
}

// letters is a set of characters modulo 64. Each letter that one word has and
// another lacks costs an edit, which rules out most words cheaply.
type letters uint64

func letterSet(word string) (set letters) {
	for _, r := range word {
		set |= 1 << (r & 63)
	}
	return set
}

func (s letters) missingFrom(other letters) int { return bits.OnesCount64(uint64(s &^ other)) }
