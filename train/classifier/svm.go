package classifier

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// lanes is how many labels are learned together. Their weights for a feature fill a cache line.
const lanes = 16

// tolerance is the length of a gradient that is not worth a step.
const tolerance = 0.03

// solver learns a support vector machine for each of a block of labels, against the rest:
//
//	minimise ½|w − name|² + Σ cost·max(0, 1 − y·w·x)²
//
// by coordinate descent on the dual (Hsieh et al. 2008), where w = name + Σ α·y·x.
type solver struct {
	*dataset
	in    *input
	first int   // label
	order []int // the rows to learn from
	// weights has a row for each feature. alphas has one for each example.
	weights *simd.Matrix
	alphas  [][lanes]float32
	line    *simd.Matrix
	random  *rand.Rand
}

func newSolver(d *dataset) *solver {
	return &solver{
		dataset: d, weights: simd.NewMatrix(len(d.keys), lanes), line: simd.NewMatrix(1, lanes),
		alphas: make([][lanes]float32, len(d.rows)),
	}
}

// start sets the solver to a block, with nothing learned.
func (s *solver) start(in *input, block int, seed uint64) {
	s.in, s.first = in, block*lanes
	s.order = append(s.order[:0], in.taught...)
	s.random = rand.New(rand.NewPCG(seed, 0))
	clear(s.weights.Data)
	clear(s.alphas)
	for lane := range s.width() {
		for k, id := range s.names[s.first+lane].IDs {
			s.weights.Row(id)[lane] += in.names[s.first+lane][k]
		}
	}
}

// width returns the number of labels in the block.
func (s *solver) width() int { return min(lanes, len(s.names)-s.first) }

// scores returns a row's score for each label of the block. They are valid until the
// next call. Meanwhile the weights of some features ahead are fetched.
func (s *solver) scores(i int, ahead []uint32) []float32 {
	s.weights.Combine(s.line, 0, s.rows[i].IDs, s.in.rows[i], ahead)
	return s.line.Data[:s.width()]
}

// epoch takes the best step in the α of each row, in a random order. If it is settling,
// the steps shrink to nothing, or the last few rows would have the last word on the common features.
func (s *solver) epoch(cost float32, settling bool) {
	s.random.Shuffle(len(s.order), func(a, b int) { s.order[a], s.order[b] = s.order[b], s.order[a] })
	softness := 1 / (2 * cost)
	for k, i := range s.order {
		next := s.order[(k+1)%len(s.order)]
		steps, alphas := s.scores(i, s.rows[next].IDs), s.alphas[i]
		signs := negatives
		for _, label := range s.rows[i].labels {
			if lane := label - s.first; lane >= 0 && lane < lanes {
				signs[lane] = 1
			}
		}
		rate, squares := 1/(s.in.squares[i]+softness), float32(0)
		pace := rate
		if settling {
			pace *= 1 - float32(k)/float32(len(s.order))
		}
		for lane, score := range steps {
			y, old := signs[lane], alphas[lane]
			alphas[lane] = positivePart(old + pace*(1-y*score-softness*old))
			steps[lane] = y * (alphas[lane] - old)
			squares += steps[lane] * steps[lane]
		}
		if squares > tolerance*tolerance*pace*pace {
			s.alphas[i] = alphas
			s.weights.Spread(s.line.Data, s.rows[i].IDs, s.in.rows[i])
		}
	}
}

var negatives = [lanes]float32(slices.Repeat([]float32{-1}, lanes))

// positivePart is max(0, x) without a branch, which would be hard to predict.
func positivePart(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}
