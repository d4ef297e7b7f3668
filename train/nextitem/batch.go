package nextitem

import (
	"math"

	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/recommend"
)

const sharpness = recommend.Sharpness

// batch works out the gradients of some examples. An example's loss is
//
//	−ln( e^s(target) / (e^s(target) + Σ e^s(negative) / its expected draws) )
//
// where s(item) = sharpness·cos(query, item) + bias(item), and the query is the
// weighted sum of the history's vectors. The history and the target are no negatives.
type batch struct {
	*plan
	*products
	// gradients has a row for each column of the scores, and then one for each event.
	gradients *simd.Matrix
	loss      sgd.Loss
}

// products is what one phase of a batch leaves for the next.
type products struct {
	outputs, outputsT *simd.Matrix // the negatives' vectors, as rows and as columns
	// These have a row for each example. Queries have the length sharpness.
	queries, scores, queryGradients *simd.Matrix
	lengths                         [mostExamples]float32 // of the queries, before they were scaled
	chances                         [mostExamples]float32 // of the targets
}

// scratch is a core's own.
type scratch struct {
	simd.Reducer
	columnOf []uint16 // of each item
	rows     []uint32 // counts from 0
	coef     []float32
}

// phases are run in order. The parts of each can run at once, and their number changes no bit.
var phases = [...]func(*batch, *scratch, part){(*batch).gather, (*batch).learnExamples, (*batch).sumGradients}

// part is one of so many even shares.
type part struct{ number, of int }

// span returns the part's share of [0, n), which starts at a multiple of unit.
func (p part) span(n, unit int) (from, to int) {
	units := (n + unit - 1) / unit
	return min(n, p.number*units/p.of*unit), min(n, (p.number+1)*units/p.of*unit)
}

const mostExamples = runLength * runsPerBatch

// columns returns the width of the scores, which fills whole cache lines.
func (t *trainer) columns() int { return simd.Stride(t.Negative + 1) }

// outputRows is columns in whole blocks of a product.
func (t *trainer) outputRows() int { return inBlocks(t.columns()) }

func inBlocks(rows int) int { return (rows + simd.BlockRows - 1) / simd.BlockRows * simd.BlockRows }

func newBatch(t *trainer) *batch {
	return &batch{gradients: simd.NewMatrix(t.outputRows()+runsPerBatch*(runLength+t.Window), t.Dim)}
}

func newProducts(t *trainer) *products {
	return &products{
		outputs: simd.NewMatrix(t.columns(), t.Dim), outputsT: simd.NewMatrix(t.Dim, t.columns()),
		queries: simd.NewMatrix(mostExamples, t.Dim), queryGradients: simd.NewMatrix(mostExamples, t.Dim),
		scores: simd.NewMatrix(mostExamples+1, t.columns()),
	}
}

func newScratch(t *trainer) *scratch {
	return &scratch{
		columnOf: make([]uint16, t.vectors.Rows()),
		rows:     simd.Range(max(mostExamples, t.columns())), coef: make([]float32, t.Window),
	}
}

// gather copies the negatives' vectors.
func (b *batch) gather(s *scratch, p part) {
	from, to := p.span(len(b.events), 1)
	b.vectors.Prefetch(b.events[from:to])
	from, to = p.span(b.columns(), simd.Stride(1))
	negatives := b.negatives[min(max(0, from-1), len(b.negatives)):min(max(0, to-1), len(b.negatives))]
	b.vectors.Prefetch(negatives)
	for column := max(1, from); column < to; column++ {
		if column <= len(b.negatives) {
			copy(b.outputs.Line(column), b.vectors.Line(int(b.negatives[column-1])))
		} else {
			clear(b.outputs.Line(column))
		}
	}
	b.outputs.Transpose(b.outputsT, from, s.rows[from:to])
}

// learnExamples works out the loss's slopes along the scores and the queries.
func (b *batch) learnExamples(s *scratch, p part) {
	if from, to := p.span(len(b.examples), simd.BlockRows); from < to {
		b.forward(s, from, to)
		b.backward(s, from, to)
	}
}

