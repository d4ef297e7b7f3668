package lm

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/looptest"
)

var kinds = []Kind{NNLM, RNNLM, HLBL, CW}

func read(t *testing.T, text string) *corpus.Corpus {
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(text), corpus.Config{MinCount: 1}))(t)
	t.Cleanup(func() { testenv.Check(t, c.Close()) })
	return c
}

// agreement has sentences whose last word follows from their first. Each has 8
// equally likely forms and 5 symbols, so the best perplexity is 8^(1/5) = 1.516.
func agreement(seed uint64, lines int) string {
	r := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for range lines {
		number := r.IntN(2)
		text.WriteString([]string{"one", "many"}[number] + " " + []string{"red", "big", "old", "wet"}[r.IntN(4)] + " sheep " + []string{"is", "are"}[number] + "\n")
	}
	return text.String()
}

func TestGradientsFollowFiniteDifferences(t *testing.T) {
	var many strings.Builder // more words than a step samples
	for i := range 2 * sampledSymbols {
		fmt.Fprint(&many, "w", i, " ")
	}
	for _, c := range []*corpus.Corpus{read(t, agreement(1, 12)), read(t, agreement(1, 9)+many.String())} {
		for _, kind := range kinds {
			tr := testenv.Must(newTrainer(c, Config{Kind: kind, Dim: 5, Window: 3, Dropout: new(0.2), Threads: 1}.fitted(0)))(t)
			tr.start(tr.counts)
			for i, l := range tr.layers() {
				if l.layer != tr.weights {
					random.New(uint64(i)).Fill(l.Matrix, l.Rows(), 0.5, 1)
				}
			}
			checkGradients(t, tr)
		}
	}
}

// checkGradients compares each layer's slope along a random direction.
func checkGradients(t *testing.T, tr *trainer) {
	loss := func() float64 {
		if tr.states != nil {
			clear(tr.states.Data)
		}
		return testenv.Must(tr.gradients(7, tr.fillStep(tr.text, tr.spans, 0)))(t).Sum
	}
	for i, l := range tr.layers() {
		direction, got := simd.NewMatrix(l.Rows(), l.Dim()), 0.0
		random.New(9, uint64(i)).Fill(direction, l.Rows(), 1, 1)
		loss()
		tr.apply(func(moved *layer, row int, gradient []float32) {
			if moved == l.layer {
				got += float64(simd.Dot(gradient, direction.Line(row)))
			}
		})
		const h = 2e-3
		simd.Mix(l.Data, direction.Data, 1, h)
		above := loss()
		simd.Mix(l.Data, direction.Data, 1, -2*h)
		want := (above - loss()) / (2 * h)
		if simd.Mix(l.Data, direction.Data, 1, h); math.Abs(got-want) > 0.02+0.005*math.Abs(want) || got == 0 {
			t.Errorf("%s of %d words: %s has the slope %.4f, want %.4f", tr.Kind, tr.words, l.name, got, want)
		}
	}
}

func TestModelsLearnAgreementAndGiveProbabilities(t *testing.T) {
	c, test := read(t, agreement(1, 3000)), read(t, agreement(2, 200)+"goat\n")
	for _, kind := range kinds[:3] {
		var file bytes.Buffer
		testenv.Check(t, testenv.Must(Train(t.Context(), c, Config{Kind: kind, Dim: 20, Epochs: 8}))(t).Write(&file))
		p := testenv.Must(NewPredictor(testenv.Must(embedding.Read(&file))(t), 0))(t)
		if got := testenv.Must(p.Perplexity(t.Context(), test))(t); got.Value < 1.5 || got.Value > 1.6 || got.Tokens != 1001 || got.Unknown != 1 {
			t.Errorf("%s: got %+v", kind, got)
		}

		// The chain rule over Next gives Perplexity, also past the end of a batch.
		words, logSum := strings.Fields(strings.Repeat("many red sheep are ", 30)), 0.0
		for i, word := range append(slices.Clone(words), SentenceEnd) {
			sum := 0.0
			for _, n := range p.Next(strings.Join(words[:i], " "), 100).Neighbors {
				if sum += float64(n.Score); n.Word == word {
					logSum -= math.Log(float64(n.Score))
				}
			}
			if math.Abs(sum-1) > 1e-4 {
				t.Fatalf("%s: the probabilities add up to %v", kind, sum)
			}
		}
		if got, want := testenv.Must(p.Perplexity(t.Context(), read(t, strings.Join(words, " "))))(t).Value, math.Exp(logSum/121); math.Abs(got/want-1) > 1e-3 {
			t.Errorf("%s: the perplexity is %v, and by the chain rule %v", kind, got, want)
		}
	}
}

func TestRankingFindsWordsThatCanStandForEachOther(t *testing.T) {
	m := testenv.Must(Train(t.Context(), read(t, agreement(1, 3000)), Config{Kind: CW, Dim: 20, Epochs: 8}))(t)
	for _, n := range testenv.Must(m.Similar(embedding.Like("red"), embedding.Search{N: 3}))(t).Neighbors {
		if !slices.Contains([]string{"big", "old", "wet"}, n.Word) {
			t.Errorf("red is near %s", n.Word)
		}
	}
	if _, err := NewPredictor(m, 0); err == nil {
		t.Error("cw gave a predictor")
	}
}

func TestValidationEndsARunThatOverfits(t *testing.T) {
	cfg := Config{Kind: NNLM, Dim: 8, Hidden: 16, Epochs: 500, Validation: read(t, "one red sheep are\nmany big sheep is\n")}
	m := testenv.Must(Train(t.Context(), read(t, agreement(1, 500)), cfg))(t)
	losses := m.Training().Validation
	got := testenv.Must(testenv.Must(NewPredictor(m, 0))(t).Perplexity(t.Context(), cfg.Validation))(t).Value
	if len(losses) > 50 || math.Abs(math.Log(got)-slices.Min(losses)) > 1e-4 {
		t.Errorf("the losses are %.3f, and the model's is %.3f", losses, math.Log(got))
	}
}

func TestResumingOnAnyThreadsGivesTheSameBytes(t *testing.T) {
	c, threads := read(t, testenv.Topics(10_000)), 0
	for _, kind := range kinds {
		looptest.Resumes(t, func(ctx context.Context, control train.Control) (*embedding.Model, error) {
			threads = threads%3 + 1
			return Train(ctx, c, Config{Kind: kind, Dim: 6, Window: 2, Epochs: 2, Threads: threads, Control: control})
		})
	}
}
