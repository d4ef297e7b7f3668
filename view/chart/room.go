package chart

import (
	"iter"
	"slices"
)

type box struct{ x, y, width, height float64 }

// room marks the pixels that are taken.
type room struct {
	width, height int
	taken         []bool
}

func newRoom(width, height int) *room { return &room{width, height, make([]bool, width*height)} }

// rows yields the pixels that a box touches, as far as they are in the picture.
func (r *room) rows(b box) iter.Seq[[]bool] {
	return func(yield func([]bool) bool) {
		left, right := max(0, int(b.x)), min(r.width, int(b.x+b.width)+1)
		for y := max(0, int(b.y)); y < min(r.height, int(b.y+b.height)+1); y++ {
			if !yield(r.taken[y*r.width:][left:right]) {
				return
			}
		}
	}
}

func (r *room) isFree(b box) bool {
	if b.x < 0 || b.y < 0 || b.x+b.width >= float64(r.width) || b.y+b.height >= float64(r.height) {
		return false
	}
	for row := range r.rows(b) {
		if slices.Contains(row, true) {
			return false
		}
	}
	return true
}

func (r *room) take(b box) {
	for row := range r.rows(b) {
		for x := range row {
			row[x] = true
		}
	}
}
