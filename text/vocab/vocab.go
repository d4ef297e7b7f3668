// Package vocab numbers words. A word is any string of bytes.
package vocab

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/raw"
)

// MaxWords is the size of the largest vocabulary.
const MaxWords = 1 << 30

// Vocabulary is a list of distinct words with their counts, and a hash table
// over it. It is four flat arrays, so a file can hold it ready for use. The
// zero value is empty. Any number of goroutines may read it while none adds.
type Vocabulary struct {
	// Text is the words end to end. Word i ends at Ends[i].
	Text []byte
	Ends []uint64
	// Counts says how often each word occurred, or 0 where that is not known.
	Counts []uint64
	// Slots holds id + 1, or 0 where free. Its length is a power of two. A word
	// is in the first slot, counting from its XXH3-64 hash, that was free.
	Slots []uint32
}

// Of returns a vocabulary of the given words, counting those that repeat.
func Of(words ...string) *Vocabulary {
	v := &Vocabulary{}
	for _, word := range words {
		v.Add(word, 1)
	}
	return v
}

// Len returns the number of words.
func (v *Vocabulary) Len() int { return len(v.Ends) }

// Bytes returns word id. The caller must not change it.
func (v *Vocabulary) Bytes(id int) []byte {
	var start uint64
	if id > 0 {
		start = v.Ends[id-1]
	}
	return v.Text[start:v.Ends[id]:len(v.Text)]
}

// Word returns a copy of word id.
func (v *Vocabulary) Word(id int) string { return string(v.Bytes(id)) }

// ID returns the number of a word, and whether it is there.
func (v *Vocabulary) ID(word string) (int, bool) {
	_, id := v.find(word)
	return id, id >= 0
}

// Add adds count to a word's count and returns its id. A new word goes last.
func (v *Vocabulary) Add(word string, count uint64) int {
	if 2*v.Len() >= len(v.Slots) {
		v.rehash(max(16, 2*len(v.Slots)))
	}
	slot, id := v.find(word)
	if id < 0 {
		id = v.Len()
		v.Text = append(v.Text, word...)
		v.Ends = append(v.Ends, uint64(len(v.Text)))
		v.Counts = append(v.Counts, 0)
		v.Slots[slot] = uint32(id + 1)
	}
	v.Counts[id] += count
	return id
}

// find returns the slot that holds word and its id, or a free slot and -1.
func (v *Vocabulary) find(word string) (slot, id int) {
	mask := len(v.Slots) - 1
	slot = int(xxh3.HashString(word) & math.MaxInt32)
	for range v.Slots {
		slot &= mask
		id = int(v.Slots[slot]) - 1
		if id < 0 || string(v.Bytes(id)) == word {
			return slot, id
		}
		slot++
	}
	return 0, -1
}

func (v *Vocabulary) rehash(slots int) {
	v.Slots = make([]uint32, slots)
	for id := range v.Len() {
		slot := int(xxh3.Hash(v.Bytes(id)) & uint64(slots-1))
		for v.Slots[slot] != 0 {
			slot = (slot + 1) & (slots - 1)
		}
		v.Slots[slot] = uint32(id + 1)
	}
}

// Reset empties the vocabulary and keeps its memory.
func (v *Vocabulary) Reset() {
	v.Text, v.Ends, v.Counts = v.Text[:0], v.Ends[:0], v.Counts[:0]
	clear(v.Slots)
}

// Size returns the bytes of memory that the words take.
func (v *Vocabulary) Size() int { return len(v.Text) + (8+8+4*4)*v.Len() }

// Total returns the sum of the counts.
func (v *Vocabulary) Total() uint64 {
	var total uint64
	for _, n := range v.Counts {
		total += n
	}
	return total
}

// ByCount returns a copy with the most frequent words first, and words of
// equal count in byte order.
func (v *Vocabulary) ByCount() *Vocabulary {
	order := make([]int32, v.Len())
	for id := range order {
		order[id] = int32(id)
	}
	slices.SortFunc(order, func(a, b int32) int {
		if c := cmp.Compare(v.Counts[b], v.Counts[a]); c != 0 {
			return c
		}
		return slices.Compare(v.Bytes(int(a)), v.Bytes(int(b)))
	})
	sorted := &Vocabulary{
		Text: make([]byte, 0, len(v.Text)), Ends: make([]uint64, 0, v.Len()), Counts: make([]uint64, 0, v.Len()),
		Slots: make([]uint32, len(v.Slots)),
	}
	for _, id := range order {
		sorted.Add(raw.String(v.Bytes(int(id))), v.Counts[id])
	}
	return sorted
}

// Validate checks that arrays from a file fit together, so that no method can
// read out of bounds.
func (v *Vocabulary) Validate() error {
	n := v.Len()
	if n > MaxWords || len(v.Counts) != n || len(v.Slots) < n || len(v.Slots)&(len(v.Slots)-1) != 0 {
		return errors.New("the vocabulary's arrays differ in length")
	}
	if n > 0 && (v.Ends[n-1] > uint64(len(v.Text)) || !slices.IsSorted(v.Ends) || slices.Max(v.Slots) > uint32(n)) {
		return errors.New("the vocabulary points outside itself")
	}
	return nil
}
