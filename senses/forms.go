package senses

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/simd"
)

const (
	// A form of a word differs from it by an ending of at most maxEnding letters,
	// and their centred vectors have a cosine of at least minFormCosine.
	maxEnding     = 4
	minFormCosine = 0.25
)

// uses reports whether a token is the word, or a form of it such as "banks" of "bank", or "mice" of "mouse".
func (w *Word) uses(token string) bool {
	return slices.ContainsFunc(w.Parts, func(part string) bool {
		return token == part || areIrregularForms(token, part) ||
			(sharesStem(token, part) || tradeEndings(token, part)) && w.finder.meanAlike(token, part)
	})
}

// sharesStem reports whether one word is the other with an ending, which may replace a last letter as in "cities".
func sharesStem(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	stem := a
	if _, last := utf8.DecodeLastRuneInString(a); len(a) < len(b) && utf8.RuneCountInString(a) > 3 {
		stem = a[:len(a)-last]
	}
	extra := utf8.RuneCountInString(b) - utf8.RuneCountInString(a)
	return strings.HasPrefix(b, stem) && extra <= maxEnding
}

// meanAlike tells "banks" from "bandit". A token without a vector is judged by its spelling alone.
func (f *Finder) meanAlike(token, word string) bool {
	a, err := f.model.Vector(token)
	if err != nil {
		return strings.HasPrefix(token, word) || tradeEndings(token, word)
	}
	b, err := f.model.Vector(word)
	return err == nil && simd.Dot(f.centred(a), f.centred(b)) >= minFormCosine
}

// openPhrases splits the phrases that hold the word, such as "river_bank".
func (w *Word) openPhrases(tokens []string) (opened []string) {
	for _, token := range tokens {
		if words := strings.Split(token, "_"); !slices.Contains(w.Parts, token) && slices.ContainsFunc(words, w.uses) {
			opened = append(opened, words...)
		} else {
			opened = append(opened, token)
		}
	}
	return opened
}
