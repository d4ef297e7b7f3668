// Package recommend guesses the next item after a history.
//
// The query is the weighted sum of the unit vectors of the history's last items.
// Any model ranks items by their cosine with it. A model of package
// train/nextitem gives an item the score
//
//	Sharpness·cosine + Bias(count) + countWeight·ln(1 + c/countScale)
//
// where c is its score by the decayed transition counts. The search is exact.
package recommend

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/transitions"
)

// Recommender serves one model. It is safe for concurrent use.
type Recommender struct {
	model   *embedding.Model
	window  int
	ranker  *ranker // nil for a model that has only vectors
	popular func() []index.Hit
}

// New prepares a model.
func New(m *embedding.Model) (*Recommender, error) {
	r := &Recommender{model: m, window: transitions.Recent}
	err := m.ViewIndex(func(d *embedding.Data, x *index.Index) (err error) {
		counts := slices.Clone(d.Vocab.Counts)
		r.popular = sync.OnceValue(func() []index.Hit { return byShare(counts) })
		if d.NextItem == nil {
			return nil
		}
		if err := d.NextItem.Validate(); err != nil {
			return fmt.Errorf("%w: %w", embedding.ErrDamaged, err)
		}
		r.window = d.NextItem.Window
		r.ranker, err = newRanker(d, x.Store())
		return err
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// History is some of the model's items, by their ids.
type History struct {
	// Items has the oldest first. Neither they nor Exclude are recommended.
	Items, Exclude []int
}

// Recommend returns the best items after each history, the best first. After an
// empty one, those are the most frequent, and a score is the item's share of all events.
func (r *Recommender) Recommend(ctx context.Context, histories []History, o index.Options) ([][]index.Hit, error) {
	var all [][]index.Hit
	err := r.model.ViewIndex(func(_ *embedding.Data, x *index.Index) error {
		for chunk := range slices.Chunk(histories, 1024) {
			hits, err := r.search(ctx, x, chunk, o)
			if err != nil {
				return err
			}
			all = append(all, hits...)
		}
		return nil
	})
	return all, err
}

func (r *Recommender) search(ctx context.Context, x *index.Index, histories []History, o index.Options) ([][]index.Hit, error) {
	hits := make([][]index.Hit, len(histories))
	var (
		queries []index.Query
		places  []int
	)
	for i, h := range histories {
		seen := slices.Concat(h.Items, h.Exclude)
		slices.Sort(seen)
		seen = slices.Compact(seen)
		if len(h.Items) == 0 {
			hits[i] = r.mostPopular(seen, o)
			continue
		}
		queries = append(queries, index.Query{Exclude: seen})
		places = append(places, i)
	}
	parallel.Ranges(0, len(queries), 16, func(_, from, to int) {
		for k := from; k < to; k++ {
			q := &queries[k]
			q.Vector, q.Columns = r.query(x.Store(), histories[places[k]].Items)
		}
	})
	search := x.Search
	if r.ranker != nil {
		search = func(ctx context.Context, queries []index.Query, o index.Options) ([][]index.Hit, error) {
			return r.ranker.search(ctx, queries, func(k int) []int { return histories[places[k]].Items }, o)
		}
	}
	found, err := search(ctx, queries, o)
	for k := range found {
		hits[places[k]] = found[k]
	}
	return hits, err
}

// Weight returns that in the query of an item that is so many places back, from 1 for the last.
func Weight(back int) float32 { return 1 / float32(back) }

// query returns the direction of the weighted sum of the last items' unit vectors.
// Of a sparse store it has only the columns that are returned too.
func (r *Recommender) query(store *index.Store, items []int) (vector []float32, columns []uint32) {
	items = items[max(0, len(items)-r.window):]
	if store.Sparse != nil {
		return sparseQuery(store.Sparse, items)
	}
	vector, row := make([]float32, store.Dim), make([]float32, store.Dim)
	for i, item := range items {
		store.Read(row, item)
		simd.Mix(vector, row, 1, Weight(len(items)-i)/float32(cmp.Or(simd.Norm(row), 1)))
	}
	simd.Normalize(vector)
	return vector, nil
}

func sparseQuery(rows *index.Sparse, items []int) (vector []float32, columns []uint32) {
	sums := map[uint32]float32{0: 0} // a query needs a column
	for place, item := range items {
		used, values := rows.Row(item)
		scale := Weight(len(items)-place) / float32(cmp.Or(simd.Norm(values), 1))
		for i, column := range used {
			sums[column] += scale * values[i]
		}
	}
	columns = slices.Sorted(maps.Keys(sums))
	for _, column := range columns {
		vector = append(vector, sums[column])
	}
	simd.Normalize(vector)
	return vector, columns
}

// mostPopular takes the items that were seen in order.
func (r *Recommender) mostPopular(seen []int, o index.Options) (hits []index.Hit) {
	for _, hit := range r.popular() {
		if len(hits) == o.N {
			break
		}
		if _, isSeen := slices.BinarySearch(seen, hit.ID); !isSeen && o.Allows(hit.ID) {
			hits = append(hits, hit)
		}
	}
	return hits
}

// byShare returns all items with their shares, the highest first, and else in the model's order.
func byShare(counts []uint64) []index.Hit {
	total := 0.0
	for _, count := range counts {
		total += float64(count)
	}
	hits := make([]index.Hit, len(counts))
	for id, count := range counts {
		hits[id] = index.Hit{ID: id, Score: float32(float64(count) / math.Max(1, total))}
	}
	slices.SortStableFunc(hits, func(a, b index.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}
