package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// script is how a run of letters is cut into terms.
type script uint8

const (
	noScript script = iota // neither a letter nor a digit
	alphabet
	hangul
	unspaced // Chinese, Japanese, Thai and their like
)

func scriptOf(r rune) script {
	switch {
	case r < utf8.RuneSelf:
		if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' {
			return alphabet
		}
		return noScript
	case '가' <= r && r <= '힣':
		return hangul
	case !unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.So):
		return noScript
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case r == 'ー', unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	case unicode.Is(unicode.So, r): // an emoji
		return unspaced
	}
	return alphabet
}

// words yields the runs of one script in a text. They do not depend on any model's
// tokenizer, so whatever is written can be found, the parts of links and codes too.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, current := 0, noScript
		for i, r := range text {
			s := scriptOf(r)
			if s == current || s == alphabet && r >= 0x300 && unicode.IsMark(r) {
				continue
			}
			if current != noScript && !yield(text[start:i]) {
				return
			}
			start, current = i, s
		}
		if current != noScript {
			yield(text[start:])
		}
	}
}

// Marks that keep the kinds of term apart.
const (
	prefixMark   = "*"
	functionMark = "^"
	edgeMark     = " "
)

// termsOf returns the terms by which a word is found. In an alphabet they are its
// English stem and its first four letters, which stand for a stem in any language.
// Other scripts give each pair of characters.
func termsOf(word string) []string {
	const prefixLetters, longestWord = 4, 64
	word = strings.ToLower(norm.NFKC.String(word))
	first, _ := utf8.DecodeRuneInString(word)
	switch s := scriptOf(first); {
	case s == hangul:
		return pairs(edgeMark + word + edgeMark)
	case s == unspaced:
		return append(pairs(word), singles(word)...)
	case functionWords[word]:
		return []string{functionMark + word}
	case strings.ContainsFunc(word, unicode.IsDigit) || len(word) > longestWord:
		return []string{word, word} // to weigh as much as other words
	case unicode.Is(unicode.Latin, first):
		word = withoutAccents(word)
	}
	letters := []rune(word)
	return []string{english.Stem(word, true), string(letters[:min(len(letters), prefixLetters)]) + prefixMark}
}

func pairs(word string) (terms []string) {
	letters := []rune(word)
	for i := 1; i < len(letters); i++ {
		terms = append(terms, string(letters[i-1:i+1]))
	}
	return terms
}

// singles returns the characters that can be words by themselves.
func singles(word string) (terms []string) {
	for _, r := range word {
		if unicode.In(r, unicode.Han, unicode.So) || len(word) == utf8.RuneLen(r) {
			terms = append(terms, string(r))
		}
	}
	return terms
}

func withoutAccents(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}

func isFunctionTerm(term string) bool { return strings.HasPrefix(term, functionMark) }

// functionWords are English words that say nothing of a topic. A question's "how" and
// "which" are rare in documents, so counts alone would give them a high weight.
var functionWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a an the this that these those some any each every all both either neither no other another such same own
		i me my we us our you your he him his she her it its they them their one
		who whom whose which what when where why how whether
		am is are was were be been being do does did done have has had having can could may might must shall should will would
		and or but nor so yet if then than because although though while as also not only very too just more most much many there here
		of in on at by for from to with without within into onto about above below over under between among through during
		before after against upon up down out off`) {
		set[word] = true
	}
	return set
}()

// mostCached is about how many words have their terms remembered.
const mostCached = 1 << 19

// analyzer turns texts into the numbers of their terms, and remembers the words that it has met.
type analyzer struct {
	// number returns false for a term to leave out.
	number func(term string) (int, bool)
	cache  map[string][]uint32
}

func (a *analyzer) appendTerms(ids []uint32, text string) []uint32 {
	for word := range words(text) {
		own, met := a.cache[word]
		if !met {
			for _, term := range termsOf(word) {
				if id, ok := a.number(term); ok {
					own = append(own, uint32(id))
				}
			}
			if a.cache == nil || len(a.cache) == mostCached {
				a.cache = map[string][]uint32{}
			}
			a.cache[strings.Clone(word)] = own
		}
		ids = append(ids, own...)
	}
	return ids
}
