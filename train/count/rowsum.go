package count

import (
	"math/bits"

	"github.com/wordloom/wordloom/internal/matrix"
)

// rowSum adds up one row at a time. Two levels of bits say which columns are
// in use, so that a short row costs little however many columns there are.
type rowSum struct {
	totals       []uint64
	used, groups []uint64

	part matrix.Sparse // scratch
	sink uint32        // keeps reads that only warm the cache from being optimised away
	_    [64]byte      // keeps the next core's off this cache line
}

func newRowSum(width int) *rowSum {
	return &rowSum{totals: make([]uint64, width), used: make([]uint64, width/64+1), groups: make([]uint64, width/4096+1)}
}

func (s *rowSum) add(column uint32, amount uint64) {
	if s.totals[column] == 0 {
		s.used[column/64] |= 1 << (column % 64)
		s.groups[column/4096] |= 1 << (column / 64 % 64)
	}
	s.totals[column] += amount
}

// drain yields the row's cells in order, and empties it.
func (s *rowSum) drain(yield func(column uint32, total uint64) bool) {
	for g, group := range s.groups {
		s.groups[g] = 0
		for ; group != 0; group &= group - 1 {
			u := g*64 + bits.TrailingZeros64(group)
			for used := s.used[u]; used != 0; used &= used - 1 {
				column := u*64 + bits.TrailingZeros64(used)
				if !yield(uint32(column), s.totals[column]) {
					return
				}
				s.totals[column] = 0
			}
			s.used[u] = 0
		}
	}
}