// forward leaves in some examples' scores the loss's slope along each.
func (b *batch) forward(s *scratch, from, to int) {
	for i := from; i < to; i++ {
		e, query := &b.examples[i], b.queries.Line(i)
		history := b.events[e.first:e.target]
		b.vectors.Combine(b.queries, i, history, b.weights[b.Window-len(history):], nil)
		simd.Times(query, e.mask)
		b.lengths[i] = max(1e-3, sqrt(s.Dot(query, query)))
		simd.Mix(query, query, sharpness/b.lengths[i], 0)
		copy(b.scores.Line(i), b.columnOffset)
	}
	simd.MulAdd(b.scores.Slice(from, inBlocks(to)), b.queries.Slice(from, inBlocks(to)).Dense(), b.outputsT)
	for i := from; i < to; i++ {
		e := &b.examples[i]
		scores, target := b.scores.Line(i), b.events[e.target]
		for _, column := range b.eventColumn[e.first : e.target+1] {
			scores[column] = simd.Lowest
		}
		scores[0] = s.Dot(b.queries.Line(i), b.vectors.Line(int(target))) + b.bias[target]
		s.Softmax(scores)
		b.chances[i] = scores[0]
		scores[0]--
	}
}

// backward sets the gradients of some examples' queries.
func (b *batch) backward(s *scratch, from, to int) {
	gradients := b.queryGradients.Slice(from, inBlocks(to))
	clear(gradients.Data)
	simd.MulAdd(gradients, b.scores.Slice(from, inBlocks(to)).Dense(), b.outputs)
	for i := from; i < to; i++ {
		e, query, gradient := &b.examples[i], b.queries.Line(i), b.queryGradients.Line(i)
		simd.Mix(gradient, b.vectors.Line(int(b.events[e.target])), 1, b.scores.Line(i)[0])
		// Back through the query's scaling and its dropout.
		scale := sharpness / b.lengths[i]
		simd.Mix(gradient, query, scale, -scale*s.Dot(gradient, query)/(sharpness*sharpness))
		simd.Times(gradient, e.mask)
	}
}

// sumGradients fills the gradients, and sets the loss.
func (b *batch) sumGradients(s *scratch, p part) {
	byColumn := b.scores.Dense().Slice(0, len(b.examples)).T()
	byColumn.Rows = inBlocks(1 + len(b.negatives)) // the surplus rows are never read
	if from, to := p.span(byColumn.Rows, simd.BlockRows); from < to {
		gradients := b.gradients.Slice(from, to)
		clear(gradients.Data)
		simd.MulAdd(gradients, byColumn.Slice(from, to), b.queries)
	}
	from, to := p.span(len(b.roles), 1)
	for _, r := range b.roles[from:to] {
		b.sumEvent(s, r)
	}
	if p.number == 0 {
		b.loss = lossOf(b.chances[:len(b.examples)])
	}
}

// sumEvent gives an event the gradients of the queries that it is a part of, and its own as a target.
func (b *batch) sumEvent(s *scratch, r role) {
	row := b.outputRows() + r.event
	clear(b.gradients.Line(row))
	for i, e := range b.examples[r.from:r.to] {
		s.coef[i] = b.weights[b.Window-(e.target-r.event)]
	}
	if r.from < r.to {
		b.queryGradients.Combine(b.gradients, row, s.rows[r.from:r.to], s.coef, nil)
	}
	if r.isTarget {
		simd.Mix(b.gradients.Line(row), b.queries.Line(r.from-1), 1, b.scores.Line(r.from - 1)[0])
	}
}

// lossOf returns −Σ ln chance.
func lossOf(chances []float32) sgd.Loss {
	loss, likelihood := sgd.Loss{Weight: float64(len(chances))}, 1.0
	for i, chance := range chances {
		likelihood *= float64(chance)
		if likelihood < 1e-200 || i == len(chances)-1 { // so that few logarithms are taken
			loss.Sum -= math.Log(likelihood)
			likelihood = 1
		}
	}
	return loss
}
