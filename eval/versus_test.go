package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestTheTestOfMeansIsStudentsPairedOne(t *testing.T) {
	// Student's sleep data: t = 4.062, p = 0.00283, and the interval 0.700 to 2.460.
	var a, b sheet
	for i, x := range []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2} {
		a.items = append(a.items, item{answered: true, value: x})
		b.items = append(b.items, item{answered: true, value: []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}[i]})
	}
	if v := b.versus(a); math.Abs(v.P-0.00283) > 1e-5 || math.Abs(v.Interval[0]-0.700) > 1e-3 || !v.Significant {
		t.Errorf("%+v", v)
	}
	if v := a.versus(a); v.P != 1 || v.Significant {
		t.Errorf("against itself: %+v", v)
	}
}

func TestEquallyGoodModelsSeldomDiffer(t *testing.T) {
	const trials = 200
	r := rand.New(rand.NewPCG(1, 2))
	var correlations, accuracies int
	for range trials {
		rated, asked := [2]sheet{{correlated: true}, {correlated: true}}, [2]sheet{}
		for i := range 40 {
			rating := r.NormFloat64()
			for k := range 2 {
				rated[k].items = append(rated[k].items, item{answered: true, value: rating + r.NormFloat64(), rating: rating})
				right := r.IntN(2) == 0
				for range 10 { // questions with one answer fare alike
					asked[k].items = append(asked[k].items, judged(true, right, fmt.Sprint(i)))
				}
			}
		}
		if rated[1].versus(rated[0]).Significant {
			correlations++
		}
		if asked[1].versus(asked[0]).Significant {
			accuracies++
		}
	}
	if min(correlations, accuracies) == 0 || max(correlations, accuracies) > trials/10 {
		t.Errorf("of %d trials, %d correlations and %d accuracies differ", trials, correlations, accuracies)
	}
}

func TestBATSIsOneSetThatTakesAnyAnswer(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, dir, "metadata.json", `{"class": "dataset"}`)
	testenv.WriteFile(t, dir, "1_Inflectional_morphology/I01 [noun - plural_reg].txt", "man\tmen\nking\tkings\n")
	testenv.WriteFile(t, dir, "3_Encyclopedic_semantics/E10 [male - female].txt", "man\tlady/woman\r\nking\tfig/queen\r\n")
	sets, notes, err := Read(t.Context(), []string{dir}, source.Options{})
	if err != nil || len(sets) != 1 || len(notes) > 0 {
		t.Fatalf("%d sets, %v, %v", len(sets), notes, err)
	}
	words := vocab.Of("man", "woman", "king", "queen", "fig")
	m := testenv.Must(embedding.New(embedding.Data{Vocab: words, Dim: 3, Vectors: []float32{1, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 1, 0, 0, -1}}))(t)
	r := testenv.Must(Run(t.Context(), []*embedding.Model{m}, sets, Options{}))(t)[0]
	if r.Total != 4 || r.Answered != 2 || *r.Value != 1 || r.Sections[1].Name != "encyclopedic" || len(r.Sections) != 4 {
		t.Errorf("%+v", r)
	}
}
