// Package kmeans clusters unit vectors by their cosines (Dhillon and Modha 2001).
// If their context ends, its functions return early with a poor result.
package kmeans

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Fit returns at most k unit centres, and the nearest of them to each row. It
// starts from random rows, and stops early once no row changes its centre.
func Fit(ctx context.Context, rows simd.Dense, k, iterations int, seed uint64) (centres *simd.Matrix, nearest []int32) {
	k = max(1, min(k, rows.Rows))
	centres = simd.NewMatrix(k, rows.Cols)
	for c, row := range rand.New(rand.NewPCG(seed, 0)).Perm(rows.Rows)[:k] {
		copy(centres.Row(uint32(c)), rows.Row(row))
	}
	nearest = Assign(ctx, rows, centres)
	for range iterations {
		recentre(centres, rows, Members(nearest, k))
		before := nearest
		nearest = Assign(ctx, rows, centres)
		if slices.Equal(before, nearest) {
			break
		}
	}
	return centres, nearest
}

// Assign returns the nearest centre to each row, and the first of those that are equally near.
func Assign(ctx context.Context, rows simd.Dense, centres *simd.Matrix) []int32 {
	// Some rows are the columns of a panel that stays in the cache, while blocks of centres pass.
	const width, block = 64, 16 * simd.BlockRows
	nearest := make([]int32, rows.Rows)
	ones := slices.Repeat([]float32{1}, block)
	parallel.Ranges(0, rows.Rows, 16*width, func(_, from, to int) {
		panel, dots := simd.NewMatrix(rows.Cols, width), simd.NewMatrix(block, width)
		highest := make([]float32, width)
		for ; from < to && ctx.Err() == nil; from += width {
			found := nearest[from:min(to, from+width)]
			for i := range found {
				for k, x := range rows.Row(from + i) {
					panel.Data[k*width+i] = x
				}
			}
			best := slices.Repeat([]float32{-math.MaxFloat32}, len(found))
			for first := 0; first < centres.Rows(); first += block {
				some := centres.Dense().Slice(first, min(centres.Rows(), first+block))
				clear(dots.Data)
				simd.MulAdd(dots, some, panel)
				dots.ColumnMax(highest, ones[:some.Rows])
				for i := range found {
					for c := 0; highest[i] > best[i] && c < some.Rows; c++ {
						if dots.Data[c*width+i] == highest[i] {
							best[i], found[i] = highest[i], int32(first+c)
						}
					}
				}
			}
		}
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
