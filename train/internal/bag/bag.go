// Package bag trains a bag of input rows against an output loss.
//
// An example is a bag and its labels. Its hidden vector h is a weighted sum of
// the bag's rows, an [Objective] scores h against output rows of the same matrix,
// and a step of gradient descent moves both. Models differ only in their examples:
//
//	skip-gram     a word                  the words around it
//	CBOW          the words around one    that word
//
// A step takes four examples, a [Quad], which turns many dot products into small
// matrix products. A model implements [sgd.Worker] with a [Learner]: its Plan lists
// the input rows beside those of [Learner.Plan], and its Train steps through the quads.
package bag

import (
	"slices"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

const (
	// ScratchRows hold a learner's four hidden vectors and their four gradients.
	ScratchRows = 8
	// LookAhead is how many quads before their use rows are prefetched.
	LookAhead = 2
)

// Model is what all learners share.
type Model struct {
	Matrix    *simd.Matrix
	Objective Objective
	// FirstOutput is the first of the output rows, of which each class has one.
	FirstOutput uint32
	// MaxLabels bounds the labels of one quad.
	MaxLabels int
	// LabelUse is the [sgd.Use.Weight] of predicting one label.
	LabelUse float32
}

// Quad is four examples that take one step together.
type Quad struct {
	// Index numbers the quad within its batch.
	Index int
	// The examples predict the batch's labels from FirstLabel on, as Targets weighs them.
	FirstLabel int
	Targets    *Targets
	// Rates holds each example's learning rate. At 0 a step only measures the loss.
	Rates simd.Quad
}

// Targets says how much each example of a quad predicts each of some labels.
// Quads of one shape can share it.
type Targets struct {
	labels int
	// weights[j][i] is the weight of label j for example i. With negative sampling
	// those of the negatives follow, signed as for [simd.Logistic].
	weights []simd.Quad
	totals  simd.Quad // of each example's labels
	weight  float64   // of all labels
}

// Weight returns the sum of the labels' weights.
func (t *Targets) Weight() float64 { return t.weight }

// Bags are the inputs of a quad.
type Bags struct {
	// The hidden vector of example i is Σⱼ Shares[j][i]·Rows[j].
	Rows   []uint32
	Shares []simd.Quad
	// Row Moved[j] takes Gains[j][i] times the step of hidden vector i. For the
	// true gradient these are Rows and Shares. To freeze a row, name a spare one.
	Moved []uint32
	Gains []simd.Quad
}

// Learner is one worker's part of a [Model].
type Learner struct {
	Model
	layer             layer
	labelRows         []uint32 // the output row of each of the batch's labels
	hidden, gradients [4]uint32
	// ahead lists the rows to prefetch: hintedRows from the caller, and then the layer's.
	ahead []uint32
	_     [128]byte // keeps the next worker's off these cache lines
}

const hintedRows = 8

// NewLearner returns a learner that has the [ScratchRows] from scratch on to itself.
func (m Model) NewLearner(scratch uint32) *Learner {
	l := &Learner{Model: m, ahead: unshared[uint32](hintedRows)}
	for i := range uint32(4) {
		l.hidden[i], l.gradients[i] = scratch+i, scratch+4+i
	}
	l.layer = m.Objective.newLayer(l)
	return l
}

// SetTargets fills t. weights[j][i] is the weight of label j for example i, and
// totals[i] is the sum of those.
func (l *Learner) SetTargets(t *Targets, weights []simd.Quad, totals simd.Quad) {
	t.labels, t.totals = len(weights), totals
	t.weights = append(t.weights[:0], weights...)
	t.weight = float64(totals[0] + totals[1] + totals[2] + totals[3])
	if sampling, ok := l.Objective.(*negativeSampling); ok {
		sampling.addNegatives(t)
	}
}

// Plan readies a batch of so many examples, and lists the output rows that it
// will touch. labels holds the classes that its quads predict.
func (l *Learner) Plan(labels []uint32, examples int, draws random.Stream) []sgd.Use {
	rows := resize(l.labelRows, len(labels))
	for i, class := range labels {
		rows[i] = l.FirstOutput + class
	}
	l.labelRows = rows
	return l.layer.plan(labels, examples, draws)
}

// LabelRows returns the output row of each of the batch's labels, for [Learner.Prefetch].
func (l *Learner) LabelRows() []uint32 { return l.labelRows }

// Prefetch has the next step fetch eight rows that a later one will need.
func (l *Learner) Prefetch(first, second *[4]uint32) {
	*(*[4]uint32)(l.ahead) = *first
	*(*[4]uint32)(l.ahead[4:]) = *second
}

// Step moves the bags' rows and the output rows up the gradient of the log-likelihood.
func (l *Learner) Step(q *Quad, b *Bags) {
	l.Matrix.Clear(l.gradients[0], 4)
	l.Matrix.Gather(&l.hidden, b.Rows, b.Shares, l.ahead[:4])
	outputs, slopes := l.layer.slopes(&l.hidden, q)
	l.Matrix.RoughExchange(&l.hidden, &l.gradients, outputs, slopes, l.ahead[hintedRows:])
	l.Matrix.Scatter(&l.gradients, b.Moved, b.Gains, l.ahead[4:hintedRows])
}

// Hidden returns four scratch rows, in which a caller can form the hidden vectors for [Learner.StepHidden].
func (l *Learner) Hidden() *[4]uint32 { return &l.hidden }

// StepHidden is Step for hidden vectors that the caller has formed. It moves the
// output rows, and returns the rows that hold the hidden vectors' steps.
func (l *Learner) StepHidden(q *Quad) *[4]uint32 {
	l.Matrix.Clear(l.gradients[0], 4)
	l.StepRows(q, &l.hidden, &l.gradients)
	return &l.gradients
}

// StepRows is a faster Step for four bags of one row each; see [Bags] for moved.
func (l *Learner) StepRows(q *Quad, rows, moved *[4]uint32) {
	outputs, slopes := l.layer.slopes(rows, q)
	l.Matrix.RoughExchange(rows, moved, outputs, slopes, l.ahead)
}

// Loss returns the negative log-likelihood of the quad that took the last step, before that step.
func (l *Learner) Loss(q *Quad) sgd.Loss {
	return sgd.Loss{Sum: l.layer.loss(q), Weight: q.Targets.weight}
}

// unshared returns a slice that shares no cache line with another core's data.
func unshared[T any](n int) []T {
	const margin = 32 // at least two lines
	return make([]T, n+2*margin)[margin : margin+n : margin+n]
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
