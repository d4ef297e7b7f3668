package embedding

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestTheSketchChangesNoAnswer(t *testing.T) {
	r, d := rand.New(rand.NewPCG(1, 2)), Data{Vocab: &vocab.Vocabulary{}, Dim: 31}
	for i := range 10_001 {
		d.Vocab.Add(strconv.Itoa(i), 1)
		for k := range d.Dim { // some are zero, and many nearly the same
			d.Vectors = append(d.Vectors, float32(i%50)*(float32(r.NormFloat64())+float32(i%3/2*k)))
		}
	}
	m, want := testenv.Must(New(d))(t), make([]Answer, 2*sketchAfter)
	for round := range 2 {
		for i := range want {
			if round == 0 {
				m.loneQueries.Store(0)
			}
			got := testenv.Must(m.Similar(Analogy("1", strconv.Itoa(2+i%40), "52"), Search{N: 1 + i, Top: 10_001 - i}))(t)
			if round == 0 {
				want[i] = got
			} else if !reflect.DeepEqual(got, want[i]) {
				t.Fatalf("got %v, want %v", got, want[i])
			}
		}
	}
	if m.sketch.Load() == nil {
		t.Error("there is no sketch")
	}
}
