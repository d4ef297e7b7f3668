package count

import (
	"math/bits"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/text/corpus"
)

// rowSum adds up one row at a time. It lists the columns in use, and sorts them by
// two levels of bits, so that a short row costs little however many columns there are.
type rowSum struct {
	totals       []uint64
	columns      []uint32 // with room for all, and one more
	used, groups []uint64

	part matrix.Sparse // scratch
	sink uint32        // keeps reads that only warm the cache from being optimised away
	_    [64]byte      // keeps the next core's off this cache line
}

func newRowSum(width int) *rowSum {
	return &rowSum{
		totals: make([]uint64, width), columns: make([]uint32, 0, width+1),
		used: make([]uint64, width/64+1), groups: make([]uint64, width/4096+1),
	}
}

// add adds an amount above 0.
func (s *rowSum) add(column uint32, amount uint64) {
	if s.totals[column] == 0 {
		s.columns = append(s.columns, column)
	}
	s.totals[column] += amount
}

// addSide adds a weight for each of the ids that follow position at, in steps of
// ±1, until the sentence ends. It is add without the branch, which is hard to predict.
func (s *rowSum) addSide(ids []uint32, at, step int, weights []uint64) {
	totals, columns, n := s.totals, s.columns[:cap(s.columns)], len(s.columns)
	for _, weight := range weights {
		at += step
		if uint(at) >= uint(len(ids)) {
			break
		}
		if id := ids[at]; uint(id) < uint(len(totals)) { // a word
			columns[n] = id
			n += int((totals[id] - 1) >> 63) // 1 if the total is 0
			totals[id] += weight
		} else if id != corpus.Rare {
			break
		}
	}
	s.columns = s.columns[:n]
}

// drain yields the row's cells in order, and empties it.
func (s *rowSum) drain(yield func(column uint32, total uint64) bool) {
	for _, column := range s.columns {
		s.used[column/64] |= 1 << (column % 64)
		s.groups[column/4096] |= 1 << (column / 64 % 64)
	}
	s.columns = s.columns[:0]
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
