package embedding

import (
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
	slices.Sort(used)
	return slices.Compact(used)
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
