// Package topk keeps the best few of many scored items.
package topk

import (
	"math"
	"slices"
)

// Item is a scored id. Of two with equal scores, the lower id is better.
type Item struct {
	ID    int
	Score float32
}

func (a Item) worseThan(b Item) bool { return a.Score < b.Score || a.Score == b.Score && a.ID > b.ID }

// List keeps the k best items that it has been given.
type List struct {
	k     int
	floor float32
	heap  []Item // the worst first
}

// New returns an empty list for k > 0 items.
func New(k int) List {
	return List{k: k, floor: float32(math.Inf(-1)), heap: make([]Item, 0, min(k, 64))}
}

// Floor returns the score that a later id must beat to enter.
func (l *List) Floor() float32 { return l.floor }

// Add offers an item.
func (l *List) Add(item Item) {
	h, i := l.heap, 0
	switch {
	case len(h) < l.k:
		h = append(h, item)
		for i = len(h) - 1; i > 0 && item.worseThan(h[(i-1)/2]); i = (i - 1) / 2 {
			h[i] = h[(i-1)/2]
		}
	case h[0].worseThan(item):
		for child := 1; child < len(h); i, child = child, 2*child+1 {
			if child+1 < len(h) && h[child+1].worseThan(h[child]) {
				child++
			}
			if !h[child].worseThan(item) {
				break
			}
			h[i] = h[child]
		}
	default:
		return
	}
	h[i] = item
	if l.heap = h; len(h) == l.k {
		l.floor = h[0].Score
	}
}

// Merge offers all of other's items.
func (l *List) Merge(other *List) {
	for _, item := range other.heap {
		l.Add(item)
	}
}

// Sorted returns the items, the best first. The list must not be used afterwards.
func (l *List) Sorted() []Item {
	slices.SortFunc(l.heap, func(a, b Item) int {
		if a.worseThan(b) {
			return 1
		}
		return -1
	})
	return l.heap
}
