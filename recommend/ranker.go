package recommend

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
	"github.com/wordloom/wordloom/internal/transitions"
)

// The constants of the score in the package's comment.
const (
	// Sharpness is the weight of the cosine: one over a softmax's temperature.
	Sharpness = 10

	biasExponent = 0.5
	countWeight  = 3
	countScale   = 0.01
)

// Bias returns the part of an item's score that it has for being frequent.
func Bias(count uint64) float32 { return float32(biasExponent * math.Log(float64(max(1, count)))) }

// ranker scores items by a next-item model. The counts only add to a score, so the
// best items are among those that have a count and the best without the counts.
//
// An index finds the latter. Its rows are (unit vector, bias/Sharpness, filler), with
// fillers that give all one length, so that their cosines with (query, 1, 0) are in
// the order of the scores (Bachrach et al. 2014).
type ranker struct {
	index  *index.Index
	rows   simd.Dense
	counts transitions.Table // lies in the model
	sums   sync.Pool
}

func newRanker(d *embedding.Data, vectors *index.Store) (r *ranker, err error) {
	items, dim := d.Vocab.Len(), d.Dim
	if err := machine.Need(4*uint64(items)*uint64(dim+2), "recommending", "convert the model with a lower `top` or `dim`"); err != nil {
		return nil, err
	}
	r = &ranker{
		rows:   simd.Packed(make([]float32, items*(dim+2)), dim+2),
		counts: transitions.Table{Counts: matrix.Sparse(d.NextItem.Counts), Totals: d.NextItem.Totals},
	}
	r.sums.New = func() any { return transitions.NewSums(items) }
	highest := float64(Bias(slices.Max(d.Vocab.Counts)) / Sharpness)
	parallel.Ranges(0, items, 1024, func(_, from, to int) {
		for id := from; id < to; id++ {
			row := r.rows.Row(id)
			vectors.Read(row[:dim], id)
			simd.Normalize(row[:dim])
			row[dim] = Bias(d.Vocab.Counts[id]) / Sharpness
			row[dim+1] = float32(math.Sqrt(max(0, 1+highest*highest-simd.PreciseDot(row, row))))
		}
	})
	r.index, err = index.New(index.Store{Dim: dim + 2, Float32: r.rows.Data})
	return r, err
}

// search is [index.Index.Search] for queries that were made of these histories.
func (r *ranker) search(ctx context.Context, queries []index.Query, history func(query int) []int, o index.Options) ([][]index.Hit, error) {
	extended := slices.Clone(queries)
	for i, q := range queries {
		extended[i].Vector = slices.Concat(q.Vector, []float32{1, 0})
		simd.Normalize(extended[i].Vector)
	}
	hits, err := r.index.Search(ctx, extended, o)
	if err != nil || o.N == 0 {
		return hits, err
	}
	parallel.Ranges(0, len(queries), 16, func(_, from, to int) {
		sums := r.sums.Get().(*transitions.Sums)
		defer r.sums.Put(sums)
		for i := from; i < to; i++ {
			r.counts.Guess(sums, history(i), queries[i].Exclude)
			hits[i] = r.rescore(queries[i].Vector, hits[i], sums, o)
		}
	})
	return hits, nil
}

// rescore returns the best of some hits and of the items that have a count.
func (r *ranker) rescore(query []float32, hits []index.Hit, counts *transitions.Sums, o index.Options) []index.Hit {
	best := topk.New(o.N)
	for _, hit := range hits {
		if counts.Of[hit.ID] == 0 {
			best.Add(topk.Item{ID: hit.ID, Score: r.score(query, hit.ID)})
		}
	}
	for _, item := range counts.Items {
		if id, c := int(item), counts.Of[item]; c > 0 && o.Allows(id) {
			best.Add(topk.Item{ID: id, Score: r.score(query, id) + float32(countWeight*math.Log(1+float64(c)/countScale))})
		}
	}
	hits = hits[:0]
	for _, item := range best.Sorted() {
		hits = append(hits, index.Hit(item))
	}
	return hits
}

// score is an item's without the counts.
func (r *ranker) score(query []float32, id int) float32 {
	row, lines := r.rows.Row(id), len(query)/simd.GroupSize*simd.GroupSize
	cosine := simd.Dot(query[:lines], row) + float32(simd.PreciseDot(query[lines:], row[lines:len(query)]))
	return Sharpness * (cosine + row[len(query)])
}
