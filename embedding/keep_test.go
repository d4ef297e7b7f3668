package embedding

import (
	"slices"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestKeep(t *testing.T) {
	words := []string{"cat", "zebra", "cats"}
	s := &Subwords{MinN: 3, MaxN: 4, Buckets: 1000}
	for bucket := range uint32(s.Buckets) {
		s.Used = append(s.Used, bucket)
		s.Rows = append(s.Rows, bucket/2)
		s.Vectors = append(s.Vectors, float32(bucket))
	}
	m := testenv.Must(New(Data{Vocab: vocab.Of(words...), Dim: 2, Vectors: []float32{1, 2, 3, 4, 5, 6}, Subwords: s}))(t)

	kept := testenv.Must(m.Keep([]string{"cats", "cat", "cats"}))(t)
	if got := testenv.Must(kept.Words(9))(t); !slices.Equal(got, []string{"cat", "cats"}) {
		t.Errorf("the words are %q", got)
	}
	testenv.Check(t, kept.View(func(d *Data) error {
		got, want := make([]float32, 2), make([]float32, 2)
		d.Subwords.Mean(got, "cats")
		s.Mean(want, "cats")
		if !slices.Equal(d.Row(1), []float32{5, 6}) || !slices.Equal(got, want) {
			t.Errorf("cats has the vector %v, and its n-grams %v, not %v", d.Row(1), got, want)
		}
		if d.Subwords.knows("zebra") || !d.Subwords.knows("catty") || len(d.Subwords.Used) > 9 {
			t.Errorf("the buckets %v are not those of the kept words", d.Subwords.Used)
		}
		return nil
	}))
	for _, wrong := range [][]string{nil, {"dog"}} {
		if _, err := m.Keep(wrong); err == nil {
			t.Errorf("%q was accepted", wrong)
		}
	}
}
