// Package unspaced cuts the scripts that are written without spaces into words,
// by a [Lexicon]. It holds no dictionary; package lexicon makes a corpus's lexicon.
package unspaced

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Script is a way of writing without spaces.
type Script uint8

// Other is every script that has spaces. HanKana writes Chinese and Japanese.
const (
	Other Script = iota
	HanKana
	Thai
	Lao
	Khmer
	Myanmar
	// Scripts is their number.
	Scripts
)

// ScriptOf returns the script of a letter. Digits, punctuation, marks and
// signs that are words of their own, such as ๆ, are Other.
func ScriptOf(r rune) Script {
	switch {
	case r < '\u0e01':
		return Other
	case '一' <= r && r <= '鿿', IsKana(r):
		return HanKana
	case r <= '\u0e7f':
		return ifLetter(r, Thai)
	case r <= '\u0eff':
		return ifLetter(r, Lao)
	case '\u1000' <= r && r <= '\u109f':
		return ifLetter(r, Myanmar)
	case '\u1780' <= r && r <= '\u17ff':
		return ifLetter(r, Khmer)
	case r >= '々' && (r < '가' || r > '힣') && unicode.Is(unicode.Han, r):
		return HanKana
	}
	return Other
}

func ifLetter(r rune, script Script) Script {
	if 'ก' <= r && r <= 'ะ' || unicode.Is(unicode.Lo, r) {
		return script
	}
	return Other
}

// IsKana reports whether r is hiragana or katakana.
func IsKana(r rune) bool {
	return 'ぁ' <= r && r <= 'ゖ' || r == 'ゝ' || r == 'ゞ' || isKatakana(r)
}

func isKatakana(r rune) bool { return 'ァ' <= r && r <= 'ヾ' && r != '・' }

// isHan is for the characters of a run.
func isHan(r rune) bool { return r >= '々' && !IsKana(r) }

func isMark(r rune) bool {
	isCommonLetter := '一' <= r && r <= '鿿' || 'ก' <= r && r <= 'ะ' || IsKana(r)
	return r >= '\u0300' && !isCommonLetter && unicode.IsMark(r)
}

// Has reports whether a word has a letter of a script without spaces.
func Has(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return ScriptOf(r) != Other })
}

// FirstRun returns the start of text that is in one script, with its marks.
func FirstRun(text string) (run string, script Script) {
	for at, r := range text {
		if at == 0 {
			script = ScriptOf(r)
		} else if ScriptOf(r) != script && !isMark(r) {
			return text[:at], script
		}
	}
	return text, script
}

// Runs cuts text wherever its script changes.
func Runs(text string) iter.Seq2[string, Script] {
	return func(yield func(string, Script) bool) {
		for rest := text; rest != ""; {
			run, script := FirstRun(rest)
			if !yield(run, script) {
				return
			}
			rest = rest[len(run):]
		}
	}
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}
