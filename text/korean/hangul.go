// Package korean learns Korean words from a corpus, without a dictionary.
//
// An eojeol, the unit between spaces, is usually a stem and then a particle or
// an ending. A [Lexicon] splits it there, and restores missing spaces. [Score] gives the classic statistics
// of word boundaries, which [SplitBest] and [SplitMaxScore] tokenize by.
package korean

import (
	"strings"
	"unicode/utf8"
)

const (
	firstSyllable = '가'
	lastSyllable  = '힣'
	vowelCount    = 21
	finalCount    = 28 // the first is none
)

// IsSyllable reports whether r is a composed Hangul syllable.
func IsSyllable(r rune) bool { return firstSyllable <= r && r <= lastSyllable }

// IsJamo reports whether r is a lone Hangul letter, as typed in ㅋㅋ or ㅠㅠ.
func IsJamo(r rune) bool { return 'ㄱ' <= r && r <= 'ㆎ' }

// HasSyllable reports whether s holds a Hangul syllable.
func HasSyllable(s string) bool { return strings.ContainsFunc(s, IsSyllable) }

// decompose numbers the three letters of a syllable, in Unicode's order.
func decompose(syllable rune) (initial, vowel, final rune) {
	n := syllable - firstSyllable
	return n / finalCount / vowelCount, n / finalCount % vowelCount, n % finalCount
}

// The numbers of some finals.
const (
	noFinal        = 0
	finalNieun     = 4
	finalRieul     = 8
	finalBieup     = 17
	finalSsangsiot = 20
	finalKieuk     = 24
	finalHieut     = 27
)

// AppendJamo appends s with each syllable spelled as three conjoining letters:
// initial, vowel and final. U+11A7 stands for no final.
func AppendJamo(out []byte, s string) []byte {
	for _, r := range s {
		if !IsSyllable(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		initial, vowel, final := decompose(r)
		out = utf8.AppendRune(out, 0x1100+initial)
		out = utf8.AppendRune(out, 0x1161+vowel)
		out = utf8.AppendRune(out, 0x11a7+final)
	}
	return out
}

// DetachLaughs takes out of a syllable the first letter of a laugh, which the
// keyboard has made its final: 아닌뎈ㅋㅋ becomes 아닌데ㅋㅋㅋ.
func DetachLaughs(s string) string {
	if !strings.Contains(s, "ㅋ") && !strings.Contains(s, "ㅎ") {
		return s
	}
	var out []byte
	copied := 0
	for at, r := range s {
		if !IsSyllable(r) {
			continue
		}
		end := at + syllableBytes
		_, _, final := decompose(r)
		isLaugh := (final == finalKieuk || final == finalHieut) && strings.HasPrefix(s[end:], finalKeys[final])
		if isLaugh && !endsInForm(s[:end], endInLaughLetter) {
			out = append(out, s[copied:at]...)
			out = utf8.AppendRune(out, r-final)
			out = append(out, finalKeys[final]...)
			copied = end
		}
	}
	return string(out) + s[copied:]
}

// The keys of the standard keyboard for each initial, vowel and final, in Unicode's order.
var (
	initialKeys = strings.Fields("ㄱ ㄲ ㄴ ㄷ ㄸ ㄹ ㅁ ㅂ ㅃ ㅅ ㅆ ㅇ ㅈ ㅉ ㅊ ㅋ ㅌ ㅍ ㅎ")
	vowelKeys   = strings.Fields("ㅏ ㅐ ㅑ ㅒ ㅓ ㅔ ㅕ ㅖ ㅗ ㅗㅏ ㅗㅐ ㅗㅣ ㅛ ㅜ ㅜㅓ ㅜㅔ ㅜㅣ ㅠ ㅡ ㅡㅣ ㅣ")
	finalKeys   = strings.Split(" ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ", " ")
)

// Keystrokes spells each syllable of s as the letters that are typed for it.
func Keystrokes(s string) string {
	if !HasSyllable(s) {
		return s
	}
	var keys strings.Builder
	for _, r := range s {
		if IsSyllable(r) {
			initial, vowel, final := decompose(r)
			keys.WriteString(initialKeys[initial] + vowelKeys[vowel] + finalKeys[final])
		} else {
			keys.WriteRune(r)
		}
	}
	return keys.String()
}

// sound is how a stem ends, which decides the endings that can follow it.
type sound int

const (
	merging   sound = iota // ㅏ, ㅓ and the other vowels that swallow a following 아 or 어
	vowel                  // any other vowel
	rieul                  // ㄹ
	nieun                  // ㄴ
	bieup                  // ㅂ
	past                   // ㅆ
	consonant              // any other consonant
	foreign                // not Hangul
	sounds
)

// soundSet is a set of sounds.
type soundSet uint8

const (
	afterVowel        soundSet = 1<<merging | 1<<vowel
	afterRieul        soundSet = 1 << rieul
	afterNotRieul     soundSet = 1<<nieun | 1<<bieup | 1<<past | 1<<consonant
	afterConsonant             = afterRieul | afterNotRieul
	afterAnyHangul             = afterVowel | afterConsonant
	afterNotHangul    soundSet = 1 << foreign
	afterVowelOrRieul          = afterVowel | afterRieul
)

func (s soundSet) has(x sound) bool { return s>>x&1 == 1 }

// lastSound returns how a stem ends.
func lastSound(stem string) sound {
	r, _ := utf8.DecodeLastRuneInString(stem)
	if !IsSyllable(r) {
		return foreign
	}
	switch _, medial, final := decompose(r); final {
	case noFinal:
		switch 'ㅏ' + medial {
		case 'ㅏ', 'ㅐ', 'ㅓ', 'ㅕ', 'ㅘ', 'ㅙ', 'ㅝ':
			return merging
		}
		return vowel
	case finalNieun:
		return nieun
	case finalRieul:
		return rieul
	case finalBieup:
		return bieup
	case finalSsangsiot:
		return past
	}
	return consonant
}
