package word2vec

import (
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

const (
	// lookAhead is how many quads before their use rows are prefetched.
	lookAhead = 2
	// scratchRows hold CBOW's four means and their four gradients.
	scratchRows = 8
)

// worker implements [sgd.Worker].
type worker struct {
	*trainer
	batch
	output  output
	windows []window

	means, gradients [4]uint32
	rates            simd.Quad
	// ahead lists rows to prefetch: four inputs, four outputs, and what output adds.
	ahead []uint32
	_     [128]byte // as in private
}

func (t *trainer) newWorker(scratch uint32) *worker {
	windows := 2048
	for windows > 1 && windows*(2*t.span+8*t.Negative+8) > 1<<17 {
		windows /= 2
	}
	w := &worker{trainer: t, windows: make([]window, windows), ahead: private[uint32](8)}
	w.output = t.objective.newOutput(w)
	for i := range uint32(4) {
		w.means[i], w.gradients[i] = scratch+i, scratch+4+i
	}
	return w
}

// private returns a slice that shares no cache line with another core's data.
func private[T any](n int) []T {
	const margin = 32 // at least two lines
	return make([]T, n+2*margin)[margin : margin+n : margin+n]
}

// inputWeight and outputWeight say how many pairs one use of a row trains; see [sgd.Use].
func (t *trainer) inputWeight() float32 {
	weight := min(float32(t.span+1), heaviest) / 6
	if t.Kind == CBOW {
		return weight / 2
	}
	return weight
}

func (t *trainer) outputWeight() float32 {
	if t.Kind == CBOW {
		return 0.2
	}
	return t.inputWeight() / 2
}

func (t *trainer) isFrozen(word uint32) bool { return t.frozen != nil && t.frozen[word] }

// Train implements [sgd.Worker].
func (w *worker) Train(rate float32) sgd.Loss {
	for p := 0; w.frozen != nil && p < len(w.inputs); p++ { // the engine has renumbered the movers
		if !w.frozen[w.inputs[p]] {
			w.inputs[p] = w.movers[p]
		}
	}
	loss := w.measure()
	for p := w.first; p < w.end; p += 4 {
		w.step(p, rate)
	}
	return loss
}

// measure estimates the batch's loss from a sample of its quads, by steps at
// rate 0. It comes first: text that was just trained on would flatter the loss.
func (w *worker) measure() (loss sgd.Loss) {
	for p := w.first; p < w.end; p += 4 {
		if first, window := w.step(p, 0); window.positive > 0 {
			loss.Add(sgd.Loss{Sum: w.output.loss(first, window), Weight: window.positive})
			p += 4 * w.lossEvery
		}
	}
	return loss
}

// listAhead lists the rows that a coming quad will be the first to need.
func (w *worker) listAhead(p int) {
	centres, contexts := w.inputs, w.outputs
	if w.Kind == CBOW {
		centres, contexts = contexts, centres
	}
	p += 4 * lookAhead
	*(*[4]uint32)(w.ahead) = [4]uint32(centres[p:])
	*(*[4]uint32)(w.ahead[4:]) = [4]uint32(contexts[min(p+w.span, len(contexts)-4):])
}

// step takes one gradient step for the quad at p. It returns the first position
// that the quad predicts, and its weights.
func (w *worker) step(p int, rate float32) (int, *window) {
	window := w.windowAt(p)
	if window.positive == 0 {
		return p, window
	}
	rate *= window.damping
	for i, share := range (*[4]float32)(w.shares[p:]) {
		w.rates[i] = rate * share
	}
	w.listAhead(p)
	from := p - int(window.left)
	if w.Kind == SkipGram {
		centres := (*[4]uint32)(w.inputs[p:])
		rows, slopes := w.output.slopes(centres, p, from, window)
		w.matrix.RoughExchange(centres, (*[4]uint32)(w.movers[p:]), rows, slopes, w.ahead)
		return from, window
	}
	// As in word2vec, a context gets the mean's whole gradient, not its share.
	w.matrix.Clear(w.gradients[0], 4)
	w.matrix.Gather(&w.means, w.inputs[from:][:window.contexts], window.shares, w.ahead[:4])
	rows, slopes := w.output.slopes(&w.means, p, p, window)
	w.matrix.RoughExchange(&w.means, &w.gradients, rows, slopes, w.ahead[8:])
	w.matrix.Scatter(&w.gradients, w.movers[from:][:window.contexts], window.weights, w.ahead[4:8])
	return p, window
}
