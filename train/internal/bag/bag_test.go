package bag_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/train/internal/bag"
)

// example is a bag of rows, each with its share in the hidden vector, and a class.
type example struct {
	rows   []uint32
	shares []float32
	label  uint32
}

const batchSize, dim = 64, 16

// worker is all that a model of labelled examples needs besides the package.
type worker struct {
	learner  *bag.Learner
	examples []example
	targets  bag.Targets

	// The batch's bags lie end to end. Those of quad q are at [starts[q], starts[q+1]).
	rows   []uint32
	shares []simd.Quad
	starts []int
}

func newWorker(learner *bag.Learner, examples []example) *worker {
	w := &worker{learner: learner, examples: examples}
	eachItsOwn := []simd.Quad{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}
	learner.SetTargets(&w.targets, eachItsOwn, simd.Quad{1, 1, 1, 1})
	return w
}

func (w *worker) Plan(epoch, batch int) ([]sgd.Use, error) {
	var labels []uint32
	w.rows, w.shares, w.starts = nil, nil, []int{0}
	for quad := range slices.Chunk(w.examples[batch*batchSize:][:batchSize], 4) {
		for i, e := range quad {
			labels = append(labels, e.label)
			w.rows = append(w.rows, e.rows...)
			for _, share := range e.shares {
				var shares simd.Quad
				shares[i] = share
				w.shares = append(w.shares, shares)
			}
		}
		w.starts = append(w.starts, len(w.rows))
	}
	outputs := w.learner.Plan(labels, batchSize, random.New(uint64(epoch), uint64(batch)))
	return append(outputs, sgd.Use{Rows: w.rows, Weight: 0.05}), nil
}

func (w *worker) Train(rate float32) (loss sgd.Loss) {
	for index := range batchSize / 4 {
		from, to := w.starts[index], w.starts[index+1]
		rows, shares := w.rows[from:to], w.shares[from:to]
		q := bag.Quad{Index: index, FirstLabel: 4 * index, Targets: &w.targets, Rates: simd.Quad{rate, rate, rate, rate}}
		w.learner.Step(&q, &bag.Bags{Rows: rows, Shares: shares, Moved: rows, Gains: shares})
		loss.Add(w.learner.Loss(&q))
	}
	return loss
}

// fit trains a matrix of so many rows on two workers. The first inputs rows start at random.
func fit(t *testing.T, model bag.Model, rows, inputs int, examples []example) *simd.Matrix {
	job := sgd.Job{Rows: rows, Dim: dim, Workers: 2, Touched: rows, Scratch: bag.ScratchRows, Batches: len(examples) / batchSize}
	model.Matrix, model.MaxLabels, model.LabelUse = job.NewMatrix(), 4, 0.2
	random.New(1).Fill(model.Matrix, inputs, 0.25, 1)
	job.Start(model.Matrix, func(scratch uint32) sgd.Worker { return newWorker(model.NewLearner(scratch), examples) })
	const epochs = 10
	var losses [epochs]sgd.Loss
	for epoch := range epochs {
		for round := range job.Rounds() {
			losses[epoch].Add(testenv.Must(job.Round(epoch, round, 0.3*float32(epochs-epoch)/epochs))(t))
		}
	}
	if last := losses[epochs-1].Mean(); last >= min(losses[0].Mean(), model.Objective.UntrainedLoss()) {
		t.Errorf("the losses are %v", losses)
	}
	return model.Matrix
}

// accuracy returns the share of examples whose label has the highest score.
func accuracy(m *simd.Matrix, examples []example, classes uint32, score func(hidden []float32, class uint32) float32) float64 {
	right := 0
	for _, e := range examples {
		hidden, best := make([]float32, dim), uint32(0)
		for k, row := range e.rows {
			simd.Mix(hidden, m.Row(row), 1, e.shares[k])
		}
		for class := range classes {
			if score(hidden, class) > score(hidden, best) {
				best = class
			}
		}
		if best == e.label {
			right++
		}
	}
	return float64(right) / float64(len(examples))
}

// A text has two words of its class among up to five of none.
func TestLearnsAClassifier(t *testing.T) {
	const classes, wordsPerClass, words = 5, 10, 100
	r := rand.New(rand.NewPCG(1, 2))
	examples := make([]example, 2500)
	for i := range examples {
		label := r.Uint32N(classes)
		rows := []uint32{label*wordsPerClass + r.Uint32N(wordsPerClass), label*wordsPerClass + r.Uint32N(wordsPerClass)}
		for range r.IntN(6) {
			rows = append(rows, classes*wordsPerClass+r.Uint32N(words-classes*wordsPerClass))
		}
		examples[i] = example{rows, slices.Repeat([]float32{1 / float32(len(rows))}, len(rows)), label}
	}
	counts := slices.Repeat([]uint64{1}, classes)
	for name, objective := range map[string]bag.Objective{
		"softmax": bag.Softmax(classes), "negative": bag.NegativeSampling(random.ByCount(counts, 0), 2, 8), "hierarchical": bag.Hierarchical(counts),
	} {
		m := fit(t, bag.Model{Objective: objective, FirstOutput: words}, words+classes, words, examples[:2048])
		score := func(hidden []float32, class uint32) float32 { return simd.Dot(hidden, m.Row(words+class)) }
		if name == "hierarchical" { // by the least sure turn on the class's path
			score = func(hidden []float32, class uint32) float32 {
				nodes, signs := huffman.New(counts).Path(class)
				var turns []float32
				for k, node := range nodes {
					turns = append(turns, signs[k]*simd.Dot(hidden, m.Row(words+node)))
				}
				return slices.Min(turns)
			}
		}
		if got := accuracy(m, examples[2048:], classes, score); got < 0.98 {
			t.Errorf("%s: the accuracy on new texts is %.3f", name, got)
		}
	}
}

// Each item has one successor. Older items are noise, and weigh less.
func TestLearnsTheNextItem(t *testing.T) {
	const items = 30
	r := rand.New(rand.NewPCG(3, 4))
	next, examples := r.Perm(items), make([]example, 2500)
	for i := range examples {
		last := r.Uint32N(items)
		examples[i] = example{[]uint32{r.Uint32N(items), r.Uint32N(items), last}, []float32{0.1, 0.3, 1}, uint32(next[last])}
	}
	uniform := random.ByCount(slices.Repeat([]uint64{1}, items), 0)
	m := fit(t, bag.Model{Objective: bag.NegativeSampling(uniform, 5, 8), FirstOutput: items}, 2*items, items, examples[:2048])
	score := func(hidden []float32, item uint32) float32 { return simd.Dot(hidden, m.Row(items+item)) }
	if got := accuracy(m, examples[2048:], items, score); got < 0.98 {
		t.Errorf("the accuracy on new histories is %.3f", got)
	}
}
