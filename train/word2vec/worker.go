package word2vec

import (
	"math"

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
	windows []window

	means, gradients [4]uint32
	rates            simd.Quad
	rows, ahead      []uint32
	scores, slopes   []simd.Quad
	_                [128]byte // as in private
}

func (t *trainer) newWorker(scratch uint32) *worker {
	most := 2*t.span + 4 + t.seen + 3
	windows := 2048
	for windows > 1 && windows*most > 1<<17 {
		windows /= 2
	}
	w := &worker{
		trainer: t, windows: make([]window, windows),
		rows: private[uint32](most), ahead: private[uint32](8 + t.fresh),
		scores: private[simd.Quad](most), slopes: private[simd.Quad](most),
	}
	for i := range uint32(4) {
		w.means[i], w.gradients[i] = scratch+i, scratch+4+i
	}
	return w
}

// private returns a slice that shares no cache line with another core's data.
func private[T any](n int) []T {
	const margin = 32 // at least two lines
	return make([]T, n+2*margin)[margin : margin+n]
}

// uses weighs each kind of row by how many pairs one use of it trains.
func (w *worker) uses() []sgd.Use {
	input := min(float32(w.span+1), heaviest) / 6
	output := input / 2
	if w.Kind == CBOW {
		input, output = input/2, 0.2
	}
	return []sgd.Use{
		{Rows: w.inputs, Weight: input},
		{Rows: w.outputs, Weight: output},
		{Rows: w.negatives, Weight: output * 4 / float32(w.fresh)},
	}
}

// Train implements [sgd.Worker].
func (w *worker) Train(rate float32) sgd.Loss {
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
		if window := w.step(p, 0); window.positive > 0 {
			loss.Add(w.loss(window))
			p += 4 * w.lossEvery
		}
	}
	return loss
}

// listAhead lists the rows that a coming quad will be the first to need.
func (w *worker) listAhead(p, negative int) {
	centres, contexts := w.inputs, w.outputs
	if w.Kind == CBOW {
		centres, contexts = contexts, centres
	}
	p += 4 * lookAhead
	*(*[4]uint32)(w.ahead) = [4]uint32(centres[p:])
	*(*[4]uint32)(w.ahead[4:]) = [4]uint32(contexts[min(p+w.span, len(contexts)-4):])
	for i, row := range w.negatives[negative+(lookAhead-1)*w.fresh+w.seen:][:w.fresh] {
		w.ahead[8+i] = row
	}
}

// step takes one gradient step for the quad at p, and returns its weights.
func (w *worker) step(p int, rate float32) *window {
	window := w.windowAt(p)
	if window.positive == 0 {
		return window
	}
	rate *= window.damping
	for i, share := range (*[4]float32)(w.shares[p:]) {
		w.rates[i] = rate * share
	}
	next := (p - w.first) / 4 * w.fresh
	negatives := w.negatives[next:][:window.negatives]
	w.listAhead(p, next)
	from := p - int(window.left)
	if w.Kind == SkipGram {
		centres := (*[4]uint32)(w.inputs[p:])
		w.predict(centres, centres, w.outputs[from:][:window.contexts], negatives, window, w.ahead)
		return window
	}
	// As in word2vec, a context gets the mean's whole gradient, not its share.
	contexts := w.inputs[from:][:window.contexts]
	w.matrix.Clear(w.gradients[0], 4)
	w.matrix.Gather(&w.means, contexts, window.shares, w.ahead[:4])
	w.predict(&w.means, &w.gradients, w.outputs[p:p+4], negatives, window, w.ahead[8:])
	w.matrix.Scatter(&w.gradients, contexts, window.weights, w.ahead[4:8])
	return window
}

// predict scores the four rows x against output rows, moves those, and adds
// the step for x to sums.
func (w *worker) predict(x, sums *[4]uint32, positives, negatives []uint32, window *window, ahead []uint32) {
	rows := append(append(w.rows[:0], positives...), negatives...)
	slopes := w.slopes[:len(rows)]
	w.matrix.Dots(w.scores, x, rows)
	simd.Logistic(slopes, w.scores, window.targets, &w.rates, w.bias)
	w.matrix.Exchange(x, sums, rows, slopes, ahead)
}

// loss returns the negative log-likelihood of the scores of the last step.
func (w *worker) loss(window *window) sgd.Loss {
	sum := 0.0
	for j, weights := range window.targets {
		for i, weight := range weights {
			if weight != 0 {
				s := float64(w.scores[j][i] + w.bias)
				if weight > 0 {
					s = -s
				}
				sum += math.Abs(float64(weight)) * (max(s, 0) + math.Log(1+math.Exp(-math.Abs(s))))
			}
		}
	}
	return sgd.Loss{Sum: sum, Weight: window.positive}
}
