package word2vec

import (
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// sums is a queue of weighted sums of rows. They wait for memory, not for
// arithmetic, so many are listed before any is formed, and their rows are prefetched.
type sums struct {
	rows    []uint32
	weights []float32
	ends    []sumEnd
	_       [56]byte // keeps the next core's off this cache line
}

type sumEnd struct{ row, end uint32 }

func (s *sums) add(row uint32, weight float32) *sums {
	s.rows, s.weights = append(s.rows, row), append(s.weights, weight)
	return s
}

// room returns the place of n more terms, which addAll may be given.
func (s *sums) room(n int) (rows []uint32, weights []float32) {
	s.rows, s.weights = slices.Grow(s.rows, n), slices.Grow(s.weights, n)
	return s.rows[len(s.rows):][:n], s.weights[len(s.weights):][:n]
}

// addAll adds the rows first + rows[k], each with the weight by·weights[k].
func (s *sums) addAll(first uint32, rows []uint32, weights []float32, by float32) *sums {
	newRows, newWeights := s.room(len(rows))
	for k, row := range rows {
		newRows[k], newWeights[k] = first+row, by*weights[k]
	}
	s.rows, s.weights = s.rows[:len(s.rows)+len(rows)], s.weights[:len(s.rows)+len(rows)]
	return s
}

// into ends a sum, which is to replace a row.
func (s *sums) into(row uint32) { s.ends = append(s.ends, sumEnd{row, uint32(len(s.rows))}) }

// form forms the sums in turn, and empties the queue.
func (s *sums) form(m *simd.Matrix) {
	const ahead = 24
	from := 0
	for _, e := range s.ends {
		m.Combine(m, int(e.row), s.rows[from:e.end], s.weights[from:], s.rows[min(len(s.rows), from+ahead):])
		from = int(e.end)
	}
	s.rows, s.weights, s.ends = s.rows[:0], s.weights[:0], s.ends[:0]
}
