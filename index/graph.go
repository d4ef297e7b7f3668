package index

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wordloom/wordloom/internal/kmeans"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

// An exact search for every row takes quadratic time. So k-means groups the rows
// into cells of about cellSize, and each row is compared with those of its nearest
// cells, up to graphCandidates.
const (
	cellSize        = 256
	graphCandidates = 10_000
)

// Graph returns about the k nearest other rows of each row of a dense store, the
// nearest first. Up to 10,000 rows they are exact, and beyond that the time grows
// about as the rows do. order lists all ids so that near rows come together.
// It holds two float32 copies of the rows while it runs.
func (x *Index) Graph(ctx context.Context, k int, seed uint64) (nearest [][]Hit, order []int, err error) {
	if x.store.Sparse != nil || k < 1 {
		return nil, nil, errors.New("a graph needs dense rows, and at least one neighbour for each")
	}
	c := x.newCells(ctx, seed)
	order = slices.Concat(c.members...)
	nearest = make([][]Hit, len(order))
	tasks := slices.Collect(slices.Chunk(order, 2048)) // the rows of each visit much the same cells
	err = parallel.Try(0, len(tasks), func(_, task int) error {
		for i, best := range c.search(tasks[task], k) {
			nearest[tasks[task][i]] = hitsOf(&best)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, nil, err
	}
	return nearest, order, nil
}

// cells is an inverted file: the rows, grouped by their nearest centres.
type cells struct {
	units   *simd.Matrix   // the rows at unit length
	members [][]int        // the ids in each cell
	panels  []*simd.Matrix // each cell's rows as columns
	visits  [][]int32      // the cells to search for each row, the nearest first
}

func (x *Index) newCells(ctx context.Context, seed uint64) *cells {
	n := len(x.scales)
	c := &cells{units: x.units(simd.Range(n)), visits: make([][]int32, n)}
	const iterations = 3
	centres, nearest := kmeans.Fit(ctx, c.units.Dense(), n/cellSize, iterations, seed)

	// Identical rows all have one centre, so a large cluster is cut into several cells.
	cellsOf := make([][]int32, centres.Rows())
	for centre, cluster := range kmeans.Members(nearest, centres.Rows()) {
		for members := range slices.Chunk(cluster, 2*cellSize) {
			cellsOf[centre] = append(cellsOf[centre], int32(len(c.members)))
			c.members = append(c.members, members)
		}
	}
	c.panels = make([]*simd.Matrix, len(c.members))
	parallel.For(0, len(c.members), func(_, cell int) {
		rows := make([]uint32, len(c.members[cell]))
		for i, id := range c.members[cell] {
			rows[i] = uint32(id)
		}
		c.panels[cell] = c.units.Transposed(rows)
	})

	kmeans.Score(c.units.Dense(), centres, func(id int, cosines []float32) {
		best := topk.New(2 * graphCandidates / cellSize)
		for centre, cosine := range cosines {
			if cosine > best.Floor() {
				best.Add(topk.Item{ID: centre, Score: cosine})
			}
		}
		candidates := 0
		for _, centre := range best.Sorted() {
			for _, cell := range cellsOf[centre.ID] {
				if candidates < graphCandidates {
					c.visits[id] = append(c.visits[id], cell)
					candidates += len(c.members[cell])
				}
			}
		}
	})
	return c
}

// search returns the k nearest others of some rows. It goes cell by cell, and
// scores all the rows that visit a cell by one matrix product.
func (c *cells) search(ids []int, k int) []topk.List {
	best := make([]topk.List, len(ids))
	visitors := make([][]int, len(c.members)) // as places in ids
	for i, id := range ids {
		best[i] = topk.New(k)
		for _, cell := range c.visits[id] {
			visitors[cell] = append(visitors[cell], i)
		}
	}
	// The most visited cells come first, so that little from the others enters the lists.
	byVisitors := simd.Range(len(visitors))
	slices.SortStableFunc(byVisitors, func(a, b uint32) int { return cmp.Compare(len(visitors[b]), len(visitors[a])) })

	const batch = 8 * simd.BlockRows
	queries := simd.NewMatrix(batch, c.units.Dim())
	for _, cell := range byVisitors {
		if len(visitors[cell]) == 0 {
			break
		}
		dots := simd.NewMatrix(batch, len(c.members[cell]))
		for some := range slices.Chunk(visitors[cell], batch) {
			for j, i := range some {
				copy(queries.Row(uint32(j)), c.units.Row(uint32(ids[i])))
			}
			clear(dots.Data)
			simd.MulAdd(dots, queries.Dense().Slice(0, wholeBlocks(len(some))), c.panels[cell])
			for j, i := range some {
				addOthers(&best[i], ids[i], c.members[cell], dots.Row(uint32(j)))
			}
		}
	}
	return best
}

// addOthers offers best the given rows, all but self.
func addOthers(best *topk.List, self int, ids []int, cosines []float32) {
	floor := best.Floor()
	for i, cosine := range cosines {
		if cosine > floor && ids[i] != self {
			best.Add(topk.Item{ID: ids[i], Score: cosine})
			floor = best.Floor()
		}
	}
}
