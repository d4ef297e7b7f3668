package embedding_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

func randomData(words, dim int) embedding.Data {
	r := rand.New(rand.NewPCG(uint64(words), uint64(dim)))
	d := embedding.Data{Vocab: &vocab.Vocabulary{}, Dim: dim, Vectors: make([]float32, words*dim)}
	for i := range words {
		d.Vocab.Add(fmt.Sprint("w", i), uint64(words-i))
	}
	for i := range d.Vectors {
		d.Vectors[i] = float32(r.NormFloat64() * float64(1+i/dim%5))
	}
	return d
}

func randomModel(t testenv.Fataler, words, dim int) *embedding.Model {
	return testenv.Must(embedding.New(randomData(words, dim)))(t)
}

// definition scores one word as the query's definition says, in float64.
func definition(d embedding.Data, plus, minus []int, method embedding.Method, id int) float64 {
	if method == embedding.CosMul {
		product := func(ids []int) float64 {
			p := 1.0
			for _, other := range ids {
				p *= (1 + embedding.Cosine(d.Row(other), d.Row(id))) / 2
			}
			return p
		}
		return product(plus) / (product(minus) + 1e-6)
	}
	sum := make([]float32, d.Dim)
	for i, other := range slices.Concat(plus, minus) {
		unit := slices.Clone(d.Row(other))
		embedding.Normalize(unit)
		for k, x := range unit {
			if i >= len(plus) {
				x = -x
			}
			sum[k] += x
		}
	}
	return embedding.Cosine(sum, d.Row(id))
}

func TestSearchFollowsItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{8, 97, 400, 2700}).Draw(t, "size")
		d := randomData(size, rapid.SampledFrom([]int{7, 16, 100}).Draw(t, "dim"))
		m := testenv.Must(embedding.New(d))(t)
		s := embedding.Search{
			N: rapid.IntRange(1, 20).Draw(t, "n"), Top: rapid.IntRange(0, size+3).Draw(t, "top"),
			Method: rapid.SampledFrom([]embedding.Method{embedding.CosAdd, embedding.CosMul}).Draw(t, "method"),
		}
		step := rapid.IntRange(1, 3).Draw(t, "step")
		if step > 1 {
			var among []string
			for id := 0; id < size; id += step {
				among = append(among, d.Vocab.Word(id))
			}
			s.Filter = testenv.Must(m.Filter(among))(t)
		}
		queries := make([]embedding.Query, rapid.SampledFrom([]int{1, 3, 30, 300}).Draw(t, "queries"))
		ids := func(i int) (plus, minus []int) {
			return []int{i % size, (i + 1) % size}[:1+i%2], []int{(i + 5) % size}[:i%3/2]
		}
		for i := range queries {
			plus, minus := ids(i)
			for _, id := range plus {
				queries[i].Plus = append(queries[i].Plus, d.Vocab.Word(id))
			}
			for _, id := range minus {
				queries[i].Minus = append(queries[i].Minus, d.Vocab.Word(id))
			}
		}
		answers := testenv.Must(m.SimilarBatch(t.Context(), queries, s))(t)
		for i := len(queries) - 1; i >= 0; i -= 1 + len(queries)/4 {
			plus, minus := ids(i)
			var want []float64
			for id := 0; id < min(size, cmp.Or(s.Top, size)); id += step {
				if !slices.Contains(plus, id) && !slices.Contains(minus, id) {
					want = append(want, definition(d, plus, minus, s.Method, id))
				}
			}
			slices.Sort(want)
			slices.Reverse(want)
			got := answers[i].Neighbors
			if len(got) != min(s.N, len(want)) {
				t.Fatalf("query %d has %d neighbours of %d", i, len(got), len(want))
			}
			for k, n := range got {
				id, _ := d.Vocab.ID(n.Word)
				for _, score := range []float64{want[k], definition(d, plus, minus, s.Method, id)} {
					if math.Abs(float64(n.Score)-score) > 1e-4*(1+score*score) {
						t.Fatalf("query %d, place %d: %v, want the score %g", i, k, n, score)
					}
				}
			}
		}
	})
}

func handMade(t *testing.T, kind tokenize.Kind) *embedding.Model {
	return testenv.Must(embedding.New(embedding.Data{
		Vocab: vocab.Of("new", "york", "king", "King", "San_Jose", "void", "twin", "huge"), Dim: 2,
		Vectors:   []float32{1, 0, 0, 3, 1, 1, -1, 1, 5, 6, 0, 0, 2, 2, 3e30, 0},
		Tokenizer: tokenize.Tokenizer{Kind: kind},
	}))(t)
}

func TestQueriesGoThroughTheTokenizer(t *testing.T) {
	for _, c := range []struct {
		kind tokenize.Kind
		text string
		want []float32 // nil if unknown
	}{
		{tokenize.Words, "KING", []float32{1, 1}},
		{tokenize.Words, "King", []float32{-1, 1}},
		{tokenize.Words, "New-York!", []float32{0.5, 1.5}},
		{tokenize.Words, "new jersey", nil},
		{tokenize.Words, "?!", nil},
		{tokenize.Space, "KING", nil},
		{tokenize.Space, "new york", []float32{0.5, 1.5}},
		{tokenize.Auto, "KING", []float32{1, 1}},
		{tokenize.Auto, "San Jose", []float32{5, 6}},
		{tokenize.Auto, "King NEW", []float32{0, 0.5}},
	} {
		got, err := handMade(t, c.kind).Vector(c.text)
		_, unknown := errors.AsType[*embedding.UnknownWordError](err)
		if !slices.Equal(got, c.want) || unknown != (c.want == nil) {
			t.Errorf("%s %q: got %v, %v; want %v", c.kind, c.text, got, err, c.want)
		}
	}
	term := testenv.Must(handMade(t, tokenize.Words).Embed("The new York"))(t)
	if !slices.Equal(term.Parts, []string{"new", "york"}) || !slices.Equal(term.Unknown, []string{"the"}) {
		t.Errorf("a text was understood as %+v", term)
	}
}

func TestTiesZerosAndHugeVectors(t *testing.T) {
	m := handMade(t, tokenize.Words)
	got := testenv.Must(m.Similar(embedding.Query{Vector: []float32{9, 0}}, embedding.Search{}))(t).Neighbors
	var words []string
	for _, n := range got {
		words = append(words, n.Word)
	}
	if want := []string{"king", "twin", "San_Jose", "york", "void", "King"}; !slices.Equal(words[2:], want) || got[1].Score < 0.9999 {
		t.Errorf("got %v", got)
	}
	for _, q := range []embedding.Query{
		{}, embedding.Like("void"), {Plus: []string{"king"}, Minus: []string{"twin"}},
		{Vector: []float32{1}}, {Vector: []float32{float32(math.NaN()), 1}},
	} {
		if a, err := m.Similar(q, embedding.Search{}); err == nil {
			t.Errorf("%+v was answered with %v", q, a)
		}
	}
}

func TestNewRefusesBadVectors(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		d := randomData(40, 5)
		d.Vectors[5*17] = float32(bad)
		if _, err := embedding.New(d); err == nil || err.Error() != `the vector of "w17" has no finite length` {
			t.Errorf("%v: %v", bad, err)
		}
	}
}
