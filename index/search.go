package index

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/internal/topk"
)

// Query says how to score rows. All its vectors have unit length.
type Query struct {
	// Vector scores a row by their cosine.
	Vector []float32
	// If Vector is nil, the score is 3CosMul (Levy and Goldberg 2014):
	// Π s(plus) / (Π s(minus) + 1e-6), with s = (1 + cosine)/2.
	Plus, Minus [][]float32
	// Columns, if not nil, lists in order the columns that the numbers of each
	// vector stand for. All others are zero. It spares a sparse store's queries
	// the store's whole width.
	Columns []uint32
	// Terms, if not nil, says that Vector is the sum of these, but for rounding. A
	// batch whose queries share their terms, as analogies do, is then faster on a sparse store.
	Terms []Term
	// Exclude lists rows that must not be answers.
	Exclude []int
}

// Term is a row at unit length, times a weight.
type Term struct {
	ID     int
	Weight float32
}

// productEpsilon keeps 3CosMul from dividing by zero.
const productEpsilon = 1e-6

// Options say where to search and how much to return.
type Options struct {
	// N is the most hits for each query.
	N int
	// Top, if set, searches only the ids below it.
	Top int
	// Filter, if not nil, searches only the ids that it lets through.
	Filter *Filter
	// Approximate allows the search to miss some rows, if the index has an [Approximation].
	Approximate bool
}

// Hit is a row with its score.
type Hit struct {
	ID    int
	Score float32
}

// Search returns each query's best rows, the best first, and by id where equal.
// Many queries at once are several times faster than one by one.
func (x *Index) Search(ctx context.Context, queries []Query, o Options) ([][]Hit, error) {
	if o.N < 0 || o.Top < 0 {
		return nil, errors.New("the N and Top of a search cannot be negative")
	}
	probes := make([]*probe, len(queries))
	var exact, approximate []*probe
	for i, q := range queries {
		probes[i] = newProbe(q)
		if err := probes[i].validate(x.store.Dim, len(x.scales)); err != nil {
			return nil, fmt.Errorf("query %d %w", i, err)
		}
		if probes[i].isCosine() && x.Approximates(o) {
			approximate = append(approximate, probes[i])
		} else {
			exact = append(exact, probes[i])
		}
	}
	rows := x.selection(o)
	n := min(o.N, rows.count)
	if n > 0 && len(approximate) > 0 {
		x.searchCells(ctx, rows, approximate, n)
	}
	if n > 0 && len(exact) > 0 {
		if err := x.search(ctx, rows, exact, n); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	hits := make([][]Hit, len(probes))
	for i, p := range probes {
		hits[i] = p.hits
	}
	return hits, nil
}

// search gives each probe its n best rows, in the fastest way for the batch. If
// ctx ends, it stops early and leaves the hits incomplete.
func (x *Index) search(ctx context.Context, rows selection, probes []*probe, n int) error {
	if x.store.Sparse != nil {
		return x.searchSparse(ctx, rows, probes, n)
	}
	newEstimator := x.estimatorsFor(rows, probes, n)
	if newEstimator == nil {
		x.scan(ctx, rows, probes, n)
		return nil
	}
	x.scanShortlists(ctx, newEstimator, rows, probes, n)
	return nil
}

// probe is a query under way.
type probe struct {
	Query
	// vectors is Vector, or Plus and then Minus.
	vectors [][]float32
	hits    []Hit
	// cost is the work of an approximate search, in bytes read in order.
	cost int
}

func newProbe(q Query) *probe {
	if q.Vector != nil {
		return &probe{Query: q, vectors: [][]float32{q.Vector}}
	}
	return &probe{Query: q, vectors: slices.Concat(q.Plus, q.Minus)}
}

func countVectors(probes []*probe) (count int) {
	for _, p := range probes {
		count += len(p.vectors)
	}
	return count
}

func (p *probe) isCosine() bool { return p.Vector != nil }

func (p *probe) validate(dim, rows int) error {
	if len(p.vectors) == 0 {
		return errors.New("has no vector")
	}
	length := dim
	if p.Columns != nil {
		length = len(p.Columns)
	}
	for _, v := range p.vectors {
		if len(v) != length {
			return fmt.Errorf("has a vector of %d numbers, not %d", len(v), length)
		}
	}
	if slices.ContainsFunc(p.Terms, func(t Term) bool { return t.ID < 0 || t.ID >= rows }) {
		return errors.New("has a term that is no row")
	}
	for k, column := range p.Columns {
		if int64(column) >= int64(dim) || k > 0 && column <= p.Columns[k-1] {
			return errors.New("has columns that are out of range or out of order")
		}
	}
	return nil
}

// spread writes one of the probe's vectors over zeros, with column k at dst[k·step].
func (p *probe) spread(dst []float32, step int, v []float32) {
	for k, number := range v {
		if p.Columns != nil {
			k = int(p.Columns[k])
		}
		dst[k*step] = number
	}
}

func (p *probe) excludes(id int) bool { return slices.Contains(p.Exclude, id) }

// finish gives a probe its hits.
func (p *probe) finish(best *topk.List) {
	p.hits = hitsOf(best)
	if p.isCosine() {
		for i, hit := range p.hits {
			p.hits[i].Score = max(-1, min(1, hit.Score))
		}
	}
}

func hitsOf(best *topk.List) []Hit {
	items := best.Sorted()
	hits := make([]Hit, len(items))
	for i, item := range items {
		hits[i] = Hit(item)
	}
	return hits
}
