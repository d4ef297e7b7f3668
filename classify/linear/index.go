package linear

import (
	"math"
	"math/bits"
	"slices"
)

// Index numbers the keys of features. Get one from [NewIndex].
type Index struct {
	// slots is a hash table of 2^k places, each 0 or else key·2³² + number + 1.
	slots []uint64
	count int
}

// NewIndex numbers keys in their order.
func NewIndex(keys []uint32) *Index {
	x := &Index{}
	x.reserve(len(keys))
	for _, key := range keys {
		x.Add(key)
	}
	return x
}

// slot returns the place of a key, or the free one where it belongs.
func (x *Index) slot(key uint32) *uint64 {
	mask := uint32(len(x.slots) - 1)
	at := key & mask
	for x.slots[at] != 0 && uint32(x.slots[at]>>32) != key {
		at = (at + 1) & mask
	}
	return &x.slots[at]
}

// fetchBatch is how many places of a large table are read in a loop of their own,
// so that their waits for memory overlap.
const fetchBatch = 64

// absent is the number of no feature.
const absent = math.MaxUint32

// Renumber replaces the keys in a bag by their numbers, and drops those that have none.
func (x *Index) Renumber(b *Bag) {
	var entries [fetchBatch]uint64
	mask := uint32(len(x.slots) - 1)
	for keys := range slices.Chunk(b.IDs, fetchBatch) {
		for k, key := range keys {
			entries[k] = x.slots[key&mask]
		}
		for k, key := range keys {
			entry := entries[k]
			if uint32(entry>>32) != key {
				entry = *x.slot(key)
			}
			keys[k] = uint32(entry) - 1 // which for a free place is absent
		}
	}
	b.Renumber(func(id uint32) (uint32, bool) { return id, id != absent })
}

// find returns the number of a key.
func (x *Index) find(key uint32) (uint32, bool) {
	entry := *x.slot(key)
	return uint32(entry) - 1, entry != 0
}

// Add returns the number of a key, which for a new one is the next.
func (x *Index) Add(key uint32) uint32 {
	if 2*x.count >= len(x.slots) {
		x.reserve(2 * x.count)
	}
	slot := x.slot(key)
	if *slot == 0 {
		x.count++
		*slot = uint64(key)<<32 | uint64(x.count)
	}
	return uint32(*slot) - 1
}

// reserve makes room for n keys, in a table that is at most half full.
func (x *Index) reserve(n int) {
	old := x.slots
	x.slots = make([]uint64, 2<<bits.Len(uint(max(n, 2)-1)))
	for _, entry := range old {
		if entry != 0 {
			*x.slot(uint32(entry >> 32)) = entry
		}
	}
}

// Keys lists the keys by their numbers.
func (x *Index) Keys() []uint32 {
	keys := make([]uint32, x.count)
	for _, entry := range x.slots {
		if entry != 0 {
			keys[uint32(entry)-1] = uint32(entry >> 32)
		}
	}
	return keys
}
