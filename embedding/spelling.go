package embedding

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// spellingLength returns the length of a token's spelling. Unrelated spellings have
// cosines of about 1/√dim, so short vectors have no room for them.
func spellingLength(dim int) float32 {
	const none, full = 16, 96
	return max(0, min(1, float32(dim-none)/(full-none)))
}

// addSpelling adds to v a vector of about the given length, in which each of a
// token's pieces counts ±1 in each dimension, by its hash.
func addSpelling(v []float32, token string, length float32) {
	if length == 0 {
		return
	}
	var room [16]string
	pieces := appendPieces(room[:0], strings.ToLower(token))
	step := length / float32(math.Sqrt(float64(len(pieces)*len(v))))
	signed := [2]float32{-step, step}
	for _, piece := range pieces {
		for from := 0; from < len(v); from += 64 {
			bits := xxh3.HashStringSeed(piece, uint64(from))
			for k := from; k < min(len(v), from+64); k++ {
				v[k] += signed[bits&1]
				bits >>= 1
			}
		}
	}
}

// appendPieces appends what related tokens share. In an alphabet those are the first 3, 4
// and 5 letters. Where a character is a syllable, they are each one and each pair, with the
// token's ends as characters. A token with a digit is one piece, since near numbers are not alike.
func appendPieces(pieces []string, token string) []string {
	const shortest, longest = 3, 5
	first, _ := utf8.DecodeRuneInString(token)
	switch {
	case strings.ContainsFunc(token, unicode.IsDigit):
		return append(pieces, token)
	case first >= 0x3000 && unicode.In(first, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana):
		marked := "<" + token + ">"
		before, start := 0, 1
		for start < len(marked) {
			_, size := utf8.DecodeRuneInString(marked[start:])
			pieces = append(pieces, marked[before:start+size], marked[start:start+size])
			before, start = start, start+size
		}
		return pieces[:len(pieces)-1] // the last mark alone
	}
	letters := 0
	for end := range token {
		if letters >= shortest {
			pieces = append(pieces, token[:end])
		}
		if letters == longest {
			return pieces
		}
		letters++
	}
	return append(pieces, token)
}
