package embedding

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// skewed returns a model of the words w0, w1…, with Zipf's counts, off centre and of unequal variances.
func skewed(t *testing.T, n, dim int) (*Model, Data) {
	r := rand.New(rand.NewPCG(1, 2))
	d := Data{Vocab: &vocab.Vocabulary{}, Dim: dim, Tokenizer: tokenize.Tokenizer{Kind: tokenize.Space}}
	for id := range n {
		d.Vocab.Add(fmt.Sprint("w", id), uint64(100_000/(id+1)))
		shared := r.NormFloat64()
		for k := range dim {
			d.Vectors = append(d.Vectors, float32(1+shared+r.NormFloat64()/float64(1+k%8)))
		}
	}
	return testenv.Must(New(d))(t), d
}

// With 8 dimensions there is no spelling, so gonum can work the vector out.
func TestEncodeFollowsItsFormula(t *testing.T) {
	const n, dim = 500, 8
	m, d := skewed(t, n, dim)
	units, centre := mat.NewDense(n, dim, nil), mat.NewVecDense(dim, nil)
	for id := range n {
		row := slices.Clone(d.Row(id))
		Normalize(row)
		for k, x := range row {
			units.Set(id, k, float64(x))
		}
		centre.AddScaledVec(centre, 1.0/n, units.RowView(id))
	}
	units.Apply(func(_, k int, x float64) float64 { return x - centre.AtVec(k) }, units)
	var covariance, root mat.SymDense
	covariance.SymOuterK(1.0/n, units.T())
	ridge := 0.1 * covariance.Trace() / dim
	for k := range dim {
		covariance.SetSym(k, k, covariance.At(k, k)+ridge)
	}
	testenv.Check(t, root.PowPSD(&covariance, -0.25))
	want := mat.NewVecDense(dim, nil)
	for id, tf := range map[int]float64{0: 1, 7: 2, 400: 1} {
		var meaning mat.VecDense
		meaning.MulVec(&root, units.RowView(id))
		share := float64(d.Vocab.Counts[id]) / float64(d.Vocab.Total())
		want.AddScaledVec(want, math.Sqrt(tf*1e-4/(1e-4+share))/meaning.Norm(2), &meaning)
	}
	for k, got := range testenv.Must(m.Encode("w7 w0 w400 w7"))(t).Vector {
		if x := want.AtVec(k) / want.Norm(2); math.Abs(float64(got)-x) > 1e-4 {
			t.Errorf("number %d is %v, want %v", k, got, x)
		}
	}
}

// Words that have the same vector and count differ only in spelling, which must
// leave alone the directions in which the words vary most.
func TestSpellingKeepsOutOfTheLeadingDirections(t *testing.T) {
	const n, dim, strong = 600, 72, 72 / dimsPerLeading
	r := rand.New(rand.NewPCG(1, 2))
	d := Data{Vocab: &vocab.Vocabulary{}, Dim: dim, Tokenizer: tokenize.Tokenizer{Kind: tokenize.Space}}
	for id := range n {
		d.Vocab.Add(fmt.Sprint("w", id), 10)
		for k := range dim {
			spread := 1.0
			if k < strong {
				spread = 10
			}
			d.Vectors = append(d.Vectors, float32(spread*r.NormFloat64()))
		}
	}
	copy(d.Row(1), d.Row(0))
	m := testenv.Must(New(d))(t)
	a, b := testenv.Must(m.Encode("w0"))(t).Vector, testenv.Must(m.Encode("w1"))(t).Vector
	if leading, rest := Cosine(a[:strong], b[:strong]), Cosine(a[strong:], b[strong:]); leading < 0.99 || rest > 0.5 {
		t.Errorf("the cosine is %.3f in the leading directions, and %.3f in the rest", leading, rest)
	}
}

func TestATextsVectorDependsOnNoOtherText(t *testing.T) {
	fresh, _ := skewed(t, 300, 70)
	used, _ := skewed(t, 300, 70)
	testenv.Must(used.Encode("w1 w1 w9 other w200"))(t)
	a, b := testenv.Must(fresh.Encode("w200 w1 new"))(t), testenv.Must(used.EncodeTokens([]string{"new", "w1", "w200"}))(t)
	if !slices.Equal(a.Vector, b.Vector) {
		t.Error("the vectors differ")
	}
}

func TestUnknownWordsMatchByTheirSpelling(t *testing.T) {
	m, _ := skewed(t, 300, 256)
	cosine := func(a, b string) float64 {
		return Cosine(testenv.Must(m.Encode("w0 "+a))(t).Vector, testenv.Must(m.Encode("w1 "+b))(t).Vector)
	}
	for _, c := range [][3]string{{"running", "runner", "walking"}, {"1984", "1984", "1985"}, {"학교", "학생", "바다"}, {"탄다", "타고", "먹고"}} {
		if alike, unlike := cosine(c[0], c[1]), cosine(c[0], c[2]); alike < unlike+0.1 || math.Abs(unlike) > 0.2 {
			t.Errorf("%q: the cosines are %.2f and %.2f", c, alike, unlike)
		}
	}
	if _, err := m.Encode("nothing known"); !errors.As(err, new(*UnknownWordError)) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWordsInTheOrderOfFrequencyGetZipfsShares(t *testing.T) {
	var ranked, sorted vocab.Vocabulary
	for id := range 5000 {
		ranked.Add(fmt.Sprint(id), 0)
		sorted.Add(fmt.Sprintf("%04d", id), 0)
	}
	if share := sharesOf(&ranked); share(0) < 0.1 || math.Abs(share(0)/share(9)-10) > 1e-9 {
		t.Errorf("the shares are %v and %v", share(0), share(9))
	}
	if share := sharesOf(&sorted); share(0) != share(4999) {
		t.Error("a list in another order was taken for ranks")
	}
}
