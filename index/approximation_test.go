package index

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/wordloom/wordloom/internal/simd"
)

// clustered returns rows that lie around 50 points, which are all shifted from the origin.
func clustered(n, dim int, shift float64) Store {
	r := rand.New(rand.NewPCG(uint64(n), uint64(dim)))
	points := make([]float64, 50*dim)
	for k := range points {
		points[k] = shift + r.NormFloat64()
	}
	s := Store{Dim: dim}
	for range n {
		for _, x := range points[r.IntN(50)*dim:][:dim] {
			s.Float32 = append(s.Float32, float32(x+r.NormFloat64()))
		}
	}
	return s
}

func approximated(t *testing.T, s Store) (*Index, *Approximation) {
	t.Helper()
	x, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	a, err := x.Approximate(t.Context(), func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	if x, err = x.With(a); err != nil {
		t.Fatal(err)
	}
	return x, a
}

// sumQueries returns queries for the sums of two rows, of a kind that tuning never sees.
func sumQueries(x *Index, count int) []Query {
	queries := make([]Query, count)
	for i := range queries {
		v, other := make([]float32, x.store.Dim), make([]float32, x.store.Dim)
		x.readUnit(v, 2*i)
		x.readUnit(other, 2*i+1)
		simd.Mix(v, other, 1, 0.5)
		simd.Normalize(v)
		queries[i] = Query{Vector: v, Exclude: []int{2 * i, 2*i + 1}}
	}
	return queries
}

// checkedRecall checks that an approximate search gives allowed rows, in order and
// with their exact scores, and returns the share of the best that it finds.
func checkedRecall(t *testing.T, x *Index, queries []Query, o Options) float64 {
	t.Helper()
	exact, err := x.Search(t.Context(), queries, o)
	if err != nil {
		t.Fatal(err)
	}
	o.Approximate = true
	found, err := x.Search(t.Context(), queries, o)
	if err != nil {
		t.Fatal(err)
	}
	good := 0
	for i, hits := range found {
		var ids []int
		for _, hit := range hits {
			if x.selection(o).has(hit.ID) {
				ids = append(ids, hit.ID)
			}
			if hit.Score >= exact[i][o.N-1].Score {
				good++
			}
		}
		want, _ := x.Search(t.Context(), queries[i:i+1], Options{N: o.N, Filter: x.NewFilter(ids)})
		if len(hits) != o.N || !slices.Equal(hits, want[0]) {
			t.Fatalf("query %d: got %v, but of those an exact search gives %v", i, hits, want[0])
		}
	}
	return float64(good) / float64(o.N*len(queries))
}

func TestApproximateSearchFindsMostRowsOfAnyShapeOfData(t *testing.T) {
	plain := stores(4500, 21, 1) // without any structure, and with zero and equal rows
	for name, s := range map[string]Store{
		"clustered": clustered(5000, 40, 0), "nearly parallel": clustered(4500, 24, 30), "flat": clustered(4500, 2, 0),
		"float16": plain["float16"], "int8": plain["int8"],
	} {
		t.Run(name, func(t *testing.T) {
			x, a := approximated(t, s)
			recall := checkedRecall(t, x, sumQueries(x, 200), Options{N: 10})
			if a.Recall < 0.94 || recall < 0.9 {
				t.Errorf("the recall is reported as %v, and is %v for other queries", a.Recall, recall)
			}
		})
	}
}

func TestCopiesOfARowAreNotAllScored(t *testing.T) {
	s := clustered(5000, 8, 0)
	for id := 1; id < 3000; id++ {
		copy(s.Float32[8*id:], s.Float32[:8])
	}
	x, _ := approximated(t, s)
	copies, broken := newProbe(sumQueries(x, 1)[0]), newProbe(Query{Vector: slices.Repeat([]float32{float32(math.NaN())}, 8)})
	x.searchCells(t.Context(), x.selection(Options{}), []*probe{copies, broken}, 10)
	if len(copies.hits) != 10 || copies.hits[9].Score < 0.9999 || copies.cost > 500_000 || len(broken.hits) > 0 {
		t.Errorf("got %v at a cost of %d, and %v for NaNs", copies.hits, copies.cost, broken.hits)
	}
}

func TestFiltersKeepTheRecall(t *testing.T) {
	x, _ := approximated(t, clustered(16_000, 24, 0))
	queries := sumQueries(x, 100)
	where := func(keep func(id int) bool) *Filter {
		var ids []int
		for id := range x.scales {
			if keep(id) {
				ids = append(ids, id)
			}
		}
		return x.NewFilter(ids)
	}
	for name, c := range map[string]struct {
		Options
		exact bool
	}{
		"one":      {Options: Options{N: 1}},
		"many":     {Options: Options{N: 100}},
		"top":      {Options: Options{N: 10, Top: 5000}},
		"a third":  {Options: Options{N: 10, Filter: where(func(id int) bool { return id%3 == 0 })}},
		"one side": {Options: Options{N: 10, Filter: where(func(id int) bool { return x.store.Float32[24*id] > 0.7 })}},
		"narrow":   {Options{N: 10, Filter: where(func(id int) bool { return id%100 == 0 })}, true},
		"most":     {Options{N: 600}, true},
	} {
		recall := checkedRecall(t, x, queries, c.Options)
		c.Approximate = true
		if x.Approximates(c.Options) == c.exact || recall < 0.94 || c.exact && recall < 1 {
			t.Errorf("%s: approximate is %v, and the recall %v", name, x.Approximates(c.Options), recall)
		}
	}
}

func TestApproximationsRepeat(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	s := clustered(5000, 20, 0)
	_, alone := approximated(t, s)
	runtime.GOMAXPROCS(3)
	x, shared := approximated(t, s)
	if !reflect.DeepEqual(alone, shared) {
		t.Error("the number of cores changes the approximation")
	}

	queries, o := append(sumQueries(x, 50), queriesFor(s, 10)...), Options{N: 7, Approximate: true}
	batch, err := x.Search(t.Context(), queries, o)
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for i := range queries {
		group.Go(func() {
			if lone, err := x.Search(t.Context(), queries[i:i+1], o); err != nil || !slices.Equal(lone[0], batch[i]) {
				t.Errorf("query %d gets %v, %v alone, and %v in a batch", i, lone, err, batch[i])
			}
		})
	}
	group.Wait()
}

func TestUnsoundApproximationsAreRefused(t *testing.T) {
	x, sound := approximated(t, clustered(300, 8, 0))
	for name, spoil := range map[string]func(a *Approximation){
		"no cells":  func(a *Approximation) { a.Starts = nil },
		"disorder":  func(a *Approximation) { a.Starts = slices.Concat(a.Starts[:1], []uint32{99}, a.Starts[2:]) },
		"few ids":   func(a *Approximation) { a.IDs = a.IDs[64:] },
		"few signs": func(a *Approximation) { a.Signs = a.Signs[1:] },
		"factors":   func(a *Approximation) { a.Factors = a.Factors[1:] },
		"flips":     func(a *Approximation) { a.Flips = nil },
		"centres":   func(a *Approximation) { a.Centres = slices.Repeat([]float32{float32(math.NaN())}, len(a.Centres)) },
		"reach":     func(a *Approximation) { a.Reach = 0 },
	} {
		a := *sound
		spoil(&a)
		if _, err := x.With(&a); err == nil {
			t.Errorf("%s: no error", name)
		}
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := x.Approximate(ended, func(float64) {}); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context's end: %v", err)
	}
}

func TestHadamardMatchesItsMatrix(t *testing.T) {
	for _, n := range []int{128, 256, 512} {
		v := clustered(1, n, 0).Float32
		got := slices.Clone(v)
		hadamard(got)
		for i := range v {
			want := 0.0
			for k, x := range v {
				want += float64(x) * float64(1-2*(bits.OnesCount(uint(i&k))%2))
			}
			if math.Abs(float64(got[i])-want) > 1e-3 {
				t.Fatalf("number %d of %d is %v, want %v", i, n, got[i], want)
			}
		}
	}
}
