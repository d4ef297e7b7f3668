// Package transitions counts which items follow which in sequences, and guesses
// the next item from those counts.
package transitions

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/topk"
)

// Break ends each sequence in a stream of items' ids.
const Break = math.MaxUint32

// MaxEvents is the length of the longest stream.
const MaxEvents = math.MaxUint32

const (
	// An item that comes d ≤ reach steps after another counts decay^d for it, and
	// one that comes d steps before it the share backward of that.
	reach    = 10
	decay    = 0.8
	backward = 0.5
	// A count becomes a chance as count / (total + smoothing).
	smoothing = 10
	// Recent is how many of a history's last items count. One that is k steps from its end has the weight recency^k.
	Recent  = 20
	recency = 0.7
)

// Table has a row of decayed counts for each item.
type Table struct {
	Counts matrix.Sparse
	// Totals holds the sum of each row before it was cut.
	Totals []float32
}

// Config says what to count.
type Config struct {
	// Items is the number of ids. Each row keeps its Keep highest counts.
	Items, Keep int
	// Wanted, if not nil, marks the only rows to fill.
	Wanted []bool
	// Earlier holds counts of the first ids to add to. It may be empty.
	Earlier Table
	Threads int
}

// Count counts the transitions in a stream. The result does not depend on the threads.
func Count(ctx context.Context, stream []uint32, cfg Config) (Table, error) {
	const rowsPerTask = 32
	places := placesOf(stream, cfg.Items)
	totals := make([]float32, cfg.Items)
	parts := make([]matrix.Sparse, (cfg.Items+rowsPerTask-1)/rowsPerTask)
	sums := make([]*Sums, parallel.Cores(cfg.Threads))
	err := parallel.Try(cfg.Threads, len(parts), func(core, task int) error {
		if sums[core] == nil {
			sums[core] = NewSums(cfg.Items)
		}
		row, part := sums[core], &parts[task]
		for item := task * rowsPerTask; item < min(cfg.Items, (task+1)*rowsPerTask); item++ {
			if cfg.Wanted == nil || cfg.Wanted[item] {
				totals[item] = row.addAround(stream, places.of(item))
			}
			if item < len(cfg.Earlier.Totals) {
				row.addRow(&cfg.Earlier.Counts, item, 1)
				totals[item] += cfg.Earlier.Totals[item]
			}
			row.moveHighest(part, cfg.Keep)
		}
		return ctx.Err()
	})
	if err != nil {
		return Table{}, err
	}
	return Table{*matrix.Stack(cfg.Threads, cfg.Items, parts), totals}, nil
}

// places lists where each item occurs in a stream.
type places struct{ ends, at []uint32 }

func placesOf(stream []uint32, items int) places {
	p := places{ends: make([]uint32, items+2)}
	next := p.ends[1:] // holds the starts, which the filling turns into the ends
	for _, item := range stream {
		if item != Break {
			next[item+1]++
		}
	}
	for item := range items {
		next[item+1] += next[item]
	}
	p.at = make([]uint32, next[items])
	for i, item := range stream {
		if item != Break {
			p.at[next[item]] = uint32(i)
			next[item]++
		}
	}
	return p
}

func (p places) of(item int) []uint32 { return p.at[p.ends[item]:p.ends[item+1]] }

// Sums holds a positive number for some of the items.
type Sums struct {
	// Items lists those that have one, and Of is zero for all others.
	Items []uint32
	Of    []float32
	_     [128 - 48]byte // keeps another core's off this cache line
}

// NewSums returns empty sums for so many items.
func NewSums(items int) *Sums { return &Sums{Of: make([]float32, items)} }

func (s *Sums) add(item uint32, x float32) {
	if s.Of[item] == 0 && x > 0 {
		s.Items = append(s.Items, item)
	}
	s.Of[item] += x
}

func (s *Sums) addRow(counts *matrix.Sparse, row int, weight float32) {
	items, values := counts.Row(row)
	for i, item := range items {
		s.add(item, weight*values[i])
	}
}

// addAround adds the neighbours of some places in a stream, and returns their weight.
func (s *Sums) addAround(stream, places []uint32) float32 {
	total := 0.0
	walk := func(from, step int, weight float32) {
		sum := float32(0)
		for i, d := from+step, 0; d < reach && uint(i) < uint(len(stream)) && stream[i] != Break; i, d = i+step, d+1 {
			weight *= decay
			s.add(stream[i], weight)
			sum += weight
		}
		total += float64(sum)
	}
	for _, at := range places {
		walk(int(at), 1, 1)
		walk(int(at), -1, backward)
	}
	return float32(total)
}

// moveHighest ends a row of dst with the n highest sums, and clears s.
func (s *Sums) moveHighest(dst *matrix.Sparse, n int) {
	if len(s.Items) <= n {
		slices.Sort(s.Items)
		for _, item := range s.Items {
			dst.Add(item, s.Of[item])
		}
	} else {
		highest := s.Highest(n)
		slices.SortFunc(highest, func(a, b topk.Item) int { return cmp.Compare(a.ID, b.ID) })
		for _, cell := range highest {
			dst.Add(uint32(cell.ID), cell.Score)
		}
	}
	dst.EndRow()
	s.Clear()
}

// Highest returns the n highest sums that are above zero, the highest first.
func (s *Sums) Highest(n int) []topk.Item {
	best := topk.New(n)
	for _, item := range s.Items {
		if sum := s.Of[item]; sum > 0 && sum >= best.Floor() {
			best.Add(topk.Item{ID: int(item), Score: sum})
		}
	}
	return best.Sorted()
}

// Clear sets all sums to zero.
func (s *Sums) Clear() {
	for _, item := range s.Items {
		s.Of[item] = 0
	}
	s.Items = s.Items[:0]
}

// Guess sets s to the score of each item as the next after a history, whose oldest
// item comes first. The items that were seen score zero.
func (t *Table) Guess(s *Sums, history, seen []int) {
	s.Clear()
	weight := float32(1)
	for _, item := range slices.Backward(history[max(0, len(history)-Recent):]) {
		s.addRow(&t.Counts, item, weight/(t.Totals[item]+smoothing))
		weight *= recency
	}
	for _, item := range seen {
		s.Of[item] = 0
	}
}
