package index

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
)

// stores returns the same rows in each form. Their numbers are eighths, which all
// forms hold exactly. Some rows are zero, and some are equal.
func stores(n, dim int, density float64) map[string]Store {
	r := rand.New(rand.NewPCG(uint64(n), uint64(dim)))
	floats, halves, bytes := Store{Dim: dim}, Store{Dim: dim}, Store{Dim: dim}
	sparse := &Sparse{Width: dim, Starts: []uint64{0}}
	for id := range n {
		for k := range dim {
			var whole int8
			if id%50 == 7 {
				whole = bytes.Int8[dim+k]
			} else if id%50 != 9 && r.Float64() < density {
				whole = int8(r.IntN(255) - 127)
			}
			x := float32(whole) / 8
			floats.Float32 = append(floats.Float32, x)
			halves.Float16 = append(halves.Float16, float16.Fromfloat32(x).Bits())
			bytes.Int8 = append(bytes.Int8, whole)
			if x != 0 {
				sparse.Columns = append(sparse.Columns, uint32(k))
				sparse.Values = append(sparse.Values, x)
			}
		}
		bytes.Scales = append(bytes.Scales, 1./8)
		sparse.Starts = append(sparse.Starts, uint64(len(sparse.Values)))
	}
	return map[string]Store{"float32": floats, "float16": halves, "int8": bytes, "sparse": {Dim: dim, Sparse: sparse}}
}

// queriesFor returns queries of each kind, made of the store's rows.
func queriesFor(s Store, count int) []Query {
	unit := func(id int) []float32 {
		v := make([]float32, s.Dim)
		s.Read(v, id%s.Len())
		simd.Normalize(v)
		return v
	}
	queries := make([]Query, count)
	for i := range queries {
		q := Query{Vector: unit(i), Exclude: []int{i, i + 1}}
		switch i % 5 {
		case 3:
			q.Vector, q.Plus, q.Minus = nil, [][]float32{unit(i), unit(3 * i)}, [][]float32{unit(i + 1)}
		case 2, 4:
			q.Vector, q.Columns = []float32{}, []uint32{}
			for k, x := range unit(i) {
				if x != 0 {
					q.Vector, q.Columns = append(q.Vector, x), append(q.Columns, uint32(k))
				}
			}
		}
		queries[i] = q
	}
	return queries
}

// definition scores a row in float64.
func definition(q Query, row []float32) float64 {
	cosine := func(v []float32) float64 {
		var dot, squares float64
		for k, x := range v {
			if q.Columns != nil {
				k = int(q.Columns[k])
			}
			dot += float64(x) * float64(row[k])
		}
		for _, x := range row {
			squares += float64(x) * float64(x)
		}
		return dot / math.Sqrt(max(squares, 1e-300))
	}
	if q.Vector != nil {
		return cosine(q.Vector)
	}
	numerator, denominator := 1.0, 1.0
	for _, v := range q.Plus {
		numerator *= (1 + cosine(v)) / 2
	}
	for _, v := range q.Minus {
		denominator *= (1 + cosine(v)) / 2
	}
	return numerator / (denominator + 1e-6)
}

func multiples(step, end int) (ids []int) {
	for id := 0; id < end; id += step {
		ids = append(ids, id)
	}
	return ids
}

func TestSearchFollowsTheDefinition(t *testing.T) {
	const n, dim = 701, 37
	forms := stores(n, dim, 0.7)
	rows := simd.Packed(forms["float32"].Float32, dim)
	for name, s := range forms {
		x := testenv.Must(New(s))(t)
		for _, o := range []Options{{N: 5}, {N: 2 * n}, {N: 3, Top: 200}, {N: 4, Top: 650, Filter: x.NewFilter(multiples(3, 2*n))}, {N: 4, Filter: x.NewFilter(nil)}} {
			queries := queriesFor(s, 20)
			for i, hits := range testenv.Must(x.Search(t.Context(), queries, o))(t) {
				var want []float64
				allowed := func(id int) bool {
					return id < cmp.Or(o.Top, n) && !slices.Contains(queries[i].Exclude, id) && (o.Filter == nil || slices.Contains(o.Filter.ids, id))
				}
				for id := range n {
					if allowed(id) {
						want = append(want, definition(queries[i], rows.Row(id)))
					}
				}
				slices.Sort(want)
				slices.Reverse(want)
				if len(hits) != min(o.N, len(want)) {
					t.Fatalf("%s, query %d: %d hits of %d rows", name, i, len(hits), len(want))
				}
				for k, hit := range hits {
					own := definition(queries[i], rows.Row(hit.ID))
					if !allowed(hit.ID) || math.Abs(float64(hit.Score)-own) > 1e-4 || math.Abs(own-want[k]) > 1e-4 {
						t.Fatalf("%s, query %d: hit %d is %v, want the score %v", name, i, k, hit, want[k])
					}
				}
			}
		}
	}
}

