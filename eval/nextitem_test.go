package eval_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestNextItemByHand(t *testing.T) {
	// The items lie on an arc, in this order.
	m := testenv.Must(embedding.New(embedding.Data{Vocab: vocab.Of("a", "b", "c", "d"), Dim: 2, Vectors: []float32{9, 0, 9, 2, 9, 5, 0, 9}}))(t)
	var sequences [][]string
	for line := range strings.SplitSeq("a b d|a c|c b a|c d c|d new|d", "|") {
		sequences = append(sequences, strings.Fields(line))
	}
	got := testenv.Must(eval.NextItem(t.Context(), m, slices.Values(sequences), 2))(t)
	// The model ranks the first three endings second, second and first. The counts know
	// only a→b, c→b and c→d, and so only the third, after c→d. By popularity the order is
	// d, a, b, c: it ranks the first ending first, and the third second.
	second := 1 / math.Log2(3)
	want := []float64{5, 0.6, (2*second + 1) / 5, 0.2, second / 5, 0.4, (1 + second) / 5, 0.2}
	scores := []float64{float64(got.Sequences), got.Model, got.ModelNDCG, got.Counts, got.CountsNDCG, got.Popular, got.PopularNDCG, got.Repeats}
	if !slices.EqualFunc(scores, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("got %v, want %v", scores, want)
	}
}

func TestARepeatInAHistoryCostsThePopularItemsNoHit(t *testing.T) {
	m := testenv.Must(embedding.New(embedding.Data{Vocab: vocab.Of("a", "c"), Dim: 1, Vectors: []float32{1, 1}}))(t)
	sequences := [][]string{{"a", "a", "a", "b"}, {"c", "c", "a"}}
	if got := testenv.Must(eval.NextItem(t.Context(), m, slices.Values(sequences), 1))(t); got.Popular != 0.5 {
		t.Errorf("got %v, want 0.5", got.Popular)
	}
}
