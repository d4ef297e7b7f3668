package word2vec

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// vocabulary is the full softmax.
type vocabulary struct{ words uint32 }

func (v vocabulary) touched(int) int { return int(v.words) }

func (v vocabulary) untrainedLoss() float64 { return math.Log(float64(v.words)) }

type softmax struct {
	w      *worker
	rows   []uint32 // all outputs, and the first again up to a multiple of 4
	scores []simd.Quad
	last   float64 // loss
}

func (v vocabulary) newOutput(w *worker) output {
	n := int(v.words+3) &^ 3
	return &softmax{w: w, rows: make([]uint32, n), scores: private[simd.Quad](n)}
}

func (s *softmax) plan(random.Stream) []sgd.Use {
	w := s.w
	for i := range s.rows {
		s.rows[i] = w.words + uint32(i)%w.words
	}
	return []sgd.Use{{Rows: s.rows}, {Rows: append([]uint32(nil), w.outputs...), Weight: w.outputWeight()}}
}

// slopes are each word's weight, less its probability times the total weight.
func (s *softmax) slopes(x *[4]uint32, _, first int, window *window) ([]uint32, []simd.Quad) {
	w, outputs := s.w, s.w.outputs[first:]
	w.matrix.Dots(s.scores, x, s.rows)
	for i := range s.scores[w.words:] {
		s.scores[int(w.words)+i] = simd.Quad{simd.Lowest, simd.Lowest, simd.Lowest, simd.Lowest}
	}
	s.last = 0
	var by simd.Quad
	for i := range by {
		by[i] = -w.rates[i] * window.totals[i]
		for j, weights := range window.targets {
			s.last -= float64(weights[i] * s.scores[outputs[j]-w.words][i])
		}
	}
	for i, logSum := range simd.Softmax(simd.Floats(s.scores), by, false) {
		s.last += float64(window.totals[i] * logSum)
		for j, weights := range window.targets {
			s.scores[outputs[j]-w.words][i] += w.rates[i] * weights[i]
		}
	}
	return s.rows, s.scores
}

func (s *softmax) loss(int, *window) float64 { return s.last }
