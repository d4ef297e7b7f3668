package embedding

import (
	"math/bits"
	"slices"

	"github.com/wordloom/wordloom/index"
)

// A query of a sparse model is worked out in just the columns that its words use.

// usedColumns returns, in order, the columns that some rows use. It is never nil.
func usedColumns(s *index.Sparse, ids []int) []uint32 {
	used := []uint32{}
	for _, id := range ids {
		columns, _ := s.Row(id)
		used = append(used, columns...)
	}
	if len(used) < s.Width/64 {
		slices.Sort(used)
		return slices.Compact(used)
	}
	set := make([]uint64, (s.Width+63)/64) // for many, faster than sorting
	for _, column := range used {
		set[column/64] |= 1 << (column % 64)
	}
	used = used[:0]
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			used = append(used, uint32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return used
}

// meanInColumns returns the mean of some rows, in columns that include all of theirs.
func meanInColumns(s *index.Sparse, ids []int, used []uint32) []float32 {
	sum := make(preciseSum, len(used))
	for _, id := range ids {
		columns, values := s.Row(id)
		k := 0
		for i, column := range columns {
			for used[k] < column {
				k++
			}
			sum[k] += float64(values[i])
		}
	}
	return sum.divide(make([]float32, len(used)), len(ids))
}

// rowTerms returns the rows whose [signedSum] of that length a query is, or nil unless each term is one row.
func rowTerms(terms []Term, plus int, length float64) (rows []index.Term) {
	for i, t := range terms {
		if len(t.ids) != 1 {
			return nil
		}
		weight := float32(1 / length)
		if i >= plus {
			weight = -weight
		}
		rows = append(rows, index.Term{ID: t.ids[0], Weight: weight})
	}
	return rows
}
