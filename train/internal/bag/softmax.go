package bag

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// Softmax scores every one of so many classes. With s = h·output, its loss is
//
//	ln Σ e^s − s of the label
func Softmax(classes int) Objective { return softmax{classes} }

type softmax struct{ classes int }

func (s softmax) Touched(_, _ int) int { return s.classes }

func (s softmax) UntrainedLoss() float64 { return math.Log(float64(s.classes)) }

type softmaxLayer struct {
	softmax
	l        *Learner
	labels   []uint32
	rows     []uint32 // all outputs, and the first again up to a multiple of 4
	scores   []simd.Quad
	lastLoss float64
}

func (s softmax) newLayer(l *Learner) layer {
	n := roundUp(s.classes)
	return &softmaxLayer{softmax: s, l: l, rows: make([]uint32, n), scores: unshared[simd.Quad](n)}
}

func (s *softmaxLayer) plan(labels []uint32, _ int, _ random.Stream) []sgd.Use {
	s.labels = append(s.labels[:0], labels...)
	for i := range s.rows {
		s.rows[i] = s.l.FirstOutput + uint32(i%s.classes)
	}
	return []sgd.Use{{Rows: s.rows}, {Rows: s.l.labelRows, Weight: s.l.LabelUse}}
}

// The slope for a class is its weight as a label, less its probability times the total weight.
func (s *softmaxLayer) slopes(hidden *[4]uint32, q *Quad) ([]uint32, []simd.Quad) {
	t, labels := q.Targets, s.labels[q.FirstLabel:]
	s.l.Matrix.Dots(s.scores, hidden, s.rows)
	for padding := s.classes; padding < len(s.scores); padding++ {
		s.scores[padding] = simd.Quad{simd.Lowest, simd.Lowest, simd.Lowest, simd.Lowest}
	}
	s.lastLoss = 0
	var factors simd.Quad
	for i := range factors {
		factors[i] = -q.Rates[i] * t.totals[i]
		for j, weights := range t.weights {
			s.lastLoss -= float64(weights[i] * s.scores[labels[j]][i])
		}
	}
	slopes := s.scores // in place
	logSums := simd.Softmax(simd.Floats(slopes), factors, false)
	for i, logSum := range logSums {
		s.lastLoss += float64(t.totals[i] * logSum)
		for j, weights := range t.weights {
			slopes[labels[j]][i] += q.Rates[i] * weights[i]
		}
	}
	return s.rows, slopes
}

func (s *softmaxLayer) loss(*Quad) float64 { return s.lastLoss }
