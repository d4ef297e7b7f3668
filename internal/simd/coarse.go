package simd

import (
	"math"
	"unsafe"

	"github.com/wordloom/wordloom/internal/raw"
)

// coarseBlock is the number of rows that a [Coarse] keeps side by side.
const coarseBlock = lineFloats

// Coarse is rows rounded to a byte for each number, so that reading them takes
// a quarter of the time. Four numbers share a code: number j is the code shifted
// left by j bytes, as a signed whole number, times the row's step.
type Coarse struct {
	codes []uint32 // by block, then by four dimensions, then by row
	quads int
}

// NewCoarse returns rows of zeros.
func NewCoarse(rows, dim int) *Coarse {
	quads := (dim + 3) / 4
	return &Coarse{raw.Make[uint32](Stride(rows) * quads), quads}
}

// Set rounds v into row i. It returns the step, and the length of what was lost.
func (c *Coarse) Set(i int, v []float32) (step, lost float32) {
	top := Largest(v)
	if top == 0 {
		return 0, 0
	}
	const unit = 1 << 24 // the value of a code's highest byte
	step = top / (126 * unit)
	perStep := 1 / step
	codes := c.codes[i/coarseBlock*coarseBlock*c.quads+i%coarseBlock:]
	for q := range c.quads {
		// A number is read with the bytes of the later ones as its fraction. So
		// those come first, and each byte is rounded with them in place.
		var code uint32
		for k := min(4*q+4, len(v)) - 1; k >= 4*q; k-- {
			fraction := code >> 8
			want := int32(v[k] * perStep)
			code = (uint32(want)-fraction+unit/2)&^(unit-1) | fraction
			miss := float32(int32(code) - want)
			lost += miss * miss
		}
		codes[q*coarseBlock] = code
	}
	return step, step * float32(math.Sqrt(float64(lost)))
}

// Dots sets dst to x's dot products with the rows from first on, in steps. first
// and len(dst) are multiples of coarseBlock, and x is padded with zeros to a multiple of 4.
func (c *Coarse) Dots(dst []float32, first int, x []float32) {
	active.coarse(dst, unsafe.SliceData(c.codes[first*c.quads:][:len(dst)*c.quads]), x[:4*c.quads])
}

func coarseGo(dst []float32, codes *uint32, x []float32) {
	clear(dst)
	quads := len(x) / 4
	for at, code := range unsafe.Slice(codes, len(dst)*quads) {
		line := at / coarseBlock
		row := line/quads*coarseBlock + at%coarseBlock
		quad := line % quads
		for j, y := range x[4*quad:][:4] {
			dst[row] += y * float32(int32(code<<(8*j)))
		}
	}
}
