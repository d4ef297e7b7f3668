package vocab

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
)

// piece is how many words a core takes at a time.
const piece = 1 << 11

// Append adds a word that is known to be new. No word can be found or added until [Vocabulary.Index] is called.
func (v *Vocabulary) Append(word string, count uint64) {
	v.Text = append(v.Text, word...)
	v.Ends = append(v.Ends, uint64(len(v.Text)))
	v.Counts = append(v.Counts, count)
}

// Index makes the hash table on all cores. Where two words want a slot, the earlier gets it and
// the later moves on, so the table is the one that adding them in order makes (Shun and Blelloch 2014).
func (v *Vocabulary) Index() {
	if v.Len() == 0 {
		return
	}
	v.Slots = raw.Make[uint32](slotsFor(v.Len()))
	mask := uint32(len(v.Slots) - 1)
	parallel.Ranges(0, v.Len(), piece, func(_, from, to int) {
		var hashes [piece]uint64
		for id := from; id < to; id++ {
			hashes[id-from] = xxh3.Hash(v.Bytes(id))
		}
		for _, hash := range hashes[:to-from] {
			atomic.LoadUint32(&v.Slots[uint32(hash)&mask]) // these misses overlap, unlike those of swaps
		}
		for i, hash := range hashes[:to-from] {
			entry := v.tag(hash) | uint32(from+i+1)
			for slot := uint32(hash) & mask; entry != 0; {
				held := atomic.LoadUint32(&v.Slots[slot])
				if held != 0 && held&mask < entry&mask {
					slot = (slot + 1) & mask
				} else if atomic.CompareAndSwapUint32(&v.Slots[slot], held, entry) {
					entry, slot = held, (slot+1)&mask
				}
			}
		}
	})
}

// slotsFor is the size of a hash table that n words fill at most by half.
func slotsFor(n int) int { return 1 << bits.Len(uint(2*n-1)) }

// Join lists the words of some lists in turn, on all cores. They must all differ. It needs no index and makes none.
func Join(lists ...*Vocabulary) *Vocabulary {
	type place struct{ word, text int }
	starts := make([]place, len(lists)+1)
	for i, list := range lists {
		starts[i+1] = place{starts[i].word + list.Len(), starts[i].text + len(list.Text)}
	}
	end := starts[len(lists)]
	v := &Vocabulary{Text: raw.Make[byte](end.text), Ends: raw.Make[uint64](end.word), Counts: raw.Make[uint64](end.word)}
	parallel.For(0, len(lists), func(_, i int) {
		start := starts[i]
		copy(v.Text[start.text:], lists[i].Text)
		copy(v.Counts[start.word:], lists[i].Counts)
		for id, end := range lists[i].Ends {
			v.Ends[start.word+id] = uint64(start.text) + end
		}
	})
	return v
}

// OfDistinct makes a vocabulary on all cores, of n words that differ.
func OfDistinct(n int, word func(id int) (string, uint64)) *Vocabulary {
	v := Join(parallel.Map(n, piece, func(from, to int) *Vocabulary {
		list := &Vocabulary{Ends: make([]uint64, 0, to-from), Counts: make([]uint64, 0, to-from)}
		for id := from; id < to; id++ {
			list.Append(word(id))
		}
		return list
	})...)
	v.Index()
	return v
}

// ByCount returns at most n of the words: the most frequent first, and words of
// equal count in byte order.
func (v *Vocabulary) ByCount(n int) *Vocabulary {
	order := v.order(func(id int) uint64 { return v.Counts[id] })
	return OfDistinct(min(n, len(order)), func(i int) (string, uint64) { return raw.String(v.Bytes(order[i].id)), v.Counts[order[i].id] })
}

// BySpelling returns the ids in the byte order of their words.
func (v *Vocabulary) BySpelling() []uint32 {
	ids := make([]uint32, v.Len())
	for i, key := range v.order(func(int) uint64 { return 0 }) {
		ids[i] = uint32(key.id)
	}
	return ids
}

type sortKey struct {
	rank, head uint64 // head is the word's first bytes, which settle most ties
	id         int
}

// order sorts the words by falling rank, and then in byte order.
func (v *Vocabulary) order(rank func(id int) uint64) []sortKey {
	keys := raw.Make[sortKey](v.Len())
	parallel.Ranges(0, len(keys), piece, func(_, from, to int) {
		for id := from; id < to; id++ {
			var head [8]byte
			copy(head[:], v.Bytes(id))
			keys[id] = sortKey{rank(id), binary.BigEndian.Uint64(head[:]), id}
		}
	})
	parallel.SortFunc(keys, func(a, b sortKey) int {
		switch {
		case a.rank != b.rank:
			return cmp.Compare(b.rank, a.rank)
		case a.head != b.head:
			return cmp.Compare(a.head, b.head)
		}
		return bytes.Compare(v.Bytes(a.id), v.Bytes(b.id))
	})
	return keys
}
