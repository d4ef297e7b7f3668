package word2vec

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
)

func TestLeavingWordsOutOfDateChangesNothing(t *testing.T) {
	var text strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&text, "w%d ", i*i%3001)
	}
	var vectors [2][]float32
	for lazy := range vectors {
		r := newTestRun(t, load(t, text.String(), 1), Config{Recipe: FastText, Kind: CBOW, Dim: 8})
		r.start()
		for round := range r.rounds {
			testenv.Must(r.job.Round(0, round, 0.05))(t)
			if lazy == 1 && r.sweepsAfter(round) {
				testenv.Check(t, r.sweep(0, round, 0.05))
			} else if r.sweepsAfter(round) { // as at an epoch's end, when all words are needed
				testenv.Check(t, r.sweep(0, r.rounds-1, 0.05))
			}
		}
		vectors[lazy] = r.matrix.Pack(2 * int(r.words))
	}
	if !slices.Equal(vectors[0], vectors[1]) {
		t.Error("the vectors differ")
	}
}

func TestUnknownWordsAreBuiltOrRefused(t *testing.T) {
	// With so few buckets every stranger falls into a trained one.
	m := testenv.Must(Train(t.Context(), load(t, testenv.Topics(10_000), 5), Config{Recipe: FastText, Buckets: 500}))(t)
	a := testenv.Must(m.Similar(embedding.Like("t7w1000"), embedding.Search{}))(t)
	if len(a.Terms[0].Built) != 1 || !testenv.SameTopic("t7w", a.Neighbors[0].Word) {
		t.Errorf("got %+v", a)
	}
	if _, err := m.Vector("xyzzy"); !errors.As(err, new(*embedding.UnknownWordError)) {
		t.Errorf("a word with no trained n-gram gave %v", err)
	}
}

func TestOnlyWordsGetNgramsByDefault(t *testing.T) {
	for text, want := range map[string]int{"red green blue\n": 6, "빨강 초록 파랑\n": 4, "sku17 sku18 4711\n": NoSubwords} {
		if got := (Config{Recipe: Recommended}).fitted(load(t, strings.Repeat(text, 9), 1)).MaxN; got != want {
			t.Errorf("%q gets n-grams of up to %d, want %d", text, got, want)
		}
	}
}
