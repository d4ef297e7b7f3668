package project

import (
	"cmp"
	"context"
	"slices"

	"github.com/wordloom/wordloom/internal/kmeans"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

// An exact search takes quadratic time. So the words are clustered into cells of
// about cellSize, and each is compared with those in its nearest cells, up to a
// number of candidates. With no more words than that, the search is exact.
const cellSize, candidates = 256, 10_000

// index is the words in cells.
type index struct {
	rows    *simd.Matrix
	members [][]uint32
	order   []uint32       // of all words, by cell
	panels  []*simd.Matrix // the members' vectors as columns
	probes  [][]int32      // the cells to search for each word, nearest first
}

func newIndex(rows *simd.Matrix, seed uint64) *index {
	centres, nearest := kmeans.Fit(rows, rows.Rows()/cellSize, 3, seed)
	x := &index{rows: rows, probes: make([][]int32, rows.Rows())}
	// Identical vectors all fall into one cell, so large cells are cut up.
	var parts [][]int32
	for _, members := range kmeans.Members(nearest, centres.Rows()) {
		parts = append(parts, nil)
		for part := range slices.Chunk(members, 2*cellSize) {
			parts[len(parts)-1], x.members = append(parts[len(parts)-1], int32(len(x.members))), append(x.members, part)
		}
	}
	x.order, x.panels = slices.Concat(x.members...), make([]*simd.Matrix, len(x.members))
	parallel.For(0, len(x.members), func(_, cell int) { x.panels[cell] = rows.Transposed(x.members[cell]) })
	kmeans.Score(rows, centres, func(row int, cosines []float32) {
		best, found := topk.New(2*candidates/cellSize), 0
		offer(&best, cosines, nil, -1)
		for _, centre := range best.Sorted() {
			for _, cell := range parts[centre.ID] {
				if found < candidates {
					x.probes[row], found = append(x.probes[row], cell), found+len(x.members[cell])
				}
			}
		}
	})
	return x
}

// offer adds scores to a list under the given ids, or under their places.
func offer(best *topk.List, scores []float32, ids []uint32, but int) {
	floor := best.Floor()
	for id, score := range scores {
		if score > floor {
			if ids != nil {
				id = int(ids[id])
			}
			if id != but {
				best.Add(topk.Item{ID: id, Score: score})
				floor = best.Floor()
			}
		}
	}
}

// each visits every word, on any core, with its k nearest others and their cosines.
func (x *index) each(ctx context.Context, k int, visit func(word uint32, nearest []topk.Item)) error {
	order := x.order // neighbours in it probe the same cells
	const chunk = 2048
	return parallel.Try(0, (len(order)+chunk-1)/chunk, func(_, task int) error {
		words := order[task*chunk : min(len(order), (task+1)*chunk)]
		for i, best := range x.search(words, k) {
			visit(words[i], best.Sorted())
		}
		return ctx.Err()
	})
}

func (x *index) search(words []uint32, k int) []topk.List {
	const block = 8 * simd.BlockRows
	best, askers := make([]topk.List, len(words)), make([][]int, len(x.members))
	for i, word := range words {
		best[i] = topk.New(k)
		for _, cell := range x.probes[word] {
			askers[cell] = append(askers[cell], i)
		}
	}
	// The most wanted cells come first, so that little from the others enters the lists.
	cells := simd.Range(len(askers))
	slices.SortStableFunc(cells, func(a, b uint32) int { return cmp.Compare(len(askers[b]), len(askers[a])) })
	queries := simd.NewMatrix(block, x.rows.Dim())
	for _, cell := range cells {
		if len(askers[cell]) == 0 {
			break
		}
		dots := simd.NewMatrix(block, len(x.members[cell]))
		for some := range slices.Chunk(askers[cell], block) {
			for j, i := range some {
				copy(queries.Row(uint32(j)), x.rows.Row(words[i]))
			}
			clear(dots.Data)
			simd.MulAdd(dots, queries.Dense().Slice(0, (len(some)+simd.BlockRows-1)/simd.BlockRows*simd.BlockRows), x.panels[cell])
			for j, i := range some {
				offer(&best[i], dots.Row(uint32(j)), x.members[cell], int(words[i]))
			}
		}
	}
	return best
}
