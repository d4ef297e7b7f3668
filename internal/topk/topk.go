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

// WorseThan reports whether a ranks after b.
func (a Item) WorseThan(b Item) bool { return a.Score < b.Score || a.Score == b.Score && a.ID > b.ID }

// List keeps the k best items that it has been given.
type List struct {
	k     int
	floor float32
	items []Item // once there are k, a heap with the worst at its root
}

// New returns an empty list for k > 0 items.
func New(k int) List {
	return List{k: k, floor: float32(math.Inf(-1)), items: make([]Item, 0, min(k, 64))}
}

// Reset empties the list for k > 0 items, and keeps its memory.
func (l *List) Reset(k int) { *l = List{k: k, floor: float32(math.Inf(-1)), items: l.items[:0]} }

// Floor returns the score that a later id must beat to enter.
func (l *List) Floor() float32 { return l.floor }

// Add offers an item.
func (l *List) Add(item Item) {
	switch {
	case len(l.items) < l.k:
		l.items = append(l.items, item)
		if len(l.items) < l.k {
			return
		}
		for i := l.k/2 - 1; i >= 0; i-- {
			siftDown(l.items, i, l.items[i])
		}
	case l.items[0].WorseThan(item):
		siftDown(l.items, 0, item)
	default:
		return
	}
	l.floor = l.items[0].Score
}

// siftDown puts item in place of heap[i], or as far below it as the order asks.
func siftDown(heap []Item, i int, item Item) {
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child+1].WorseThan(heap[child]) {
			child++
		}
		if !heap[child].WorseThan(item) {
			break
		}
		heap[i] = heap[child]
		i = child
	}
	heap[i] = item
}

// Merge offers all of other's items.
func (l *List) Merge(other *List) {
	for _, item := range other.items {
		l.Add(item)
	}
}

// Sorted returns the items, the best first. The list must be reset before any other use.
func (l *List) Sorted() []Item {
	slices.SortFunc(l.items, func(a, b Item) int {
		if a.WorseThan(b) {
			return 1
		}
		return -1
	})
	return l.items
}
