package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// abbreviations usually go on after their full stop.
var abbreviations = vocab.Of(strings.Fields(`mr mrs ms dr prof st mt jr sr gen col lt sgt capt rev gov sen rep
	vs cf ca approx viz al fig figs eq vol vols pp ch ed eds inc ltd corp dept
	jan feb aug sep sept oct nov dec mme mlle bzw vgl nr`)...)

// endsSentence judges a punctuation mark by the word before it and the rest of its chunk.
func endsSentence(before, mark, rest string) bool {
	r, _ := utf8.DecodeRuneInString(mark)
	if r != '.' && r != '!' && r != '?' {
		return r >= utf8.RuneSelf && (unicode.Is(unicode.Sentence_Terminal, r) && r != '．' || r == '\u2028' || r == '\u2029')
	}
	if last, _ := utf8.DecodeLastRuneInString(before); korean.IsSyllable(last) || korean.IsJamo(last) {
		return true // Korean is often typed without the space
	}
	rest, _, _ = strings.Cut(rest, "\u00a0")
	if strings.ContainsFunc(rest, func(r rune) bool { return isAlphanumeric(r) || r == ',' || r == ';' || r == ':' }) {
		return false
	}
	return r != '.' || !isAbbreviation(before)
}

// isAbbreviation also knows initials, and forms such as u.s and e.g.
func isAbbreviation(word string) bool {
	tail := word[strings.LastIndexByte(word, '.')+1:]
	if r, size := utf8.DecodeRuneInString(tail); size == len(tail) && (unicode.IsLower(r) || unicode.IsUpper(r)) {
		return true
	}
	_, listed := abbreviations.ID(strings.ToLower(word))
	return listed
}
