package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

func appendWords(tokens []string, chunk string) []string {
	if isPlain(chunk) {
		return append(tokens, chunk)
	}
	for segments := words.FromString(clean(chunk)); segments.Next(); {
		if word := segments.Value(); isWord(word) {
			tokens = append(tokens, lower(word))
		}
	}
	return tokens
}

// isPlain recognises most chunks that are already one token.
func isPlain(chunk string) bool {
	for i := range len(chunk) {
		if c := chunk[i]; (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}

// clean undoes what editors change without the writer seeing it: decomposed
// letters, curly apostrophes, and invisible marks inside words.
func clean(chunk string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case r == '’':
			return '\''
		case r == '\u00ad', r == '\u2060', r == '\ufeff', r == '\ufe0e', r == '\ufe0f', unicode.Is(unicode.Bidi_Control, r):
			return -1 // soft hyphen, word joiners, text and emoji style, direction marks
		case r == '\u202f':
			return ' ' // UAX #29 joins words across it, but French puts it before ! ? ; :
		}
		return r
	}, chunk))
}

// isWord tells words and emoji from punctuation and other symbols.
func isWord(segment string) bool {
	return strings.ContainsFunc(segment, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsNumber(r) || isEmoji(r)
	})
}

// isEmoji covers the pictures among the symbol blocks that hold emoji.
func isEmoji(r rune) bool {
	return 0x1f000 <= r && r <= 0x1faff || 0x2600 <= r && r <= 0x27bf && unicode.Is(unicode.So, r) ||
		r == '⭐' || r == '⭕' || r == '⌚' || r == '⌛' || '⏩' <= r && r <= '⏳'
}

func lower(word string) string {
	simple := strings.ToLower(word)
	if simple == word || utf8.RuneCountInString(word) == len(word) {
		return simple
	}
	if strings.ContainsRune(word, 'Σ') { // its lower case depends on its place
		simple = cases.Lower(language.Und).String(word)
	}
	return norm.NFC.String(simple)
}

// lastWordBreak looks for an ideograph, or for punctuation that never joins
// words. UAX #29 breaks before each, whatever surrounds it.
func lastWordBreak(chunk string) int {
	return max(0, strings.LastIndexFunc(chunk, func(r rune) bool {
		return unicode.Is(unicode.Unified_Ideograph, r) || strings.ContainsRune("。、！？\u00a0\u200b!?/|()<>[]{}-=+&", r)
	}))
}
