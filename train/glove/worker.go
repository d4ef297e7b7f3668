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

// maxStepShare caps a step at this share of the one that would cancel its error.
const maxStepShare = 0.5

// worker steps through blocks.
type worker struct {
	*fit
	zeros  [4]uint32 // the row of zeros, four times
	buffer block     // for one that is in a file

	// Arguments of the kernels, which would otherwise be allocated in each step.
	rows               [4]uint32
	dots               [4]simd.Quad
	toWord, toContexts [1]simd.Quad
	next, word         [1]uint32

	_ [64]byte // keeps the next worker off this cache line
}

func newWorker(f *fit, zero uint32) *worker {
	return &worker{fit: f, zeros: [4]uint32{zero, zero, zero, zero}}
}

// train returns the block's weighted squared errors, and their weight.
func (w *worker) train(b block) (loss sgd.Loss) {
	for i, r := range b.runs {
		if i+2 < len(b.runs) {
			w.next[0] = b.runs[i+2].row
			w.matrix.Acquire(w.next[:])
		}
		for cells := b.cells[r.from:r.to]; len(cells) > 0; {
			n := min(stepCells, len(cells))
			sum, weight := w.step(r.row, cells[:n])
			loss.Add(sgd.Loss{Sum: float64(sum), Weight: float64(weight)})
			cells = cells[n:]
		}
	}
	return loss
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// step moves a word and some of its contexts down half the gradient. A cell has the
// slope g = f(X)·(w·c + b_w + b_c − ln X), and each parameter moves by
//
//	−rate·gradient / √(sum of its squared gradients)
func (w *worker) step(row uint32, cells []cell) (loss, weight float32) {
	w.rows = w.zeros
	for i, c := range cells {
		w.rows[i%4] = c.row // the %4 here and below spares a bounds check
	}
	w.rows[stepCells] = row
	w.matrix.Dots(w.dots[:], &w.rows, w.rows[:])

	word, withWord := &w.states[row], &w.dots[stepCells]
	rate, perDim := float32(w.Rate), 1/float32(w.Dim)
	wordNorm := withWord[stepCells] // norms are squared
	var (
		slopes, toContexts simd.Quad
		// For the word: Σ g, Σ g², Σ g²·|c|² and Σ f(X)·|c|².
		biasGradient, biasSquares, squares, curvature float32
	)
	for i, c := range cells {
		context, contextNorm := &w.states[c.row], w.dots[i%4][i%4]
		miss := withWord[i%4] + word.bias + context.bias - c.target
		g := c.weight * miss
		slopes[i%4] = g
		loss += g * miss
		weight += c.weight

		biasGradient += g
		biasSquares += g * g
		squares += g * g * contextNorm
		curvature += c.weight * contextNorm

		context.biasSquares += g * g
		context.squares += g * g * wordNorm * perDim
		context.bias -= rate * g / sqrt(context.biasSquares)
		toContexts[i%4] = -rate * g / max(sqrt(context.squares), rate*c.weight*wordNorm/maxStepShare)
	}
	word.biasSquares += biasSquares
	word.squares += squares * perDim
	word.bias -= rate * biasGradient / sqrt(word.biasSquares)
	factor := -rate / max(sqrt(word.squares), rate*curvature/maxStepShare)
	w.toWord[0] = simd.Quad{factor * slopes[0], factor * slopes[1], factor * slopes[2]}
	w.toContexts[0] = toContexts

	w.word[0] = row
	w.rows[stepCells] = w.zeros[0]
	w.matrix.Scatter(&w.rows, w.word[:], w.toWord[:], nil)
	w.matrix.Exchange(&w.zeros, &w.rows, w.word[:], w.toContexts[:], nil) // only its gather has an effect
	return loss, weight
}
