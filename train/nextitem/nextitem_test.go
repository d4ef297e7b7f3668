package nextitem

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/internal/transitions"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/looptest"
)

// visits returns sequences that each keep to one of some topics of 20 items.
func visits(t *testing.T, count, firstTopic, topics int) *corpus.Corpus {
	r := rand.New(rand.NewPCG(1, 2))
	sequences := make([][]string, count)
	for i := range sequences {
		topic := firstTopic + r.IntN(topics)
		for range 1 + r.IntN(8) {
			sequences[i] = append(sequences[i], fmt.Sprintf("t%dw%d", topic, r.IntN(20)))
		}
	}
	c := testenv.Must(corpus.FromSentences(t.Context(), slices.Values(sequences), corpus.Config{Items: true, MinCount: 1}))(t)
	t.Cleanup(func() { testenv.Check(t, c.Close()) })
	return c
}

// referenceLoss follows the formula at [batch] in float64, with the draws of its plan.
func referenceLoss(b *batch, vectors [][]float64) (loss float64) {
	for _, e := range b.examples {
		query, square := make([]float64, b.Dim), 0.0
		for k := range query {
			for i := e.first; i < e.target; i++ {
				query[k] += float64(e.mask[k]) * vectors[b.events[i]][k] / float64(e.target-i)
			}
			square += query[k] * query[k]
		}
		score := func(item uint32, offset float32) float64 {
			dot := 0.0
			for k, x := range query {
				dot += x * vectors[item][k]
			}
			return sharpness*dot/math.Sqrt(square) + float64(offset)
		}
		target := score(b.events[e.target], b.bias[b.events[e.target]])
		sum := math.Exp(target)
		for i, item := range b.negatives {
			if !slices.Contains(b.events[e.first:e.target+1], item) {
				sum += math.Exp(score(item, b.columnOffset[i+1]))
			}
		}
		loss += math.Log(sum) - target
	}
	return loss
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	const items, dim = 30, 19
	r := rand.New(rand.NewPCG(3, 4))
	stream, counts, bias := make([]uint32, 100), make([]uint64, items), make([]float32, items)
	for i := range stream {
		stream[i] = transitions.Break
		if r.IntN(9) > 0 {
			stream[i] = r.Uint32N(items)
			counts[stream[i]]++
			bias[stream[i]] = r.Float32()
		}
	}
	tr := newTrainer(Config{Dim: dim, Window: 4, Negative: 20, Dropout: new(0.3)}, stream, counts, bias)
	b := tr.batches[0]
	b.plan, tr.parts = tr.plans[0], 5
	for seed, runs := range [][]int{{0, 2}, {3, 1, 4}} { // the first leaves its traces
		b.prepare(tr.scratchOf(0), runs, random.New(uint64(7+seed)))
		tr.learn(tr.batches[:1])
	}

	vectors, gradients := make([][]float64, items), make([][dim]float64, items)
	for item := range vectors {
		for _, x := range b.vectors.Row(uint32(item)) {
			vectors[item] = append(vectors[item], float64(x))
		}
	}
	for _, c := range b.changes {
		for i, item := range c.items {
			for k, x := range b.gradients.Row(c.rows[i]) {
				gradients[item][k] += float64(x)
			}
		}
	}
	loss := referenceLoss(b, vectors)
	if len(b.examples) < 20 || math.Abs(b.loss.Sum/loss-1) > 1e-4 {
		t.Fatalf("%d examples have the loss %v, want %v", len(b.examples), b.loss.Sum, loss)
	}
	for item := range vectors {
		for k := range dim {
			const h = 1e-7
			vectors[item][k] += h
			want := (referenceLoss(b, vectors) - loss) / h
			vectors[item][k] -= h
			if math.Abs(gradients[item][k]-want) > 2e-3 {
				t.Fatalf("item %d has the gradient %v along %d, want %v", item, gradients[item][k], k, want)
			}
		}
	}
}

func checkTopics(t *testing.T, m *embedding.Model) {
	t.Helper()
	testenv.Check(t, m.EachSimilar(t.Context(), testenv.Must(m.Words(m.Len()))(t), embedding.Search{N: 5}, func(item string, a embedding.Answer) error {
		if slices.ContainsFunc(a.Neighbors, func(n embedding.Neighbor) bool { return !testenv.SameTopic(item, n.Word) }) {
			return fmt.Errorf("%s is near %v", item, a.Neighbors)
		}
		return nil
	}))
}

func TestThreadsDoNotChangeTheBytes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(6)) // so that batches are cut
	c := visits(t, 2000, 0, 8)
	var files [2]bytes.Buffer
	for i, threads := range []int{1, 6} {
		m := testenv.Must(Train(t.Context(), c, Config{Dim: 24, Negative: 40, Threads: threads}))(t)
		checkTopics(t, m)
		testenv.Check(t, m.Write(&files[i]))
	}
	if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
		t.Error("the files differ")
	}
}

func TestResumes(t *testing.T) {
	c := visits(t, 800, 0, 4)
	base := testenv.Must(Train(t.Context(), visits(t, 300, 2, 4), Config{Dim: 8, Negative: 15, Epochs: 1}))(t)
	for _, from := range []*embedding.Model{nil, base} {
		looptest.Resumes(t, func(ctx context.Context, control train.Control) (*embedding.Model, error) {
			return Train(ctx, c, Config{Dim: 8, Negative: 15, Epochs: 3, From: from, Control: control})
		})
	}
}

func TestGoingOnKeepsTheOldItems(t *testing.T) {
	base := testenv.Must(Train(t.Context(), visits(t, 1500, 0, 5), Config{Dim: 24, Window: 7, Negative: 40}))(t)
	later := visits(t, 1500, 3, 5)
	for _, freeze := range []bool{false, true} {
		m := testenv.Must(Train(t.Context(), later, Config{Negative: 40, From: base, Freeze: freeze}))(t)
		checkTopics(t, m)
		if old := testenv.Must(base.Words(100))(t); m.Len() != 160 || !slices.Equal(testenv.Must(m.Words(100))(t), old) {
			t.Errorf("the %d items do not start with the old ones", m.Len())
		}
		if kept := slices.Equal(testenv.Must(m.Vector("t4w0"))(t), testenv.Must(base.Vector("t4w0"))(t)); kept != freeze {
			t.Errorf("with Freeze %v, an old vector was kept: %v", freeze, kept)
		}
		testenv.Check(t, m.View(func(d *embedding.Data) error {
			id, _ := d.Vocab.ID("t0w0") // which the later log lacks
			if items, _ := d.NextItem.Counts.Row(id); len(items) < 10 || d.NextItem.Window != 7 {
				return fmt.Errorf("an old item has %d transitions, and the window is %d", len(items), d.NextItem.Window)
			}
			return nil
		}))
	}
	if _, err := Train(t.Context(), visits(t, 300, 8, 2), Config{From: base}); err == nil {
		t.Error("a log of other items was taken")
	}
}
