package pca

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/vocab"
)

const words, dim = 500, 21

// sample has a vector for the one bucket of its n-grams, which equals that of word 0.
func sample(t *testing.T) (*embedding.Model, []float32) {
	random := rand.New(rand.NewPCG(1, 2))
	d := embedding.Data{Vocab: &vocab.Vocabulary{}, Dim: dim}
	for id := range words {
		d.Vocab.Add(fmt.Sprint("word", id), 1)
		for k := range dim {
			d.Vectors = append(d.Vectors, float32(0.5+random.NormFloat64()*float64(1+k*8%dim)))
		}
	}
	scheme := subword.Scheme{MinN: 3, MaxN: 3, Buckets: 1}
	d.Subwords = &embedding.Subwords{Scheme: scheme, Used: []uint32{0}, Rows: []uint32{0}, Vectors: d.Vectors[:dim]}
	return testenv.Must(embedding.New(d))(t), d.Vectors
}

func TestReduceAgreesWithAnSVD(t *testing.T) {
	m, vectors := sample(t)
	all, units := mat.NewDense(words, dim, nil), mat.NewDense(words, dim, nil)
	for i, x := range vectors {
		all.Set(i/dim, i%dim, float64(x))
		units.Set(i/dim, i%dim, float64(x/float32(simd.Norm(vectors[i/dim*dim:][:dim]))))
	}
	var (
		reference  mat.SVD
		axes, want mat.Dense
	)
	reference.Factorize(units, mat.SVDThin)
	reference.VTo(&axes)
	want.Mul(all, &axes)

	testenv.Check(t, testenv.Must(Reduce(t.Context(), m, 5))(t).View(func(d *embedding.Data) error {
		for i, got := range d.Vectors {
			sign := math.Copysign(1, float64(d.Vectors[i%5])*want.At(0, i%5))
			if want := sign * want.At(i/5, i%5); math.Abs(float64(got)-want) > 0.01 {
				t.Fatalf("word %d, dimension %d: got %v, want %v", i/5, i%5, got, want)
			}
		}
		if cosine := embedding.Cosine(d.Subwords.Vectors, d.Row(0)); cosine < 0.9999 {
			t.Errorf("an n-gram did not follow its word: the cosine is %v", cosine)
		}
		return nil
	}))
}

func TestReduceRefusesMoreDimensions(t *testing.T) {
	m, _ := sample(t)
	for _, wrong := range []int{0, dim + 1} {
		if _, err := Reduce(t.Context(), m, wrong); err == nil {
			t.Errorf("the dimension %d was accepted", wrong)
		}
	}
}

func TestTheSampleSpansALargeVocabulary(t *testing.T) {
	ids := sampleWords(1_020_000)
	if got := [...]int{len(ids), ids[19_999], ids[20_000], ids[20_001], ids[24_999]}; got != [...]int{25_000, 19_999, 20_000, 20_200, 1_019_800} {
		t.Errorf("got %v", got)
	}
}
