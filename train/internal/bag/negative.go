package bag

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// NegativeSampling tells a label from classes that are drawn from noise (Mikolov
// et al. 2013). With s = h·output − ln k, its loss is
//
//	−ln σ(s of the label) − k·mean of ln σ(−s of a negative)
//
// The offset ln k lets h·output approach PMI, so that the vectors need no common
// direction. The examples of a quad share at least perQuad negatives.
func NegativeSampling(noise random.Alias, k, perQuad int) Objective {
	return &negativeSampling{
		noise: noise, k: float64(k), bias: float32(-math.Log(float64(k))),
		perQuad: perQuad, stride: (perQuad + 3) / 4,
	}
}

// negativeSampling draws one list of negatives for a batch. Each quad takes a
// stretch of it that starts stride further on, so most are still in the cache.
// A shorter stride would be faster, and costs up to a point.
type negativeSampling struct {
	noise           random.Alias
	k               float64
	bias            float32
	perQuad, stride int
}

// listLength returns how many negatives a batch of so many examples draws.
func (n *negativeSampling) listLength(examples int) int {
	quads := (examples + 3) / 4
	return (quads+LookAhead)*n.stride + n.perQuad + 3
}

func (n *negativeSampling) Touched(labels, examples int) int { return labels + n.listLength(examples) }

func (n *negativeSampling) UntrainedLoss() float64 { return math.Log1p(n.k) + n.k*math.Log1p(1/n.k) }

// addNegatives appends the weights of the negatives, which add up to −k times those of the labels.
func (n *negativeSampling) addNegatives(t *Targets) {
	negatives := roundUp(t.labels+n.perQuad) - t.labels
	weights := t.totals
	for i := range weights {
		weights[i] *= -float32(n.k) / float32(negatives)
	}
	for range negatives {
		t.weights = append(t.weights, weights)
	}
}

type samplingLayer struct {
	*negativeSampling
	l         *Learner
	negatives []uint32 // the batch's list, as output rows

	// For the current quad.
	rows          []uint32
	scores, steps []simd.Quad
}

func (n *negativeSampling) newLayer(l *Learner) layer {
	most := roundUp(l.MaxLabels + n.perQuad)
	l.ahead = unshared[uint32](hintedRows + n.stride)
	return &samplingLayer{
		negativeSampling: n, l: l,
		rows: unshared[uint32](most), scores: unshared[simd.Quad](most), steps: unshared[simd.Quad](most),
	}
}

func (s *samplingLayer) plan(_ []uint32, examples int, draws random.Stream) []sgd.Use {
	l := s.l
	s.negatives = resize(s.negatives, s.listLength(examples))
	s.noise.DrawAll(s.negatives, l.FirstOutput, draws)
	return []sgd.Use{
		{Rows: l.labelRows, Weight: l.LabelUse},
		{Rows: s.negatives, Weight: l.LabelUse * 4 / float32(s.stride)}, // a quad's worth for each stride of them
	}
}

func (s *samplingLayer) slopes(hidden *[4]uint32, q *Quad) ([]uint32, []simd.Quad) {
	l, t := s.l, q.Targets
	negatives := s.negatives[q.Index*s.stride:]
	coming := negatives[(LookAhead-1)*s.stride+s.perQuad:][:s.stride]
	for i, row := range coming {
		l.ahead[hintedRows+i] = row
	}
	rows := s.rows[:0]
	rows = append(rows, l.labelRows[q.FirstLabel:][:t.labels]...)
	rows = append(rows, negatives[:len(t.weights)-t.labels]...)
	steps := s.steps[:len(rows)]
	l.Matrix.RoughDots(s.scores, hidden, rows)
	simd.Logistic(steps, s.scores, t.weights, &q.Rates, s.bias)
	return rows, steps
}

func (s *samplingLayer) loss(q *Quad) float64 {
	return logisticLoss(s.scores, q.Targets.weights, s.bias)
}
