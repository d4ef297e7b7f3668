package embedding

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// roomForSpelling returns the share of its full length that a token's spelling gets.
// Unrelated spellings have cosines of about 1/√dim, so short vectors have no room for them.
func roomForSpelling(dim int) float32 {
	const noneUpTo, fullFrom = 8, 64
	return max(0, min(1, float32(dim-noneUpTo)/(fullFrom-noneUpTo)))
}

// piece is a part of a token that related tokens share.
type piece struct {
	text   string
	weight float32
}

// addSpelling adds to v a vector of about the given length, in which each of a
// token's pieces counts for or against each dimension, by its hash.
func addSpelling(v []float32, token string, length float32) {
	if length == 0 {
		return
	}
	var room [16]piece
	pieces := appendPieces(room[:0], strings.ToLower(token))
	var squares float32
	for _, p := range pieces {
		squares += p.weight * p.weight
	}
	step := length / float32(math.Sqrt(float64(squares)*float64(len(v))))
	for _, p := range pieces {
		signed := [2]float32{-step * p.weight, step * p.weight}
		for from := 0; from < len(v); from += 64 {
			bits := xxh3.HashStringSeed(p.text, uint64(from))
			for k := from; k < min(len(v), from+64); k++ {
				v[k] += signed[bits&1]
				bits >>= 1
			}
		}
	}
}

// appendPieces takes the first 3, 4 and 5 letters of a word in an alphabet. A token
// with a digit is one piece, since numbers that look alike are not.
func appendPieces(pieces []piece, token string) []piece {
	const shortest, longest = 3, 5
	first, _ := utf8.DecodeRuneInString(token)
	switch {
	case strings.ContainsFunc(token, unicode.IsDigit):
		return append(pieces, piece{token, 1})
	case first >= 0x3000 && unicode.In(first, unicode.Hangul, unicode.Han):
		return appendSyllables(pieces, token)
	}
	letters := 0
	for end := range token {
		if letters >= shortest {
			pieces = append(pieces, piece{token[:end], 1})
		}
		if letters == longest {
			return pieces
		}
		letters++
	}
	return append(pieces, piece{token, 1})
}

// appendSyllables takes each character, the later ones less, since endings come last.
// A Hangul syllable also counts without its final consonant, which conjugation changes.
func appendSyllables(pieces []piece, token string) []piece {
	const (
		decay, openWeight, most = 0.7, 0.5, 16
		finals                  = 28 // the syllables that differ only in it are neighbours in Unicode
	)
	weight := float32(1)
	for _, r := range token {
		pieces = append(pieces, piece{string(r), weight})
		if '가' <= r && r <= '힣' {
			pieces = append(pieces, piece{string(r-(r-'가')%finals) + "-", weight * openWeight})
		}
		if len(pieces) >= most {
			break
		}
		weight *= decay
	}
	return pieces
}
