package word2vec

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/bag"
)

// The order head is a second objective for skip-gram's input rows: CBOW with a
// learned weight for each distance and dimension (Mnih and Kavukcuoglu 2013),
//
//	hidden = mean over the contexts at distances d of weight[d] ⊙ input
//
// It has output rows of its own. They know how a word is used, and nothing of its spelling.
const (
	// orderSampleFactor raises Sample for this head, since grammar is in the frequent words.
	orderSampleFactor = 2.5
	// orderNegativeFactor raises Negative, since a position has only one label.
	orderNegativeFactor = 2
	// orderRateFactor raises Rate, since a mean of rows is shorter than one row.
	orderRateFactor = 2
	// orderInputGain is the share of the hidden vector's step that each context takes.
	orderInputGain = 0.1
	// The weights learn from one quad in weightInterval, with the gain weightGain.
	weightInterval = 16
	weightGain     = 2
)

// orderHead is what the head's workers share.
type orderHead struct {
	window    int
	keep      []uint32 // see keepChances
	objective bag.Objective
}

func (t *trainer) newOrderHead() *orderHead {
	negative := orderNegativeFactor * t.Negative
	return &orderHead{
		window:    t.OrderWindow,
		keep:      keepChances(t.corpus.Vocab, min(train.NoSubsampling, orderSampleFactor*t.Sample)),
		objective: bag.NegativeSampling(random.ByCount(t.corpus.Vocab.Counts, *t.Exponent), negative, max(8, negative*6/5)),
	}
}

// The head's output rows follow skip-gram's, and then come its weights, from the farthest left.
func (t *trainer) firstOrderOutput() uint32 { return 2 * t.words }
func (t *trainer) firstWeight() uint32      { return 3 * t.words }
func (h *orderHead) weights() int           { return 2*h.window + 1 }

// startWeights sets half of the dimensions to tell near from far, and half of those
// left from right. From equal weights it takes epochs to break the symmetry.
func (t *trainer) startWeights() {
	for i := range t.order.weights() {
		distance := float64(i - t.order.window)
		if distance == 0 {
			continue // a word is not its own context
		}
		row := t.matrix.Row(t.firstWeight() + uint32(i))
		for k := range row {
			switch {
			case 2*k >= len(row):
				row[k] = 1
			case k%2 == 0:
				row[k] = float32(2 / distance)
			default:
				row[k] = float32(2 / math.Abs(distance))
			}
		}
	}
}

// orderWorker is one worker's part in the order head. It thins the same stretch of
// the corpus less, and so has a batch of its own.
type orderWorker struct {
	*trainer
	batch
	learner    *bag.Learner
	weightRows []uint32
	reaches    random.Stream
	next       int // position to train

	// For the current quad.
	quad        bag.Quad
	targets     bag.Targets
	from, to    [4]int // each position's contexts, with itself
	left, right [4]uint32
	_           [128]byte // keeps the next worker off these cache lines
}

func (t *trainer) newOrderWorker(scratch uint32) *orderWorker {
	model := bag.Model{Matrix: t.matrix, Objective: t.order.objective, FirstOutput: t.firstOrderOutput(), MaxLabels: 4, LabelUse: cbowOutputUse}
	w := &orderWorker{trainer: t, learner: model.NewLearner(scratch), weightRows: make([]uint32, t.order.weights())}
	w.thinning = thinning{t.order.keep, t.order.window, cbowRepeatDistance}
	w.learner.SetTargets(&w.targets, []simd.Quad{{0: 1}, {1: 1}, {2: 1}, {3: 1}}, simd.Quad{1, 1, 1, 1})
	w.quad.Targets = &w.targets
	return w
}

// plan is the head's part of [worker.Plan].
func (w *orderWorker) plan(text stretch, epoch, number int) []sgd.Use {
	const inputUse, weightUse = 0.15, 1000 // the workers' weights are averaged
	w.fill(w.trainer, text, epoch)
	w.next = w.first
	w.reaches = random.New(w.Seed, reachStream, uint64(epoch), uint64(number))
	for i := range w.weightRows {
		w.weightRows[i] = w.firstWeight() + uint32(i)
	}
	outputs := w.learner.Plan(w.inputs, w.end-w.first, random.New(w.Seed, orderNegativeStream, uint64(epoch), uint64(number)))
	w.listMoved(w.frozen, w.sink())
	return append(outputs, sgd.Use{Rows: w.moved, Weight: inputUse}, sgd.Use{Rows: w.weightRows, Weight: weightUse})
}

// catchUp trains until the share done/of of the batch is done. The heads keep
// abreast so that each finds the input rows in the cache.
func (w *orderWorker) catchUp(done, of int, rate float32) {
	for ; w.next < w.end && (w.next-w.first)*of < done*(w.end-w.first); w.next += 4 {
		w.step(w.next, rate)
	}
}

// step takes one gradient step for the quad at p, whose reach is drawn as in CBOW.
func (w *orderWorker) step(p int, rate float32) {
	reach := drawReach(w.reaches, p, w.order.window)
	q := &w.quad
	q.Index, q.FirstLabel = (p-w.first)>>2, p
	coming := p + 4*bag.LookAhead
	w.learner.Prefetch((*[4]uint32)(w.learner.LabelRows()[coming:]), (*[4]uint32)(w.inputs[min(coming+w.order.window, len(w.inputs)-4):]))

	hidden := w.learner.Hidden()
	w.matrix.Clear(hidden[0], 4)
	for i := range 4 {
		from, to := w.contextsOf(p+i, reach)
		w.from[i], w.to[i], q.Rates[i] = from, to, 0
		if contexts := to - from - 1; contexts > 0 {
			q.Rates[i] = rate * orderRateFactor * w.rateShares[p+i]
			w.matrix.AddProducts(&hidden[i], w.inputs[from:to], w.weightRows[w.order.window+from-p-i:], 1/float32(contexts), nil)
		}
	}
	steps := w.learner.StepHidden(q)
	if q.Index%weightInterval == 0 {
		w.moveWeights(p, reach, steps)
	}
	w.moveInputs(p, steps)
}

// sees reports whether position j is a context of position i of the quad at p.
func (w *orderWorker) sees(p, i, j int) bool { return j >= w.from[i] && j < w.to[i] && j != p+i }

// moveWeights adds step ⊙ input to the weight of each distance.
func (w *orderWorker) moveWeights(p, reach int, steps *[4]uint32) {
	for distance := -reach; distance <= reach; distance++ {
		n := 0
		for i, step := range steps {
			if j := p + i + distance; w.sees(p, i, j) {
				w.left[n], w.right[n] = step, w.inputs[j]
				n++
			}
		}
		w.matrix.AddProducts(&w.weightRows[w.order.window+distance], w.left[:n], w.right[:], weightGain/float32(2*reach), nil)
	}
}

// moveInputs adds step ⊙ weight to each context.
func (w *orderWorker) moveInputs(p int, steps *[4]uint32) {
	for j, end := w.from[0], max(w.to[0], w.to[1], w.to[2], w.to[3]); j < end; j++ {
		n := 0
		for i, step := range steps {
			if w.sees(p, i, j) {
				w.left[n], w.right[n] = step, w.weightRows[w.order.window+j-p-i]
				n++
			}
		}
		w.matrix.AddProducts(&w.moved[j], w.left[:n], w.right[:], orderInputGain*w.rateShares[j], nil)
	}
}
