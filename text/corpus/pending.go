package corpus

import (
	"cmp"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/parallel"
)

// maxPending bounds a [Pending]. Beyond it the rarest words are forgotten, and of
// equally rare ones those that the last corpus lacked.
const maxPending = 1 << 20

// Pending has the counts of the words that earlier corpora had too seldom for the
// vocabulary, so that they can add up. It holds no spellings.
type Pending struct {
	// Hashes lists the words' XXH3-64 in order, and Counts runs beside it.
	Hashes []uint64
	Counts []uint32
}

// tally adds a corpus's rare words to those that were pending. A nil tally keeps nothing.
type tally struct {
	earlier  *Pending
	replaced []bool // marks those of earlier that are in rare
	rare     []pendingWord
}

type pendingWord struct {
	hash       uint64
	count, age uint32
}

func newTally(earlier *Pending) *tally {
	if earlier == nil {
		return nil
	}
	return &tally{earlier: earlier, replaced: make([]bool, len(earlier.Hashes))}
}

// reaches reports whether a rare word's count and its earlier one add up to
// minCount. If they do not, their sum is appended to pending. Cores may call it at once for different words.
func (t *tally) reaches(minCount uint64, word []byte, count uint64, pending *[]pendingWord) bool {
	if t == nil {
		return false
	}
	hash := xxh3.Hash(word)
	if i, found := slices.BinarySearch(t.earlier.Hashes, hash); found {
		count += uint64(t.earlier.Counts[i])
		t.replaced[i] = count < minCount
	}
	if count >= minCount {
		return true
	}
	*pending = append(*pending, pendingWord{hash: hash, count: uint32(min(count, math.MaxUint32))})
	return false
}

func (t *tally) add(words []pendingWord) {
	if t == nil {
		return
	}
	if t.rare = append(t.rare, words...); len(t.rare) >= 2*maxPending {
		t.prune()
	}
}

func comparePending(a, b pendingWord) int { return cmp.Compare(a.hash, b.hash) }

func (t *tally) prune() {
	if len(t.rare) > maxPending {
		parallel.SortFunc(t.rare, func(a, b pendingWord) int {
			return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.age, b.age), cmp.Compare(a.hash, b.hash))
		})
		t.rare = t.rare[:maxPending]
	}
}

// pending returns what is pending after the corpus.
func (t *tally) pending() *Pending {
	if t == nil {
		return nil
	}
	for i, replaced := range t.replaced {
		if !replaced {
			t.rare = append(t.rare, pendingWord{hash: t.earlier.Hashes[i], count: t.earlier.Counts[i], age: 1})
		}
	}
	t.prune()
	if !slices.IsSortedFunc(t.rare, comparePending) {
		parallel.SortFunc(t.rare, comparePending)
	}
	p := &Pending{Hashes: slices.Grow([]uint64(nil), len(t.rare)), Counts: slices.Grow([]uint32(nil), len(t.rare))}
	for _, word := range t.rare {
		p.Hashes, p.Counts = append(p.Hashes, word.hash), append(p.Counts, word.count)
	}
	return p
}
