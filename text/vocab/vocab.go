// Package vocab numbers words. A word is any string of bytes.
package vocab

import (
	"errors"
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
	// Slots is a hash table of 2^k places, searched in turn from the low bits of
	// a word's XXH3-64. A place is 0 if free. Else its low k bits are id + 1, and
	// the others are those of the hash's high half, to save most comparisons.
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

// ID returns the number of a word and true, or -1 and false.
func (v *Vocabulary) ID(word string) (int, bool) {
	_, id := v.find(word, xxh3.HashString(word))
	return id, id >= 0
}

// Add adds count to a word's count and returns its id. A new word goes last.
func (v *Vocabulary) Add(word string, count uint64) int {
	if 2*v.Len() >= len(v.Slots) {
		v.Reserve(max(8, 2*v.Len()))
	}
	hash := xxh3.HashString(word)
	slot, id := v.find(word, hash)
	if id < 0 {
		id = v.Len()
		v.Text = append(v.Text, word...)
		v.Ends = append(v.Ends, uint64(len(v.Text)))
		v.Counts = append(v.Counts, count)
		v.Slots[slot] = v.tag(hash) | uint32(id+1)
	} else if count > 0 {
		v.Counts[id] += count
	}
	return id
}

// AddAll adds 1 to the count of each of some words, and sets their ids. In a large
// vocabulary it is faster than [Vocabulary.Add], since their waits for memory overlap.
func (v *Vocabulary) AddAll(ids []uint32, words []string) {
	const group = 64
	for from := 0; from < len(words); from += group {
		to := min(len(words), from+group)
		v.Prefetch(words[from:to], ids[from:to])
		for i := from; i < to; i++ {
			ids[i] = uint32(v.Add(words[i], 1))
		}
	}
}

// IDs is [Vocabulary.ID] for many words, as fast as [Vocabulary.AddAll].
func (v *Vocabulary) IDs(ids []int, words []string) {
	var scratch [64]uint32
	for i, word := range words {
		if i%len(scratch) == 0 {
			group := words[i:min(len(words), i+len(scratch))]
			v.Prefetch(group, scratch[:len(group)])
		}
		ids[i], _ = v.ID(word)
	}
}

// Prefetch draws into the cache what adding some words will read. Within each of
// its loops no load waits for another, so their misses overlap. Go has no prefetch
// instruction, so the values are stored in scratch, or the loads would be dropped.
func (v *Vocabulary) Prefetch(words []string, scratch []uint32) {
	if v.Len() == 0 {
		return
	}
	mask := uint32(len(v.Slots) - 1)
	for i, word := range words {
		scratch[i] = uint32(xxh3.HashString(word))
	}
	for i, hash := range scratch {
		scratch[i] = max(1, v.Slots[hash&mask]&mask) - 1 // the likely id
	}
	for i, id := range scratch {
		if int(id) < len(v.Ends) && v.Ends[id] > 0 { // a file's slots may be damaged
			scratch[i] = uint32(v.Counts[id]) + uint32(v.Text[v.Ends[id]-1])
		}
	}
}

// tag returns the bits of a hash that a slot holds above the id.
func (v *Vocabulary) tag(hash uint64) uint32 { return uint32(hash>>32) &^ uint32(len(v.Slots)-1) }

// find returns the slot that holds word and its id, or a free slot and -1.
func (v *Vocabulary) find(word string, hash uint64) (slot uint32, id int) {
	mask, tag := uint32(len(v.Slots)-1), v.tag(hash)
	for i := range v.Slots {
		slot = (uint32(hash) + uint32(i)) & mask
		entry := v.Slots[slot]
		if entry == 0 {
			break
		}
		id = int(entry&mask) - 1
		inRange := uint(id) < uint(v.Len()) // a file's slots may be damaged
		if entry&^mask == tag && inRange && string(v.Bytes(id)) == word {
			return slot, id
		}
	}
	return slot, -1
}

// Reserve makes room for n words in all.
func (v *Vocabulary) Reserve(n int) {
	if 2*n <= len(v.Slots) {
		return
	}
	meanLength := len(v.Text)/max(1, v.Len()) + 1
	v.Text = raw.Grow(v.Text, n*meanLength)
	v.Ends = raw.Grow(v.Ends, n)
	v.Counts = raw.Grow(v.Counts, n)
	v.Slots = raw.Make[uint32](slotsFor(n))
	mask := uint32(len(v.Slots) - 1)
	for id := range v.Len() {
		hash := xxh3.Hash(v.Bytes(id))
		slot := uint32(hash) & mask
		for v.Slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		v.Slots[slot] = v.tag(hash) | uint32(id+1)
	}
}

// Reset empties the vocabulary and keeps its memory.
func (v *Vocabulary) Reset() {
	v.Text, v.Ends, v.Counts = v.Text[:0], v.Ends[:0], v.Counts[:0]
	clear(v.Slots)
}

// Size returns the bytes of memory that the words take.
func (v *Vocabulary) Size() int {
	const perWord = 8 + 8 + 4*4 // an end, a count and up to four slots
	return len(v.Text) + perWord*v.Len()
}

// Total returns the sum of the counts.
func (v *Vocabulary) Total() uint64 {
	var total uint64
	for _, n := range v.Counts {
		total += n
	}
	return total
}

// Hash identifies the words and their order.
func (v *Vocabulary) Hash() uint64 { return xxh3.HashSeed(v.Text, xxh3.Hash(raw.Bytes(v.Ends))) }

// Validate checks that arrays from a file fit together, so that no method can
// read out of bounds.
func (v *Vocabulary) Validate() error {
	n := v.Len()
	if n > MaxWords || len(v.Counts) != n || len(v.Slots) < n || len(v.Slots)&(len(v.Slots)-1) != 0 {
		return errors.New("the vocabulary's arrays differ in length")
	}
	if n > 0 && (v.Ends[n-1] > uint64(len(v.Text)) || !slices.IsSorted(v.Ends)) {
		return errors.New("the vocabulary points outside itself")
	}
	return nil
}

// Clone returns a copy that shares no memory with v.
func (v *Vocabulary) Clone() *Vocabulary {
	return &Vocabulary{slices.Clone(v.Text), slices.Clone(v.Ends), slices.Clone(v.Counts), slices.Clone(v.Slots)}
}
