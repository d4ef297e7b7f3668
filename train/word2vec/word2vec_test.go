package word2vec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/pairs"
)

func load(t *testing.T, text string, minCount int) *corpus.Corpus {
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(text), corpus.Config{MinCount: minCount}))(t)
	t.Cleanup(func() { testenv.Check(t, c.Close()) })
	return c
}

func everyModel() (all []Config) {
	for _, kind := range []Kind{SkipGram, CBOW} {
		for _, objective := range []Objective{NegativeSampling, Hierarchical, Softmax} {
			all = append(all, Config{Kind: kind, Objective: objective})
		}
	}
	return all
}

func newTestRun(t *testing.T, c *corpus.Corpus, cfg Config) *run {
	cfg.Threads = 1
	return testenv.Must(newRun(t.Context(), c, cfg, nil))(t)
}

func withWorker(t *testing.T, c *corpus.Corpus, cfg Config, use func(*worker)) {
	tr := newTestRun(t, c, cfg).trainer
	use(tr.newWorker(uint32(tr.job.Rows + tr.job.Reserved)))
}

func fileOf(t *testing.T, m *embedding.Model) []byte {
	var out bytes.Buffer
	testenv.Check(t, m.Write(&out))
	return out.Bytes()
}

func TestLearnsTopics(t *testing.T) {
	c := load(t, testenv.Topics(30_000), 5)
	for _, cfg := range append(everyModel(), []Config{
		{Threads: 1}, {Threads: 8, Dim: 33, Window: 15}, {Kind: CBOW, Threads: 8, Window: 1, Dim: 7},
		{Recipe: FastText}, {Recipe: FastText, Kind: CBOW, Objective: Hierarchical},
	}...) {
		m := testenv.Must(Train(t.Context(), c, cfg))(t)
		words := testenv.Must(m.Words(200))(t)[3:]
		testenv.Check(t, m.EachSimilar(t.Context(), words, embedding.Search{N: 3}, func(word string, a embedding.Answer) error {
			if !testenv.SameTopic(word, a.Neighbors[0].Word) {
				return fmt.Errorf("%+v: %s is near %v", cfg, word, a.Neighbors)
			}
			return nil
		}))
		if loss := m.Training().Loss; len(loss) != 5 || loss[4] >= loss[0] {
			t.Errorf("%+v: the loss is %v", cfg, loss)
		}
	}
}

// The pure-Go kernels are included so that the race detector sees every write.
func TestSameBytesHoweverScheduled(t *testing.T) {
	c := load(t, testenv.Topics(15_000), 5)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer simd.Use("") //nolint:errcheck // "" is always there
	for _, kernels := range []string{"", "go"} {
		testenv.Check(t, simd.Use(kernels))
		for kind, recipe := range map[Kind]Recipe{SkipGram: FastText, CBOW: Word2vec} {
			file := func(procs int, seed uint64) []byte {
				runtime.GOMAXPROCS(procs)
				return fileOf(t, testenv.Must(Train(t.Context(), c, Config{Recipe: recipe, Kind: kind, Dim: 8, Epochs: 1, Threads: 4, Seed: seed}))(t))
			}
			one, tail := file(1, 0), 1024
			if !bytes.Equal(one, file(3, 0)) || bytes.Equal(one[tail:len(one)/2], file(3, 1)[tail:len(one)/2]) {
				t.Errorf("%s on %q kernels: the bytes must depend on the seed and not on the cores", kind, kernels)
			}
		}
	}
}

// However a line is cut into batches and quads, each pair counts once.
func TestEveryPairIsTrained(t *testing.T) {
	lengths := []int{3000, 1, 2, 5, 700}
	var text strings.Builder
	want := 0.0
	for _, n := range lengths {
		text.WriteString(strings.Repeat("word ", n) + "\n")
		for d := 1; d <= min(5, n); d++ {
			want += 2 * float64(n-d) * float64(5-d+1) / 5
		}
	}
	withWorker(t, load(t, text.String(), 1), Config{Sample: train.NoSubsampling}, func(w *worker) {
		got := 0.0
		for batch := range w.job.Batches {
			testenv.Must(w.Plan(0, batch))(t)
			for p := w.first; p < w.end; p += 4 {
				got += w.windowAt(p).targets.Weight()
			}
		}
		if w.job.Batches < 10 || math.Abs(got-want) > 0.01 {
			t.Errorf("%d batches weigh %g, want %g", w.job.Batches, got, want)
		}
	})
}

func TestSubsamplingKeepsWord2vecsShare(t *testing.T) {
	c := load(t, strings.Repeat("a a a b\n", 50_000), 1)
	var kept [2]float64
	withWorker(t, c, Config{Sample: 0.01}, func(w *worker) {
		for batch := range w.job.Batches {
			testenv.Must(w.Plan(0, batch))(t)
			for _, word := range w.inputs[w.first:w.end] {
				kept[word]++
			}
		}
	})
	for word, f := range []float64{0.75, 0.25} {
		if want := 200_000 * f * (math.Sqrt(0.01/f) + 0.01/f); math.Abs(kept[word]-want) > 4*math.Sqrt(want) {
			t.Errorf("word %d was kept %v times, want %v", word, kept[word], want)
		}
	}
}

func TestAwkwardCorporaDoNotDiverge(t *testing.T) {
	var cycle strings.Builder
	for i := range 45 {
		fmt.Fprint(&cycle, "w", i, " ")
	}
	for name, text := range map[string]string{
		"toy":      strings.Repeat("the cat sat\n", 5),
		"one word": strings.Repeat("a ", 300_000),
		"one line": strings.Repeat("the quick brown fox jumps over the lazy dog\n", 40_000),
		"cycle":    strings.Repeat(cycle.String(), 10_000),
	} {
		c := load(t, text, 5)
		for _, cfg := range []Config{{Threads: 2}, {Threads: 64}, {Threads: 2, Window: 100, Epochs: 1}, {Threads: 8, Recipe: FastText}, {Threads: 8, Objective: Hierarchical}} {
			for _, cfg.Kind = range []Kind{SkipGram, CBOW} {
				cfg.Rate = cfg.Recipe.Defaults(cfg.Kind, cfg.Objective).Rate // no second try
				if _, err := Train(t.Context(), c, cfg); err != nil {
					t.Errorf("%s, %+v: %v", name, cfg, err)
				}
			}
		}
	}
}

func TestFailures(t *testing.T) {
	c := load(t, testenv.Topics(2000), 1)
	for _, rate := range []float64{3, 1e6} {
		if _, err := Train(t.Context(), c, Config{Rate: rate}); !errors.Is(err, train.ErrDiverged) {
			t.Errorf("rate %g gave %v", rate, err)
		}
	}
	for _, cfg := range []Config{
		{Dim: -1}, {Rate: math.NaN()}, {Sample: 2}, {Window: pairs.MaxWindow + 1}, {Kind: "glove"},
		{Objective: Hierarchical, Negative: 3}, {Jamo: true}, {Freeze: true}, {Recipe: FastText, MinN: 5, MaxN: 4},
	} {
		if _, err := Train(t.Context(), c, cfg); !errors.As(err, new(*option.Error)) {
			t.Errorf("%+v gave %v", cfg, err)
		}
	}
	if _, err := Train(t.Context(), load(t, strings.Repeat("a\nb\n", 9), 1), Config{}); err == nil || !strings.Contains(err.Error(), "nothing to train") {
		t.Errorf("single words gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Train(ctx, c, Config{Progress: func(train.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}
