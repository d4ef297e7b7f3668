package subwords

import (
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// sums is a queue of weighted sums of rows. They wait for memory, not for
// arithmetic, so many are listed before any is formed, and their rows are prefetched.
//
//	s.add(a, 1).add(b, -1).into(c) // row c = row a − row b
type sums struct {
	rows    []uint32
	weights []float32
	ends    []sumEnd
	_       [56]byte // keeps the next core's off this cache line
}

// sumEnd says that the terms up to end add up to a row.
type sumEnd struct{ row, end uint32 }

func (s *sums) add(row uint32, weight float32) *sums {
	s.rows = append(s.rows, row)
	s.weights = append(s.weights, weight)
	return s
}

// room returns the place of n more terms. A caller may fill it, and give it to addAll.
func (s *sums) room(n int) (rows []uint32, weights []float32) {
	s.rows = slices.Grow(s.rows, n)
	s.weights = slices.Grow(s.weights, n)
	return s.rows[len(s.rows):][:n], s.weights[len(s.weights):][:n]
}

// addAll adds the rows first + rows[k], each with the weight factor·weights[k].
func (s *sums) addAll(first uint32, rows []uint32, weights []float32, factor float32) *sums {
	newRows, newWeights := s.room(len(rows))
	for k, row := range rows {
		newRows[k], newWeights[k] = first+row, factor*weights[k]
	}
	terms := len(s.rows) + len(rows)
	s.rows, s.weights = s.rows[:terms], s.weights[:terms]
	return s
}

// into ends a sum, which is to replace a row.
func (s *sums) into(row uint32) { s.ends = append(s.ends, sumEnd{row, uint32(len(s.rows))}) }

// form forms the sums in turn, and empties the queue.
func (s *sums) form(m *simd.Matrix) {
	const ahead = 24 // terms
	from := 0
	for _, e := range s.ends {
		m.Combine(m, int(e.row), s.rows[from:e.end], s.weights[from:], s.rows[min(len(s.rows), from+ahead):])
		from = int(e.end)
	}
	s.rows, s.weights, s.ends = s.rows[:0], s.weights[:0], s.ends[:0]
}
