package chart

import (
	"iter"
	"slices"
)

type box struct{ x, y, width, height float64 }

// mask marks the pixels that are taken.
type mask struct {
	width, height int
	taken         []bool
}

func newMask(width, height int) *mask { return &mask{width, height, make([]bool, width*height)} }

// rows yields the pixels that a box touches, as far as they are in the picture.
func (m *mask) rows(b box) iter.Seq[[]bool] {
	return func(yield func([]bool) bool) {
		left, right := max(0, int(b.x)), min(m.width, int(b.x+b.width)+1)
		for y := max(0, int(b.y)); y < min(m.height, int(b.y+b.height)+1); y++ {
			if !yield(m.taken[y*m.width:][left:right]) {
				return
			}
		}
	}
}

func (m *mask) isFree(b box) bool {
	if b.x < 0 || b.y < 0 || b.x+b.width >= float64(m.width) || b.y+b.height >= float64(m.height) {
		return false
	}
	for row := range m.rows(b) {
		if slices.Contains(row, true) {
			return false
		}
	}
	return true
}

func (m *mask) add(b box) {
	for row := range m.rows(b) {
		for x := range row {
			row[x] = true
		}
	}
}
