package recommend

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/internal/transitions"
	"github.com/wordloom/wordloom/text/vocab"
)

const items, dim, window = 300, 21, 6

// randomData returns a next-item model whose vectors have any length.
func randomData(t *testing.T, r *rand.Rand) embedding.Data {
	d := embedding.Data{Vocab: &vocab.Vocabulary{}, Dim: dim}
	var stream []uint32
	for id := range items {
		d.Vocab.Add(fmt.Sprint("i", id), 1+r.Uint64N(1000))
		for range dim {
			d.Vectors = append(d.Vectors, float32(r.NormFloat64()))
		}
		stream = append(stream, r.Uint32N(items), r.Uint32N(items), r.Uint32N(items), transitions.Break)
	}
	table := testenv.Must(transitions.Count(t.Context(), stream, transitions.Config{Items: items, Keep: 8}))(t)
	d.NextItem = &embedding.NextItem{Window: window, Counts: index.Sparse(table.Counts), Totals: table.Totals}
	return d
}

// scoreAll follows the formula in the package's comment.
func scoreAll(d embedding.Data, h History, o index.Options) (hits []index.Hit) {
	recent, counts := 20, transitions.NewSums(items)
	if d.NextItem != nil {
		recent = window
		table := transitions.Table{Counts: matrix.Sparse(d.NextItem.Counts), Totals: d.NextItem.Totals}
		table.Guess(counts, h.Items, nil)
	}
	query := make([]float32, d.Dim)
	for back := 1; back <= min(recent, len(h.Items)); back++ {
		unit := slices.Clone(d.Row(h.Items[len(h.Items)-back]))
		embedding.Normalize(unit)
		for k, x := range unit {
			query[k] += x / float32(back)
		}
	}
	for id, count := range d.Vocab.Counts {
		score := embedding.Cosine(query, d.Row(id))
		switch {
		case len(h.Items) == 0:
			score = float64(count) / float64(d.Vocab.Total())
		case d.NextItem != nil:
			score = 10*score + 0.5*math.Log(float64(count)) + 3*math.Log(1+float64(counts.Of[id])/0.01)
		}
		if o.Allows(id) && !slices.Contains(h.Items, id) && !slices.Contains(h.Exclude, id) {
			hits = append(hits, index.Hit{ID: id, Score: float32(score)})
		}
	}
	slices.SortStableFunc(hits, func(a, b index.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:min(o.N, len(hits))]
}

func TestTheSearchIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	full := randomData(t, r)
	dense := full
	dense.NextItem = nil
	sparse := embedding.Data{Vocab: full.Vocab, Dim: items, Sparse: &full.NextItem.Counts}
	histories := make([]History, 60)
	for i := range histories {
		histories[i] = History{Items: r.Perm(items)[:i%30], Exclude: r.Perm(items)[:40]}
	}
	for name, d := range map[string]embedding.Data{"next item": full, "dense": dense, "sparse": sparse} {
		m := testenv.Must(embedding.New(d))(t)
		filter := testenv.Must(m.Filter(testenv.Must(m.Words(items))(t)[100:]))(t)
		recommender := testenv.Must(New(m))(t)
		for _, o := range []index.Options{{N: 10}, {N: 3, Top: 200, Filter: filter.IDs()}, {N: 1000}} {
			for i, got := range testenv.Must(recommender.Recommend(t.Context(), histories, o))(t) {
				want := scoreAll(d, histories[i], o)
				if !slices.EqualFunc(got, want, func(a, b index.Hit) bool { return math.Abs(float64(a.Score-b.Score)) < 1e-4 }) ||
					want[0].Score-want[1].Score > 1e-4 && got[0].ID != want[0].ID {
					t.Fatalf("%s: history %d gets %v, want %v", name, i, got, want)
				}
				if alone := testenv.Must(recommender.Recommend(t.Context(), histories[i:i+1], o))(t); !slices.Equal(alone[0], got) {
					t.Fatalf("%s: history %d gets %v alone, and %v in a batch", name, i, alone[0], got)
				}
			}
		}
	}
}

func TestTransitionsThatPointOutsideAreRefused(t *testing.T) {
	d := randomData(t, rand.New(rand.NewPCG(1, 2)))
	d.NextItem.Counts.Columns[0] = items
	if _, err := New(testenv.Must(embedding.New(d))(t)); !errors.Is(err, embedding.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}
