// Package kmeans clusters unit vectors by their cosines (Dhillon and Modha 2001).
package kmeans

import (
	"math/rand/v2"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Fit returns at most k unit centres, and the nearest of them to each row.
func Fit(rows *simd.Matrix, k, iterations int, seed uint64) (centres *simd.Matrix, nearest []int32) {
	k = max(1, min(k, rows.Rows()))
	centres, nearest = simd.NewMatrix(k, rows.Dim()), make([]int32, rows.Rows())
	for c, row := range rand.New(rand.NewPCG(seed, 0)).Perm(rows.Rows())[:k] {
		copy(centres.Row(uint32(c)), rows.Row(uint32(row)))
	}
	ones := slices.Repeat([]float32{1}, rows.Rows())
	for i := 0; ; i++ {
		before := slices.Clone(nearest)
		Score(rows, centres, func(row int, cosines []float32) {
			best := 0
			for c, cosine := range cosines {
				if cosine > cosines[best] {
					best = c
				}
			}
			nearest[row] = int32(best)
		})
		if i == iterations || i > 0 && slices.Equal(before, nearest) {
			return centres, nearest
		}
		members := Members(nearest, k)
		parallel.For(0, k, func(_, c int) {
			if len(members[c]) > 0 {
				rows.Combine(centres, c, members[c], ones, members[c][1:])
				embedding.Normalize(centres.Row(uint32(c)))
			}
		})
	}
}

// Members lists the rows of each of k clusters.
func Members(nearest []int32, k int) [][]uint32 {
	members := make([][]uint32, k)
	for row, c := range nearest {
		members[c] = append(members[c], uint32(row))
	}
	return members
}

// Score visits each row, on any core, with its dot products with all centres.
func Score(rows, centres *simd.Matrix, visit func(row int, dots []float32)) {
	const block = 8 * simd.BlockRows
	panel := centres.Transposed(simd.Range(centres.Rows()))
	parallel.Ranges(0, rows.Rows(), 32*block, func(_, from, to int) {
		dots := simd.NewMatrix(block, centres.Rows())
		for ; from < to; from += block {
			some := rows.Dense().Slice(from, min(to, from+block))
			clear(dots.Data)
			simd.MulAdd(dots, some, panel)
			for i := range some.Rows {
				visit(from+i, dots.Row(uint32(i)))
			}
		}
	})
}
