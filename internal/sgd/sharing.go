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
	rows   uint32
	shared []uint64
	views  []view
	cuts   []uint32 // see cutBlocks
}

// view is one worker's part in a round.
type view struct {
	uses   []Use
	used   []uint64
	copied []group
	first  uint32 // the row of its first copy; they follow in the order of their originals

	// For each copy:
	originals    []uint32
	weights      []uint32 // how much it is used, in 1/unit
	convergences []float32

	_ [64]byte // keeps the next view off this cache line
}

// group says which of 64 rows a worker has copied, and how many it copied before them.
type group struct {
	bits   uint64
	before uint32
}

// copiesBefore returns how many rows below one the worker has copied.
func (v *view) copiesBefore(row uint32) uint32 {
	g := v.copied[row/64]
	return g.before + uint32(bits.OnesCount64(g.bits&(1<<(row%64)-1)))
}

// newTable shares the first rows of matrix. Each worker's copies take up to
// maxCopies rows, from the given row on.
func newTable(matrix *simd.Matrix, rows, maxCopies int, firstCopies []uint32) *table {
	groups := rows/64 + 1
	t := &table{matrix: matrix, rows: uint32(rows), shared: make([]uint64, groups), views: make([]view, len(firstCopies))}
	for w, first := range firstCopies {
		t.views[w] = view{
			used: make([]uint64, groups), copied: make([]group, groups), first: first,
			weights: make([]uint32, maxCopies+1), convergences: make([]float32, maxCopies+simd.Lanes),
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
func (t *table) checkOut(worker int, rate float32) {
	v := &t.views[worker]
	originals := v.originals[:0]
	for g, shared := range t.shared {
		set := shared & v.used[g]
		v.copied[g] = group{set, uint32(len(originals))}
		for ; set != 0; set &= set - 1 {
			originals = append(originals, uint32(g*64+bits.TrailingZeros64(set)))
		}
	}
	v.originals = originals

	clear(v.weights[:len(originals)+1])
	for _, use := range v.uses {
		renumber(use.Rows, v.copied, v.first, v.weights, uint32(use.Weight*unit+0.5))
	}
	squaredLengths := v.convergences
	t.matrix.CopyRows(v.first, originals, squaredLengths)
	for i, weight := range v.weights[:len(originals)] {
		v.convergences[i] = convergence(float32(weight)/unit, rate, squaredLengths[i])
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
