package glove

import (
	"math"

	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// scratchRows is a worker's row of zeros.
const scratchRows = 1

// stepCells is how many cells of one word a step takes. With the word they are
// four rows, whose products give both the errors and the lengths that AdaGrad needs.
const stepCells = 3

// overshoot caps a step at the share 1/overshoot of what would cancel its error.
const overshoot = 2

// worker steps through blocks.
type worker struct {
	*fit
	zeros, rows        [4]uint32
	dots               [4]simd.Quad
	toWord, toContexts [1]simd.Quad
	next, word         [1]uint32
	_                  [64]byte
}

func newWorker(f *fit, zero uint32) *worker {
	return &worker{fit: f, zeros: [4]uint32{zero, zero, zero, zero}}
}

// train returns the block's weighted squared errors, and their weight.
func (w *worker) train(b *block) (loss sgd.Loss) {
	for i, r := range b.runs {
		if i+2 < len(b.runs) {
			w.next[0] = b.runs[i+2].row
			w.matrix.Acquire(w.next[:])
		}
		for cells := b.cells[r.from:r.to]; len(cells) > 0; {
			n := min(stepCells, len(cells))
			sum, weight := w.step(r.row, cells[:n])
			loss.Sum, loss.Weight, cells = loss.Sum+float64(sum), loss.Weight+float64(weight), cells[n:]
		}
	}
	return loss
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// step moves a word and some of its contexts down half the gradient.
func (w *worker) step(row uint32, cells []cell) (sum, weight float32) {
	w.rows = w.zeros
	for i, c := range cells {
		w.rows[i%4] = c.row
	}
	w.rows[stepCells] = row
	w.matrix.Dots(w.dots[:], &w.rows, w.rows[:])

	word, dots, rate, perDim := &w.states[row], &w.dots[stepCells], float32(w.Rate), 1/float32(w.Dim)
	var slopes, toContexts simd.Quad
	var total, squares, gradient, curvature float32
	for i, c := range cells {
		context := &w.states[c.row]
		miss := dots[i%4] + word.bias + context.bias - c.target
		g := c.weight * miss
		sum, weight, slopes[i%4] = sum+g*miss, weight+c.weight, g
		total, squares, gradient = total+g, squares+g*g, gradient+g*g*w.dots[i%4][i%4]

		context.biasSum += g * g
		context.sum += g * g * dots[stepCells] * perDim
		context.bias -= rate * g / sqrt(context.biasSum)
		toContexts[i%4] = -rate * g / max(sqrt(context.sum), rate*c.weight*dots[stepCells]*overshoot)
		curvature += c.weight * w.dots[i%4][i%4]
	}
	word.biasSum += squares
	word.sum += gradient * perDim
	word.bias -= rate * total / sqrt(word.biasSum)
	a := -rate / max(sqrt(word.sum), rate*curvature*overshoot)
	w.toWord[0], w.toContexts[0] = simd.Quad{a * slopes[0], a * slopes[1], a * slopes[2]}, toContexts

	w.word[0], w.rows[stepCells] = row, w.zeros[0]
	w.matrix.Scatter(&w.rows, w.word[:], w.toWord[:], nil)
	w.matrix.Exchange(&w.zeros, &w.rows, w.word[:], w.toContexts[:], nil) // only its gather has an effect
	return sum, weight
}