// The sizes are those at which the sketch and the postings come into use.
func TestAQueryGetsTheSameBitsHoweverItIsAsked(t *testing.T) {
	defer simd.Use(simd.Name()) //nolint:errcheck // it is in use
	forms := stores(4100, 67, 1)
	forms["sparse"] = stores(1500, 1500, 0.003)["sparse"]
	for _, kernels := range simd.Names() {
		testenv.Check(t, simd.Use(kernels))
		for name, s := range forms {
			x := testenv.Must(New(s))(t)
			queries := queriesFor(s, 70)
			if s.Sparse != nil {
				queries = queriesFor(s, invertBatch)
			}
			for _, o := range []Options{{N: 10}, {N: 3, Top: 4000, Filter: x.NewFilter(multiples(2, 4100))}, {N: 2, Filter: x.NewFilter(multiples(20, 4100))}} {
				want := testenv.Must(x.Search(t.Context(), queries, o))(t)
				for _, size := range []int{1, 3, 7} {
					for from := 0; from+size < 45; from += size {
						got := testenv.Must(x.Search(t.Context(), queries[from:from+size], o))(t)
						if !reflect.DeepEqual(got, want[from:from+size]) {
							t.Fatalf("%s on %s: %d queries from %d get %v, and in the batch %v", name, kernels, size, from, got, want[from:from+size])
						}
					}
				}
			}
			if x.sketch.Load() == nil && x.postings == nil {
				t.Errorf("%s made neither a sketch nor postings", name)
			}
		}
	}
}

func TestBadStoresAndQueriesAreRefused(t *testing.T) {
	for _, s := range []Store{
		{},
		{Dim: 2, Float32: []float32{1, 2, 3}},
		{Dim: 1, Float32: []float32{1}, Float16: []uint16{1}},
		{Dim: 1, Int8: []int8{1}},
		{Dim: 1, Sparse: &Sparse{Width: 1, Starts: []uint64{0, 1}, Columns: []uint32{1}, Values: []float32{1}}},
	} {
		if _, err := New(s); err == nil {
			t.Errorf("%+v was accepted", s)
		}
	}
	for id := range 40 {
		s := stores(40, 3, 1)["float16"]
		s.Float16[3*id] = float16.NaN().Bits()
		_, err := New(s)
		if row, ok := errors.AsType[*RowError](err); !ok || row.ID != id {
			t.Errorf("a NaN in row %d gave %v", id, err)
		}
	}
	x := testenv.Must(New(stores(40, 2, 1)["float32"]))(t)
	for _, q := range []Query{{}, {Vector: []float32{1}}, {Vector: []float32{1}, Columns: []uint32{2}}, {Vector: []float32{1, 0}, Columns: []uint32{1, 0}}} {
		if _, err := x.Search(t.Context(), []Query{q}, Options{N: 1}); err == nil {
			t.Errorf("%+v was accepted", q)
		}
	}
}

func TestACancelledSearchGivesNoHits(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, s := range stores(500, 8, 1) {
		for _, count := range []int{1, 100} {
			hits, err := testenv.Must(New(s))(t).Search(ctx, queriesFor(s, count), Options{N: 1})
			if !errors.Is(err, context.Canceled) || hits != nil {
				t.Errorf("%s gave %v, %v", name, hits, err)
			}
		}
	}
}

func TestTheGraphFindsTheNearestRows(t *testing.T) {
	const dim, k = 12, 10
	for n, wantRecall := range map[int]float64{3000: 0.999, 2 * graphCandidates: 0.97} {
		r := rand.New(rand.NewPCG(1, 2))
		s := Store{Dim: dim, Float32: make([]float32, n*dim)}
		for i := range s.Float32 {
			s.Float32[i] = float32(r.NormFloat64())
		}
		x := testenv.Must(New(s))(t)
		nearest, order, err := x.Graph(t.Context(), k, 1)
		testenv.Check(t, err)
		if slices.Sort(order); !slices.Equal(order, multiples(1, n)) {
			t.Fatal("the order is not one of all ids")
		}
		queries := make([]Query, 500)
		for id := range queries {
			queries[id] = Query{Vector: make([]float32, dim), Exclude: []int{id}}
			x.readUnit(queries[id].Vector, id)
		}
		found := 0
		for id, hits := range testenv.Must(x.Search(t.Context(), queries, Options{N: k}))(t) {
			for _, hit := range hits {
				if slices.ContainsFunc(nearest[id], func(h Hit) bool { return h.ID == hit.ID }) {
					found++
				}
			}
		}
		if recall := float64(found) / float64(k*len(queries)); recall < wantRecall {
			t.Errorf("%d rows have a recall of %v", n, recall)
		}
	}
}
