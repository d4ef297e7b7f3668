package nextitem

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/transitions"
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
	*trainer
	// gradients has a row for each column of the scores, and then one for each event.
	gradients *simd.Matrix
	changes   [shards]changes
	loss      sgd.Loss
}

// changes lists items, each with a row of the gradients.
type changes struct{ items, rows []uint32 }

// example predicts events[target] from the events [first, target).
type example struct {
	first, target int
	mask          []float32
	length        float32 // of its query, before that was scaled
}

// scratch is what a core needs while it works on a batch.
type scratch struct {
	simd.Reducer
	events   []uint32
	examples []example
	// The scores' column 0 is the target's. Each other has a negative, or is unused.
	negatives []uint32
	offsets   []float32
	columnOf  []uint16 // of each item, or 0

	outputs, outputsT *simd.Matrix // the negatives' vectors, as rows and as columns
	// These have a row for each example. Queries have the length sharpness.
	queries, scores, queryGradients *simd.Matrix

	rows []uint32 // counts from 0
	coef []float32
}

const mostExamples = runLength * runsPerBatch

// columns returns the width of the scores, which fills whole cache lines.
func (t *trainer) columns() int { return simd.Stride(t.Negative + 1) }

// outputRows is columns in whole blocks of a product.
func (t *trainer) outputRows() int { return inBlocks(t.columns()) }

func inBlocks(rows int) int { return (rows + simd.BlockRows - 1) / simd.BlockRows * simd.BlockRows }

func newBatch(t *trainer) *batch {
	rows := t.outputRows() + runsPerBatch*(runLength+t.Window)
	return &batch{trainer: t, gradients: simd.NewMatrix(rows, t.Dim)}
}

func newScratch(t *trainer) *scratch {
	return &scratch{
		offsets: make([]float32, t.columns()), columnOf: make([]uint16, t.vectors.Rows()),
		outputs: simd.NewMatrix(t.columns(), t.Dim), outputsT: simd.NewMatrix(t.Dim, t.columns()),
		queries: simd.NewMatrix(mostExamples, t.Dim), queryGradients: simd.NewMatrix(mostExamples, t.Dim),
		scores: simd.NewMatrix(mostExamples+1, t.columns()),
		rows:   simd.Range(max(mostExamples, t.columns())), coef: make([]float32, t.Window),
	}
}

// learn sets the batch's gradients and loss to those of some runs.
func (b *batch) learn(s *scratch, runs []int, r random.Stream) {
	b.loss = sgd.Loss{}
	for shard := range b.changes {
		c := &b.changes[shard]
		c.items, c.rows = c.items[:0], c.rows[:0]
	}
	b.readRuns(s, runs)
	if len(s.examples) == 0 {
		return
	}
	b.drawNegatives(s, r)
	b.forward(s, random.New(r.At(1<<32)))
	b.backward(s)
}

// readRuns lists the examples of some runs. An item that is in its own recent
// history is no target, since it would never be recommended.
func (b *batch) readRuns(s *scratch, runs []int) {
	s.events, s.examples = s.events[:0], s.examples[:0]
	for _, run := range runs {
		from, to := run*runLength, min(len(b.stream), (run+1)*runLength)
		start := from
		for start > max(0, from-b.Window) && b.stream[start-1] != transitions.Break {
			start--
		}
		sequence := len(s.events) // where the current one starts
		s.events = append(s.events, b.stream[start:from]...)
		for _, item := range b.stream[from:to] {
			target := len(s.events)
			if item == transitions.Break {
				sequence = target
				continue
			}
			if first := max(sequence, target-b.Window); first < target && !slices.Contains(s.events[first:], item) {
				s.examples = append(s.examples, example{first: first, target: target})
			}
			s.events = append(s.events, item)
		}
	}
	b.vectors.Prefetch(s.events)
}

// drawNegatives gives each item that is drawn one column, however often that is.
func (b *batch) drawNegatives(s *scratch, r random.Stream) {
	for _, item := range s.negatives {
		s.columnOf[item] = 0
	}
	s.negatives = s.negatives[:0]
	draws := s.offsets
	clear(draws)
	for i := range uint64(b.Negative) {
		item := b.noise.Draw(r.At(i))
		if s.columnOf[item] == 0 {
			s.negatives = append(s.negatives, item)
			s.columnOf[item] = uint16(len(s.negatives))
		}
		draws[s.columnOf[item]]++
	}
	b.vectors.Prefetch(s.negatives)
	for column := 1 + len(s.negatives); column < len(s.offsets); column++ {
		s.offsets[column] = simd.Lowest
	}
	for i, item := range s.negatives {
		s.offsets[i+1] = b.offsets[item] + float32(math.Log(float64(draws[i+1])))
		copy(s.outputs.Line(i+1), b.vectors.Line(int(item)))
	}
	s.outputs.Clear(uint32(1+len(s.negatives)), b.columns()-1-len(s.negatives))
	s.outputs.Transpose(s.outputsT, 0, s.rows[:b.columns()])
}

