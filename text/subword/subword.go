// Package subword cuts words into character n-grams and hashes them, as
// fastText does (Bojanowski et al. 2017).
package subword

import (
	"fmt"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/korean"
)

// MaxN is the length of the longest n-gram, in characters.
const MaxN = 64

// MaxBuckets is the most buckets that fastText can count.
const MaxBuckets = 1<<31 - 1

// The lengths of jamo n-grams, after Park et al. (2018).
const minJamo, maxJamo = 3, 5

// Scheme says which n-grams a word has. They are taken from the word between <
// and >, but neither mark is an n-gram by itself.
type Scheme struct {
	MinN int `json:"min_n,omitempty"`
	MaxN int `json:"max_n,omitempty"`
	// Jamo adds, for a word with Hangul, the 3- to 5-grams of its letters.
	Jamo bool `json:"jamo,omitempty"`
	// Buckets is the number of vectors that all n-grams share: an n-gram has
	// that of its hash modulo Buckets.
	Buckets int `json:"buckets,omitempty"`
}

// Validate reports a scheme that no word can be cut by.
func (s Scheme) Validate() error {
	if s.MinN < 1 || s.MaxN < s.MinN || s.MaxN > MaxN || s.Buckets < 1 || s.Buckets > MaxBuckets {
		return fmt.Errorf("n-grams of %d to %d characters in %d buckets make no sense", s.MinN, s.MaxN, s.Buckets)
	}
	return nil
}

// Bucket returns the bucket of an n-gram's hash.
func (s Scheme) Bucket(hash uint32) uint32 { return hash % uint32(s.Buckets) }

// AppendHashes appends the hash of each of a word's n-grams.
func (s Scheme) AppendHashes(hashes []uint32, word string) []uint32 {
	var room [128]byte // keeps most words off the heap
	marked := append(room[:0], '<')
	marked = append(marked, word...)
	marked = append(marked, '>')
	hashes = appendHashes(hashes, marked, s.MinN, s.MaxN)
	if s.Jamo && korean.HasSyllable(word) {
		marked = korean.AppendJamo(marked[:len("<")], word)
		marked = append(marked, '>')
		hashes = appendHashes(hashes, marked, minJamo, maxJamo)
	}
	return hashes
}

const fnvOffset, fnvPrime = 2166136261, 16777619

// Hash is 32-bit FNV-1a, but with each byte sign-extended, as in fastText.
func Hash(text string) uint32 {
	hash := uint32(fnvOffset)
	for i := range len(text) {
		hash = extend(hash, text[i])
	}
	return hash
}

func extend(hash uint32, next byte) uint32 { return (hash ^ uint32(int8(next))) * fnvPrime }

// appendHashes appends each n-gram's [Hash]. Those that start at one place extend each other's.
func appendHashes(hashes []uint32, marked []byte, minN, maxN int) []uint32 {
	for start := range marked {
		if !utf8.RuneStart(marked[start]) {
			continue
		}
		hash := uint32(fnvOffset)
		for end, n := start+1, 0; end <= len(marked) && n < maxN; end++ {
			hash = extend(hash, marked[end-1])
			if end < len(marked) && !utf8.RuneStart(marked[end]) {
				continue // within a character
			}
			n++
			loneMark := n == 1 && (start == 0 || end == len(marked))
			if n >= minN && !loneMark {
				hashes = append(hashes, hash)
			}
		}
	}
	return hashes
}
