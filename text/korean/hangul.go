// Package korean learns Korean words from a corpus, without a dictionary.
//
// An eojeol, the unit between spaces, is usually a stem and then a particle or
// an ending. A [Lexicon] splits it there. [Score] gives the classic statistics
// of word boundaries, which [SplitBest] and [SplitMaxScore] tokenize by.
package korean

import (
	"strings"
	"unicode/utf8"
)

// IsSyllable reports whether r is a composed Hangul syllable.
func IsSyllable(r rune) bool { return '가' <= r && r <= '힣' }

// IsJamo reports whether r is a lone Hangul letter, as typed in ㅋㅋ or ㅠㅠ.
func IsJamo(r rune) bool { return 'ㄱ' <= r && r <= 'ㆎ' }

// HasSyllable reports whether s holds a Hangul syllable.
func HasSyllable(s string) bool { return strings.ContainsFunc(s, IsSyllable) }

// AppendJamo appends s with each syllable spelled as three conjoining letters:
// initial, vowel and final. U+11A7 stands for no final.
func AppendJamo(out []byte, s string) []byte {
	for _, r := range s {
		if n := r - '가'; IsSyllable(r) {
			out, r = utf8.AppendRune(utf8.AppendRune(out, 0x1100+n/588), 0x1161+n/28%21), 0x11a7+n%28
		}
		out = utf8.AppendRune(out, r)
	}
	return out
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
		if n := r - '가'; IsSyllable(r) {
			keys.WriteString(initialKeys[n/588] + vowelKeys[n/28%21] + finalKeys[n%28])
		} else {
			keys.WriteRune(r)
		}
	}
	return keys.String()
}

// sound is how a stem ends, which decides the endings that can follow it.
type sound int

const (
	bright    sound = iota // ㅏ, ㅓ and the other vowels that swallow a following 아 or 어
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
	afterVowel      soundSet = 1<<bright | 1<<vowel
	afterRieul      soundSet = 1 << rieul
	afterNotRieul   soundSet = 1<<nieun | 1<<bieup | 1<<past | 1<<consonant
	afterConsonant           = afterRieul | afterNotRieul
	afterAnyHangul           = afterVowel | afterConsonant
	afterNotHangul  soundSet = 1 << foreign
	afterVowelOrEll          = afterVowel | afterRieul
)

func (s soundSet) has(x sound) bool { return s>>x&1 == 1 }

// lastSound decomposes a syllable: it is 가 + 588·initial + 28·vowel + final.
func lastSound(stem string) sound {
	r, _ := utf8.DecodeLastRuneInString(stem)
	if !IsSyllable(r) {
		return foreign
	}
	switch (r - '가') % 28 {
	case 0:
		if strings.ContainsRune("ㅏㅐㅓㅕㅘㅙㅝ", 'ㅏ'+(r-'가')/28%21) {
			return bright
		}
		return vowel
	case 4:
		return nieun
	case 8:
		return rieul
	case 17:
		return bieup
	case 20:
		return past
	}
	return consonant
}
