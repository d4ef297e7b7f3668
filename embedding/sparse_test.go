package embedding

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestASparseModelAnswersAsItsDenseTwinDoes(t *testing.T) {
	const n = 1500
	r, words := rand.New(rand.NewPCG(1, 2)), &vocab.Vocabulary{}
	cells, dense := &matrix.Sparse{Width: n}, make([]float32, n*n)
	for id := range n {
		words.Add(strconv.Itoa(id), 1)
		for column := range n { // a few words have many contexts, and some have none
			if r.IntN(n) < 3 || id < 5 && r.IntN(2) == 0 {
				dense[id*n+column] = r.Float32() - 0.2
				cells.Add(uint32(column), dense[id*n+column])
			}
		}
		cells.EndRow()
	}
	sparse, twin := testenv.Must(New(Data{Vocab: words, Dim: n, Sparse: (*index.Sparse)(cells)}))(t), testenv.Must(New(Data{Vocab: words, Dim: n, Vectors: dense}))(t)
	all := testenv.Must(twin.Words(n))(t)
	queries := []Query{{Vector: dense[:n], Minus: all[7:8]}, Like("8 9")}
	for i, word := range all {
		queries = append(queries, Like(word), Analogy(word, all[i/2], all[i/3]))
	}
	for _, s := range []Search{{}, {N: 40, Top: 900}, {Filter: &Filter{}}, {Method: CosMul}} {
		dense := s
		if s.Filter != nil {
			s.Filter, dense.Filter = testenv.Must(sparse.Filter(all[100:700]))(t), testenv.Must(twin.Filter(all[100:700]))(t)
		}
		got, want := testenv.Must(sparse.SimilarBatch(t.Context(), queries, s))(t), testenv.Must(twin.SimilarBatch(t.Context(), queries, dense))(t)
		for i := range 20 { // and alone
			got[i], _ = sparse.Similar(queries[i], s)
		}
		for i, w := range want {
			if (got[i].Err == nil) != (w.Err == nil) || len(got[i].Neighbors) != len(w.Neighbors) {
				t.Fatalf("%v: got %v, want %v", queries[i], got[i], w)
			}
			for k, neighbor := range w.Neighbors {
				near := func(score float32) bool { // CosMul can divide by nearly 0
					return math.Abs(math.Atan(float64(score))-math.Atan(float64(neighbor.Score))) < 1e-5
				}
				tied := neighbor.Score != 0 && (k > 0 && near(w.Neighbors[k-1].Score) || k+1 == len(w.Neighbors) || near(w.Neighbors[k+1].Score))
				if g := got[i].Neighbors[k]; !near(g.Score) || g.Word != neighbor.Word && !tied {
					t.Fatalf("%v, %+v: got %v, want %v", queries[i], s.Method, got[i].Neighbors, w.Neighbors)
				}
			}
		}
	}
}

func TestAnalogiesThatShareWordsGetTheBitsThatEachGetsAlone(t *testing.T) {
	const n = 700
	r, words, cells := rand.New(rand.NewPCG(1, 2)), &vocab.Vocabulary{}, &matrix.Sparse{Width: n}
	for id := range n {
		words.Add(strconv.Itoa(id), 1)
		for column := range n {
			if id%100 != 9 && r.IntN(4) == 0 {
				cells.Add(uint32(column), r.Float32())
			}
		}
		cells.EndRow()
	}
	m := testenv.Must(New(Data{Vocab: words, Dim: n, Sparse: (*index.Sparse)(cells)}))(t)
	var queries []Query
	for i := range 900 {
		word := func() string { return strconv.Itoa(i/300*100 + r.IntN(60)) }
		queries = append(queries, Analogy(word(), word(), word()))
	}
	for i, got := range testenv.Must(m.SimilarBatch(t.Context(), queries, Search{Top: 650}))(t) {
		if want, _ := m.Similar(queries[i], Search{Top: 650}); !slices.Equal(got.Neighbors, want.Neighbors) {
			t.Fatalf("%v: got %v, want %v", queries[i], got.Neighbors, want.Neighbors)
		}
	}
}
