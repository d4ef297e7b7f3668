package word2vec

import (
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/train/internal/bag"
)

// worker implements [sgd.Worker].
type worker struct {
	*trainer
	batch
	text    stretch
	second  *orderWorker // nil without an order head
	paths   *pathWorker  // nil but for skip-gram with a hierarchical softmax
	learner *bag.Learner
	windows []window      // a cache; see windowAt
	reaches random.Stream // see drawsReach
	quad    bag.Quad      // of the last step
	_       [128]byte     // keeps the next worker off these cache lines
}

func (t *trainer) newWorker(scratch uint32) *worker {
	model := bag.Model{Matrix: t.matrix, Objective: t.objective, FirstOutput: t.words, MaxLabels: 2*t.span + 4, LabelUse: t.mergeCaution() * t.outputUse()}
	w := &worker{trainer: t, learner: model.NewLearner(scratch), windows: t.newWindowCache()}
	w.thinning = t.newThinning()
	if t.order != nil {
		w.second = t.newOrderWorker(scratch)
	}
	if t.Kind == SkipGram && t.Objective == Hierarchical {
		w.paths = newPathWorker(w)
	}
	return w
}

// Plan implements [sgd.Worker].
func (w *worker) Plan(epoch, number int) (uses []sgd.Use, err error) {
	if w.text, err = w.read(w.text.ids, number); err != nil {
		return nil, err
	}
	w.batch.fill(w.trainer, w.text, epoch)
	w.reaches = random.New(w.Seed, reachStream, uint64(epoch), uint64(number))
	negatives := random.New(w.Seed, negativeStream, uint64(epoch), uint64(number))
	uses = w.learner.Plan(w.inputs, w.end-w.first, negatives) // each position's word is a label
	w.listMoved(w.frozen, w.sink())
	if w.paths != nil {
		w.paths.plan()
	}
	uses = append(uses, sgd.Use{Rows: w.moved, Weight: w.mergeCaution() * w.inputUse()})
	if w.second != nil {
		uses = append(uses, w.second.plan(w.text, epoch, number)...)
	}
	return uses, nil
}

// Train implements [sgd.Worker].
func (w *worker) Train(rate float32) sgd.Loss {
	w.followMoved(w.frozen)
	if w.second != nil {
		w.second.followMoved(w.frozen)
	}
	loss := w.measure()
	for p := w.first; p < w.end; p += 4 {
		w.step(p, rate)
		if w.second != nil {
			w.second.catchUp(p+4-w.first, w.end-w.first, rate)
		}
	}
	return loss
}

// measure estimates the batch's loss from a sample of its quads, by steps at
// rate 0. It comes first: text that was just trained on would flatter the loss.
func (w *worker) measure() (loss sgd.Loss) {
	const samplesPerEpoch = 8192
	skippedQuads := int(max(8, w.corpus.Len()/4/samplesPerEpoch))
	for p := w.first; p < w.end; p += 4 {
		if sample := w.step(p, 0); sample.Weight > 0 {
			loss.Add(sample)
			p += 4 * skippedQuads
		}
	}
	return loss
}

// step takes one gradient step for the quad at p. At rate 0 it returns the loss instead.
func (w *worker) step(p int, rate float32) sgd.Loss {
	if w.paths != nil {
		return w.paths.step(p, rate)
	}
	window := w.windowAt(p)
	if window.targets.Weight() == 0 {
		return sgd.Loss{}
	}
	q := &w.quad
	q.Index, q.Targets = (p-w.first)>>2, &window.targets
	damped := rate * window.damping
	for i, share := range (*[4]float32)(w.rateShares[p:]) {
		q.Rates[i] = damped * share
	}
	firstContext := p - int(window.left)
	if w.Kind == SkipGram { // each word predicts its contexts
		q.FirstLabel = firstContext
		w.prefetch(p, w.inputs, w.learner.LabelRows())
		w.learner.StepRows(q, (*[4]uint32)(w.inputs[p:]), (*[4]uint32)(w.moved[p:]))
		return w.lossAt(rate)
	}
	// The mean of its contexts predicts each word. As in word2vec.c, a context gets
	// the mean's whole gradient, not its share.
	q.FirstLabel = p
	w.prefetch(p, w.learner.LabelRows(), w.inputs)
	contexts := len(window.weights)
	w.learner.Step(q, &bag.Bags{
		Rows: w.inputs[firstContext:][:contexts], Shares: window.shares,
		Moved: w.moved[firstContext:][:contexts], Gains: window.weights,
	})
	return w.lossAt(rate)
}

// lossAt returns the loss of the last step if its rate was 0, and else spares the work.
func (w *worker) lossAt(rate float32) sgd.Loss {
	if rate > 0 {
		return sgd.Loss{}
	}
	return w.learner.Loss(&w.quad)
}

// prefetch names the rows that a coming quad will be the first to need: those of
// its own positions, and of its last contexts.
func (w *worker) prefetch(p int, centres, contexts []uint32) {
	p += 4 * bag.LookAhead
	w.learner.Prefetch((*[4]uint32)(centres[p:]), (*[4]uint32)(contexts[min(p+w.span, len(contexts)-4):]))
}
