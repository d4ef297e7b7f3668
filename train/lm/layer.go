package lm

import (
	"math"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// layer is a matrix of parameters. Each row moves by its gradient divided by the
// root of that gradient's recent mean square: RMSProp, with one mean for a row.
type layer struct {
	*simd.Matrix
	history []history
	decays  bool
	speed   float32 // as a share of the rate
}

type history struct {
	square float32
	step   uint32 // of the last update
}

func newLayer(rows, dim int) *layer {
	return &layer{Matrix: simd.NewMatrix(rows, dim), history: make([]history, rows), speed: 1}
}

// optimiser moves a row against its gradient.
type optimiser func(l *layer, row int, gradient []float32)

const (
	// forgetting is how much of its past a mean square loses in a step.
	forgetting = 0.001
	// decay shrinks weights by this times the rate in a step.
	decay = 0.05
)

// rmsProp returns the optimiser of a step, counted from 1. A row that has
// missed steps makes up for their forgetting and decay.
func rmsProp(step uint32, rate float32) optimiser {
	warmUp := min(1, float32(step)/100)
	correction := float32(1 - math.Exp(-forgetting*float64(step))) // Adam's correction for a mean that starts at 0
	return func(l *layer, row int, gradient []float32) {
		h, keep := &l.history[row], float32(1)
		missed := float32(step - h.step)
		h.square = h.square/(1+forgetting*missed) + forgetting*simd.Dot(gradient, gradient)/float32(l.Dim())
		h.step = step
		if l.decays {
			keep /= 1 + decay*rate*missed
		}
		rms := float32(math.Sqrt(float64(h.square / correction)))
		simd.Mix(l.Line(row), gradient, keep, -l.speed*warmUp*rate/(rms+1e-4))
	}
}

// product is aᵀ·b, the gradient of the weights between the layers a and b.
type product struct {
	a       simd.Dense
	b, sums *simd.Matrix
}

// each works the product out, and visits its rows on any core.
func (p product) each(threads int, visit func(row int, line []float32)) {
	const mostBlocks, depth = 8, 96 // so that both factors stay in the cache
	perCore := simd.BlockRows * parallel.Cores(threads)
	height := simd.BlockRows * min(mostBlocks, (p.a.Cols+perCore-1)/perCore)
	parallel.Ranges(threads, p.a.Cols, height, func(_, from, to int) {
		sums := p.sums.Slice(from, to)
		clear(sums.Data)
		for first := 0; first < p.a.Rows; first += depth {
			end := min(p.a.Rows, first+depth)
			simd.MulAdd(sums, p.a.Slice(first, end).T().Slice(from, to), p.b.Slice(first, end))
		}
		for row := from; row < to; row++ {
			visit(row, p.sums.Line(row))
		}
	})
}

// dense is a layer that every step uses whole: y = x·weights.
type dense struct {
	*layer
	transposed, gradient *simd.Matrix
	rows                 []uint32
}

func newDense(l *layer) *dense {
	return &dense{l, simd.NewMatrix(l.Dim(), l.Rows()), simd.NewMatrix(l.Rows(), l.Dim()), simd.Range(l.Rows())}
}

func (d *dense) prepare(threads int) { transpose(threads, d.transposed, d.Matrix, d.rows) }

// backward sets dx from dy, the slopes of the loss by y.
func (d *dense) backward(dx, dy *simd.Matrix) {
	clear(dx.Data)
	simd.MulAdd(dx, dy.Dense(), d.transposed)
}

func (d *dense) apply(threads int, x, dy *simd.Matrix, move optimiser) {
	product{x.Dense(), dy, d.gradient}.each(threads, func(row int, line []float32) { move(d.layer, row, line) })
}

// sumRows sets line to the sum of m's rows.
func sumRows(line []float32, m *simd.Matrix) []float32 {
	clear(line)
	for i := range m.Rows() {
		simd.Mix(line, m.Line(i), 1, 1)
	}
	return line
}

// transpose writes rows of m into the columns of dst.
func transpose(threads int, dst, m *simd.Matrix, rows []uint32) {
	parallel.Ranges(threads, len(rows), 64, func(_, from, to int) { m.Transpose(dst, from, rows[from:to]) })
}

// sparseGradient is the gradient of a layer of which a step touches few rows. Each term
// adds a weight times a row of source to one of them.
type sparseGradient struct {
	weights, biases *layer // a bias, if there are any, gets the sum of its terms' bias
	source          *simd.Matrix
	terms           []term
	last            []int32 // by row: its last term plus one, or 0
	touched         []uint32
}

type term struct {
	source       uint32
	weight, bias float32
	before       int32 // the row's term before this one, numbered as in last
}

func newSparseGradient(weights, biases *layer, source *simd.Matrix) *sparseGradient {
	return &sparseGradient{weights: weights, biases: biases, source: source, last: make([]int32, weights.Rows())}
}

func (t *sparseGradient) add(row uint32, source int, weight, bias float32) {
	if t.last[row] == 0 {
		t.touched = append(t.touched, row)
	}
	t.terms = append(t.terms, term{uint32(source), weight, bias, t.last[row]})
	t.last[row] = int32(len(t.terms))
}

// apply moves the rows, and empties the sparseGradient.
func (t *sparseGradient) apply(threads int, move optimiser) {
	parallel.Ranges(threads, len(t.touched), 64, func(_, from, to int) {
		line := simd.Stride(t.source.Dim())
		scratch := make([]float32, line+simd.Stride(1))
		sum, bias := scratch[:line], scratch[line:]
		for i := from; i < to; i++ {
			row := t.touched[i]
			if i+2 < to {
				t.weights.Acquire(t.touched[i+2:][:1])
			}
			bias[0] = 0
			keep := float32(0) // the first term replaces the last row's sum
			for at := t.last[row]; at > 0; at = t.terms[at-1].before {
				term := t.terms[at-1]
				simd.Mix(sum, t.source.Line(int(term.source)), keep, term.weight)
				bias[0] += term.bias
				keep = 1
			}
			move(t.weights, int(row), sum)
			if t.biases != nil {
				move(t.biases, int(row), bias)
			}
			t.last[row] = 0
		}
	})
	t.terms, t.touched = t.terms[:0], t.touched[:0]
}
