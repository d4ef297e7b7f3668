package sgd

import (
	"math"
	"sort"
	"unsafe"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
)

// Halves fills dst with some rows of m in float16, which is how a matrix goes to other machines.
func Halves(dst []uint16, m *simd.Matrix) {
	parallel.Ranges(0, m.Rows(), 1024, func(_, from, to int) {
		for row := from; row < to; row++ {
			values := m.Row(uint32(row))
			halves := dst[row*len(values):][:len(values)]
			for i, x := range values {
				halves[i] = half(x)
			}
		}
	})
}

// half rounds to float16 without a branch. Below 2⁻¹⁴ it keeps only that a number is tiny.
func half(x float32) uint16 {
	const rebias, infinity = (127 - 15) << 10, 31 << 10
	bits := math.Float32bits(x)
	magnitude := int32(bits&^(1<<31)+1<<12)>>13 - rebias
	return uint16(bits>>16)&(1<<15) | uint16(max(0, min(infinity, magnitude)))
}

// Changes is what comes back: the rows that moved, in order, with a byte for each number of a move.
type Changes struct {
	dim   int
	heads []change
	codes []int8
}

type change struct {
	row         uint32
	convergence float32 // see the merge rule
	step        float32 // the value of a code of 1
}

const changeSize = int(unsafe.Sizeof(change{}))

func newChanges(dim, rows int) Changes {
	return Changes{dim, make([]change, 0, rows), make([]int8, 0, rows*dim)}
}

func (c *Changes) add(head change, move []float32) {
	const rounder = 3 << 22 // adding it leaves a whole number in the lowest bits
	head.step = simd.Largest(move) / math.MaxInt8
	perStep := 1 / max(head.step, 1e-30)
	c.heads = append(c.heads, head)
	c.codes = c.codes[:len(c.codes)+len(move)]
	codes := c.codes[len(c.codes)-len(move):][:len(move)]
	for i, x := range move {
		codes[i] = int8(math.Float32bits(float32(x*perStep) + rounder))
	}
}

// Rows returns the changes of the rows [from, to).
func (c Changes) Rows(from, to int) Changes {
	find := func(row int) int {
		return sort.Search(len(c.heads), func(i int) bool { return int(c.heads[i].row) >= row })
	}
	first, end := find(from), find(to)
	return Changes{c.dim, c.heads[first:end], c.codes[first*c.dim : end*c.dim]}
}

// Pack returns bytes to be joined, for [UnpackChanges].
func (c Changes) Pack() [][]byte { return [][]byte{raw.Memory(c.heads), raw.Memory(c.codes)} }

// UnpackChanges reads aligned bytes in place.
func UnpackChanges(packed []byte, dim int) Changes {
	rows := len(packed) / (changeSize + dim)
	heads := unsafe.Slice((*change)(unsafe.Pointer(unsafe.SliceData(packed))), rows)
	return Changes{dim, heads, raw.Values[int8](packed[rows*changeSize:])}
}

// ApplyChanges adds the merged changes of several machines to m.
func ApplyChanges(m *simd.Matrix, all []Changes) {
	parallel.Ranges(0, m.Rows(), 4096, func(_, from, to int) {
		merge(all, from, to, func(head change, move []float32) { simd.Mix(m.Line(int(head.row)), move, 1, 1) })
	})
}

// MergeChanges returns several machines' changes of the rows [from, to) as one's.
func MergeChanges(all []Changes, from, to int) Changes {
	merged := newChanges(all[0].dim, to-from)
	merge(all, from, to, func(head change, move []float32) { merged.add(head, move[:merged.dim]) })
	return merged
}

// merge visits each row that moved, with its merged move as a whole line.
func merge(all []Changes, from, to int, visit func(change, []float32)) {
	var cursors []Changes
	for _, c := range all {
		cursors = append(cursors, c.Rows(from, to))
	}
	scratch := simd.NewMatrix(2, all[0].dim)
	sum, move := scratch.Line(0), scratch.Line(1)
	for row := uint32(from); row < uint32(to); row++ {
		var changed tally
		for i := range cursors {
			if c := &cursors[i]; len(c.heads) > 0 && c.heads[0].row == row {
				changed.add(c.heads[0].convergence)
				simd.WidenBytes(move[:c.dim], c.codes, c.heads[0].step)
				simd.Mix(sum, move, 1, 1)
				c.heads, c.codes = c.heads[1:], c.codes[c.dim:]
			}
		}
		if changed.copies > 0 {
			simd.Scale(sum, changed.scale())
			visit(change{row: row, convergence: changed.sequential}, sum)
			clear(sum)
		}
	}
}
