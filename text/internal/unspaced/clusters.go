package unspaced

import (
	"strings"
	"unicode/utf8"
)

// A cluster is characters that spelling does not let a word end within, such as
// a consonant with the vowels around it (Theeramunkong et al. 2000).

// AppendBounds appends where each cluster of text starts, and then its length.
func AppendBounds(bounds []int32, text string) []int32 {
	previous := rune(0)
	for at, r := range text {
		if at == 0 || !joins(previous, r, text, at) {
			bounds = append(bounds, int32(at))
		}
		previous = r
	}
	return append(bounds, int32(len(text)))
}

// CanCut reports whether text[at:] starts a cluster, and not within a word in katakana.
func CanCut(text string, at int) bool {
	previous, r := lastRune(text[:at]), firstRune(text[at:])
	inKatakana := isKatakana(previous) && isKatakana(r)
	return !inKatakana && !joins(previous, r, text, at)
}

// joins reports whether r, which is at text[at], belongs to the cluster of the character before it.
func joins(previous, r rune, text string, at int) bool {
	switch {
	case '一' <= r && r <= '鿿':
		return false
	case isMark(r):
		return true
	case r >= '々':
		return leansBack(r) && ScriptOf(previous) == HanKana
	case ScriptOf(r) == Other:
		return false
	case r <= '\u0eff':
		return joinsInThai(previous, r, text[:at], text[at+utf8.RuneLen(r):])
	}
	const coeng, virama = '\u17d2', '\u1039' // they put the next consonant below
	return previous == coeng || previous == virama || closesSyllable(text[at+utf8.RuneLen(r):])
}

// leansBack reports whether a Japanese character only changes or repeats the one before it.
func leansBack(r rune) bool {
	switch r {
	case 'ゃ', 'ゅ', 'ょ', 'ァ', 'ィ', 'ゥ', 'ェ', 'ォ', 'ャ', 'ュ', 'ョ', 'ー', '々', 'ゝ', 'ゞ', 'ヽ', 'ヾ':
		return true
	}
	return false
}

// joinsInThai serves Lao too, whose block has the same letters 0x80 later.
func joinsInThai(previous, r rune, before, after string) bool {
	const (
		maiHanAkat  = '\u0e31' // a vowel that needs a final consonant
		maiKong     = '\u0e3b' // another, in Lao
		maiTaiKhu   = '\u0e47' // shortens a vowel
		thanthakhat = '\u0e4c' // silences the letter under it
	)
	previous, r = asThai(previous), asThai(r)
	switch {
	case r == 'ะ', r == 'า', r == 'ำ', r == 'ๅ', r == '\u0e3d': // written after their consonant
		return true
	case 'เ' <= previous && previous <= 'ไ': // written before it
		return true
	case r > 'ฮ':
		return false
	}
	next, size := utf8.DecodeRuneInString(after)
	if asThai(next) == 'ิ' || asThai(next) == 'ุ' {
		next = firstRune(after[size:])
	}
	if asThai(next) == thanthakhat {
		return true
	}
	if isTone(previous) {
		before = before[:len(before)-utf8.RuneLen(previous)]
		previous = asThai(lastRune(before))
	}
	return previous == maiHanAkat || previous == maiKong || previous == 'ื' || previous == 'ึ' ||
		previous == maiTaiKhu && !strings.HasSuffix(before, "ก็")
}

func asThai(r rune) rune {
	if '\u0e80' <= r && r <= '\u0eff' {
		return r - 0x80
	}
	return r
}

func isTone(r rune) bool { return '\u0e48' <= r && r <= '\u0e4b' }

// closesSyllable reports whether the marks after a Khmer or Burmese consonant make it a final one.
func closesSyllable(after string) bool {
	const bantoc, toandakhiat, asat, virama, dotBelow = '\u17cb', '\u17cd', '\u103a', '\u1039', "\u1037"
	next := firstRune(strings.TrimPrefix(after, dotBelow))
	return next == bantoc || next == toandakhiat || next == asat || next == virama
}
