package word2vec

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// noise is negative sampling. Each quad sees a stretch of one list of random words.
type noise struct {
	random.Alias
	weight float64 // of all negatives against one positive
	seen   int     // negatives that a quad sees, at least
	fresh  int     // how many of them the quad before did not see
	// bias is added to every score: −ln(weight) lets scores approach PMI, so
	// that the vectors need no common direction.
	bias float32
}

func newNoise(t *trainer) *noise {
	n := &noise{Alias: random.ByCount(t.corpus.Vocab.Counts, *t.Exponent), weight: float64(t.Negative), bias: float32(-math.Log(float64(t.Negative)))}
	// With fewer negatives than these, each weighs so much that quality falls.
	if n.seen = max(8, min(t.span+1, 2*heaviest)*t.Negative/3); t.Kind == CBOW {
		n.seen = max(8, t.Negative*8/5)
	}
	n.fresh = (n.seen + 3) / 4
	return n
}

// needed returns how many negatives so many positions take.
func (n *noise) needed(positions int) int { return ((positions+3)/4+lookAhead)*n.fresh + n.seen + 3 }

func (n *noise) touched(positions int) int { return positions + n.needed(positions) }

func (n *noise) untrainedLoss() float64 {
	return math.Log1p(n.weight) + n.weight*math.Log1p(1/n.weight)
}

// addTargets appends the weights of negatives, up to a multiple of 4.
func (n *noise) addTargets(w *window) {
	negatives, weights := (len(w.targets)+n.seen+3)&^3-len(w.targets), w.totals
	for i := range weights {
		weights[i] *= -float32(n.weight) / float32(negatives)
	}
	for range negatives {
		w.targets = append(w.targets, weights)
	}
}

type sampler struct {
	*noise
	w             *worker
	negatives     []uint32 // output rows
	rows          []uint32
	scores, steps []simd.Quad
}

func (n *noise) newOutput(w *worker) output {
	most := 2*w.span + 4 + n.seen + 3
	w.ahead = private[uint32](8 + n.fresh)
	return &sampler{noise: n, w: w, rows: private[uint32](most), scores: private[simd.Quad](most), steps: private[simd.Quad](most)}
}

func (s *sampler) plan(draws random.Stream) []sgd.Use {
	w := s.w
	s.negatives = resize(s.negatives, s.needed(w.end-w.first))
	s.DrawAll(s.negatives, w.words, draws)
	return []sgd.Use{{Rows: w.outputs, Weight: w.outputWeight()}, {Rows: s.negatives, Weight: w.outputWeight() * 4 / float32(s.fresh)}}
}

func (s *sampler) slopes(x *[4]uint32, p, first int, window *window) ([]uint32, []simd.Quad) {
	w := s.w
	negatives := s.negatives[(p-w.first)/4*s.fresh:]
	for i, row := range negatives[(lookAhead-1)*s.fresh+s.seen:][:s.fresh] {
		w.ahead[8+i] = row
	}
	rows := append(append(s.rows[:0], w.outputs[first:][:window.predicted]...), negatives[:len(window.targets)-window.predicted]...)
	steps := s.steps[:len(rows)]
	w.matrix.RoughDots(s.scores, x, rows)
	simd.Logistic(steps, s.scores, window.targets, &w.rates, s.bias)
	return rows, steps
}

func (s *sampler) loss(_ int, window *window) float64 {
	return logisticLoss(s.scores, window.targets, s.bias)
}
