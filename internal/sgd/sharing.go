package sgd

import (
	"math/bits"

	"github.com/wordloom/wordloom/internal/simd"
)

// Use is a list of rows that a worker will change in a round.
type Use struct {
	Rows []uint32
	// Weight says how far one use moves a row, with a skip-gram input as 1.
	Weight float32
}

// table lets workers change rows of one matrix in the same round without a
// race. A row that only one of them uses is changed in place. For a row that
// several use, each works on a copy, and the copies are merged afterwards.
//
// Sets of rows are bitmaps, whose words are called groups.
type table struct {
	matrix *simd.Matrix
	shared []uint64
	views  []view
}

// view is one worker's part in a round.
type view struct {
	uses   []Use
	used   []uint64
	copied []group
	first  uint32   // the row of its first copy; they follow in the order of their originals
	weight []uint32 // how much each copy is used, in 1/unit

	// Scratch space.
	rows   []uint32
	merger merger
	next   [1]uint32
	_      [64]byte // keeps the next view off this cache line
}

// ahead is how many rows before their turn rows are prefetched.
const ahead = 8

// group says which of 64 rows a worker has copied, and how many it copied before them.
type group struct {
	bits   uint64
	before uint32
}

// newTable shares the first rows of matrix. Each worker's copies take up to
// maxCopies rows, from the given row on.
func newTable(matrix *simd.Matrix, rows, maxCopies int, firstCopies []uint32) *table {
	groups := (rows + 63) / 64
	t := &table{matrix: matrix, shared: make([]uint64, groups), views: make([]view, len(firstCopies))}
	for w, first := range firstCopies {
		t.views[w] = view{
			used: make([]uint64, groups), copied: make([]group, groups), first: first, weight: make([]uint32, maxCopies+1),
		}
	}
	return t
}

// claim records what a worker will use in the next round.
func (t *table) claim(worker int, uses []Use) {
	v := &t.views[worker]
	v.uses = uses
	used := v.used
	clear(used)
	for _, use := range uses {
		for _, row := range use.Rows {
			used[row/64] |= 1 << (row % 64)
		}
	}
}

// findShared marks the rows that two or more workers claimed, in one of
// len(t.views) parts of the matrix.
func (t *table) findShared(part int) {
	parts := len(t.views)
	for g := part * len(t.shared) / parts; g < (part+1)*len(t.shared)/parts; g++ {
		var once, twice uint64
		for w := range t.views {
			used := t.views[w].used[g]
			twice |= once & used
			once |= used
		}
		t.shared[g] = twice
	}
}

// checkOut copies a worker's shared rows, and points its uses at the copies.
func (t *table) checkOut(worker int) {
	v := &t.views[worker]
	rows := v.rows[:0]
	for g, shared := range t.shared {
		set := shared & v.used[g]
		v.copied[g] = group{set, uint32(len(rows))}
		for ; set != 0; set &= set - 1 {
			rows = append(rows, uint32(g*64+bits.TrailingZeros64(set)))
		}
	}
	v.rows = rows
	for i, row := range rows {
		if i+ahead < len(rows) {
			v.next[0] = v.first + uint32(i+ahead)
			t.matrix.Prefetch(rows[i+ahead:][:1])
			t.matrix.Acquire(v.next[:])
		}
		copy(t.matrix.Row(v.first+uint32(i)), t.matrix.Row(row))
	}

	clear(v.weight[:len(rows)+1])
	for _, use := range v.uses {
		renumber(use.Rows, v.copied, v.first, v.weight, uint32(use.Weight*unit+0.5))
	}
}

// unit is a weight of 1. Whole numbers add up faster.
const unit = 1 << 10

// renumber points rows at their copies, if they have any, and adds gain to the
// weights of those. It has no branches, which would be mispredicted.
//
//go:noinline
func renumber(rows []uint32, copied []group, first uint32, weight []uint32, gain uint32) {
	for i, row := range rows {
		g := &copied[row/64]
		upTo := g.bits << (^row % 64) // the row's bit is now the highest
		index := g.before + uint32(bits.OnesCount64(upTo<<1))
		isCopy := uint32(int64(upTo) >> 63) // all ones, or 0
		weight[index] += gain & isCopy
		rows[i] = row ^ (row^(first+index))&isCopy // first + index for a copy, or else row
	}
}