// forward leaves in the scores the loss's slope along each.
func (b *batch) forward(s *scratch, r random.Stream) {
	for i := range s.examples {
		e, query := &s.examples[i], s.queries.Line(i)
		history := s.events[e.first:e.target]
		b.vectors.Combine(s.queries, i, history, b.weights[b.Window-len(history):], nil)
		e.mask = b.masks[r.At(uint64(i))%maskStarts:]
		simd.Times(query, e.mask)
		e.length = max(1e-3, sqrt(s.Dot(query, query)))
		simd.Mix(query, query, sharpness/e.length, 0)
		copy(s.scores.Line(i), s.offsets)
	}
	simd.MulAdd(s.scores, s.queries.Dense().Slice(0, inBlocks(len(s.examples))), s.outputsT)
	likelihood := 1.0
	for i, e := range s.examples {
		scores, target := s.scores.Line(i), s.events[e.target]
		for _, item := range s.events[e.first : e.target+1] {
			scores[s.columnOf[item]] = simd.Lowest
		}
		scores[0] = s.Dot(s.queries.Line(i), b.vectors.Line(int(target))) + b.bias[target]
		s.Softmax(scores)
		likelihood *= float64(scores[0])
		if likelihood < 1e-200 || i == len(s.examples)-1 { // so that few logarithms are taken
			b.loss.Sum -= math.Log(likelihood)
			likelihood = 1
		}
		scores[0]--
	}
	b.loss.Weight = float64(len(s.examples))
}

// backward fills the gradients.
func (b *batch) backward(s *scratch) {
	slopes, firstEvent := s.scores.Dense(), b.outputRows()
	b.gradients.Clear(0, firstEvent+len(s.events))
	byColumn := slopes.Slice(0, len(s.examples)).T()
	byColumn.Rows = inBlocks(1 + len(s.negatives)) // the surplus rows are never read
	simd.MulAdd(b.gradients, byColumn, s.queries)
	s.queryGradients.Clear(0, inBlocks(len(s.examples)))
	simd.MulAdd(s.queryGradients, slopes.Slice(0, inBlocks(len(s.examples))), s.outputs)

	for i, e := range s.examples {
		query, gradient, slope := s.queries.Line(i), s.queryGradients.Line(i), s.scores.Line(i)[0]
		simd.Mix(gradient, b.vectors.Line(int(s.events[e.target])), 1, slope)
		// Back through the query's scaling and its dropout.
		scale := sharpness / e.length
		simd.Mix(gradient, query, scale, -scale*s.Dot(gradient, query)/(sharpness*sharpness))
		simd.Times(gradient, e.mask)
	}
	b.sumEvents(s, firstEvent)
	for i, item := range s.negatives {
		b.change(item, 1+i)
	}
}

// sumEvents gives each event the gradients of the queries that it is a part of, and its own as a target.
func (b *batch) sumEvents(s *scratch, firstRow int) {
	from, to := 0, 0 // the examples with the event in their history
	for event, item := range s.events {
		isTarget := from < len(s.examples) && s.examples[from].target == event
		if isTarget {
			from++
		}
		for to < len(s.examples) && s.examples[to].first <= event {
			to++
		}
		for i, e := range s.examples[from:to] {
			s.coef[i] = b.weights[b.Window-(e.target-event)]
		}
		row := firstRow + event
		if from < to {
			s.queryGradients.Combine(b.gradients, row, s.rows[from:to], s.coef, nil)
		}
		if isTarget {
			simd.Mix(b.gradients.Line(row), s.queries.Line(from-1), 1, s.scores.Line(from - 1)[0])
		}
		if isTarget || from < to {
			b.change(item, row)
		}
	}
}

func (b *batch) change(item uint32, row int) {
	if item >= b.frozen {
		c := &b.changes[item%shards]
		c.items = append(c.items, item)
		c.rows = append(c.rows, uint32(row))
	}
}
