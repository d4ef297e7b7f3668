package word2vec

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/subword"
)

// Where its load is slight, a sweep must do what fastText does: add a word's
// change to each of its rows, and take their mean.
func TestSweepFollowsFastText(t *testing.T) {
	c := load(t, "banana bandana cabana ban 한국 한국어", 1)
	scheme := subword.Scheme{MinN: 2, MaxN: 3, Buckets: 23, Jamo: true}
	withWorker(t, c, Config{Recipe: FastText, Scheme: scheme, Dim: 3}, func(w *worker) {
		w.composer.start()
		change := func(word int) float32 { return float32(word + 1) }
		buckets := make([]float32, scheme.Buckets)
		for word := range c.Vocab.Len() {
			w.matrix.Row(uint32(word))[1] = change(word)
			for _, hash := range scheme.AppendHashes(nil, c.Vocab.Word(word)) {
				buckets[scheme.Bucket(hash)] += change(word)
			}
		}
		testenv.Check(t, w.composer.sweep(0, nil))
		for word := range c.Vocab.Len() {
			sum, hashes := change(word), scheme.AppendHashes(nil, c.Vocab.Word(word))
			for _, hash := range hashes {
				sum += buckets[scheme.Bucket(hash)]
			}
			if got, want := w.matrix.Row(uint32(word))[1], sum/float32(len(hashes)+1); math.Abs(float64(got/want-1)) > 1e-5 {
				t.Errorf("%s is %v, want %v", c.Vocab.Word(word), got, want)
			}
		}
	})
}

func TestLeavingWordsOutOfDateChangesNothing(t *testing.T) {
	var text strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&text, "w%d ", i*i%3001)
	}
	var vectors [2][]float32
	for lazy := range vectors {
		withWorker(t, load(t, text.String(), 1), Config{Recipe: FastText, Kind: CBOW, Dim: 8, Threads: 1}, func(w *worker) {
			w.start()
			for round := range w.rounds {
				testenv.Must(w.job.Round(0, round, 0.05))(t)
				if lazy == 1 && w.sweepsAfter(round) {
					testenv.Check(t, w.sweep(0, round, 0.05))
				} else if w.sweepsAfter(round) {
					testenv.Check(t, w.composer.sweep(0.05, nil))
				}
			}
			vectors[lazy] = w.matrix.Pack(2 * int(w.words))
		})
	}
	if !slices.Equal(vectors[0], vectors[1]) {
		t.Error("the vectors differ")
	}
}

func TestUnknownWordsAreBuiltOrRefused(t *testing.T) {
	// With so few buckets every stranger falls into a trained one.
	m := testenv.Must(Train(t.Context(), load(t, testenv.Topics(10_000), 5), Config{Recipe: FastText, Scheme: subword.Scheme{Buckets: 500}}))(t)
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
