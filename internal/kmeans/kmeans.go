// Package kmeans clusters unit vectors by their cosines (Dhillon and Modha 2001).
package kmeans

import (
	"math/rand/v2"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Fit returns at most k unit centres, and the nearest of them to each row. It
// starts from random rows, and stops early once no row changes its centre.
func Fit(rows simd.Dense, k, iterations int, seed uint64) (centres *simd.Matrix, nearest []int32) {
	k = max(1, min(k, rows.Rows))
	centres = simd.NewMatrix(k, rows.Cols)
	for c, row := range rand.New(rand.NewPCG(seed, 0)).Perm(rows.Rows)[:k] {
		copy(centres.Row(uint32(c)), rows.Row(row))
	}
	nearest = assign(rows, centres)
	for range iterations {
		recentre(centres, rows, Members(nearest, k))
		before := nearest
		nearest = assign(rows, centres)
		if slices.Equal(before, nearest) {
			break
		}
	}
	return centres, nearest
}

// assign returns the nearest centre to each row.
func assign(rows simd.Dense, centres *simd.Matrix) []int32 {
	nearest := make([]int32, rows.Rows)
	Score(rows, centres, func(row int, cosines []float32) {
		best := 0
		for c, cosine := range cosines {
			if cosine > cosines[best] {
				best = c
			}
		}
		nearest[row] = int32(best)
	})
	return nearest
}

// recentre moves each centre that has members to the direction of their sum.
func recentre(centres *simd.Matrix, rows simd.Dense, members [][]int) {
	parallel.For(0, len(members), func(_, c int) {
		if len(members[c]) == 0 {
			return
		}
		centre := centres.Row(uint32(c))
		clear(centre)
		for _, row := range members[c] {
			simd.Mix(centre, rows.Row(row), 1, 1)
		}
		simd.Normalize(centre)
	})
}

// Members lists the rows of each of k clusters.
func Members(nearest []int32, k int) [][]int {
	members := make([][]int, k)
	for row, c := range nearest {
		members[c] = append(members[c], row)
	}
	return members
}

// Score visits each row, on any core, with its dot products with all centres.
func Score(rows simd.Dense, centres *simd.Matrix, visit func(row int, dots []float32)) {
	const block = 8 * simd.BlockRows
	panel := centres.Transposed(simd.Range(centres.Rows()))
	parallel.Ranges(0, rows.Rows, 32*block, func(_, from, to int) {
		dots := simd.NewMatrix(block, centres.Rows())
		for ; from < to; from += block {
			some := rows.Slice(from, min(to, from+block))
			clear(dots.Data)
			simd.MulAdd(dots, some, panel)
			for i := range some.Rows {
				visit(from+i, dots.Row(uint32(i)))
			}
		}
	})
}
