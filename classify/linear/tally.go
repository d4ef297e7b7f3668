package linear

import (
	"math/bits"
	"slices"
)

// tally counts the features of a group, in memory that grows only with the distinct ones.
type tally struct {
	keys   []uint32 // as they first appear
	counts []float32
	slots  []uint32 // a hash table of 1 + the places in keys
}

func (t *tally) reset() { t.keys, t.counts, t.slots = t.keys[:0], t.counts[:0], t.slots[:0] }

// slot returns that of a key, or the free one where it belongs.
func (t *tally) slot(key uint32) *uint32 {
	mask := uint32(len(t.slots) - 1)
	at := key & mask
	for t.slots[at] != 0 && t.keys[t.slots[at]-1] != key {
		at = (at + 1) & mask
	}
	return &t.slots[at]
}

func (t *tally) add(features []feature) {
	if most := len(t.keys) + len(features); 2*most > len(t.slots) {
		size := 4 << bits.Len(uint(most))
		t.slots = slices.Grow(t.slots[:0], size)[:size]
		clear(t.slots)
		for place, key := range t.keys {
			*t.slot(key) = uint32(1 + place)
		}
	}
	for _, f := range features {
		if slot := t.slot(f.key); *slot != 0 {
			t.counts[*slot-1]++
		} else {
			t.keys, t.counts = append(t.keys, f.key), append(t.counts, 1)
			*slot = uint32(len(t.keys))
		}
	}
}
