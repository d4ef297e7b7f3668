package lm

import (
	"math"
	"slices"
	"sort"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// samples is how many symbols a step weighs its targets against. With a target
// they fill whole cache lines.
const samples = 511

// sampling is the softmax, trained on a sample of the symbols (Bengio and
// Senécal 2003). Each is in it with a known chance, the frequent ones always, and
// the chance's logarithm is taken off its score. With few symbols it is exact.
type sampling struct {
	*learner
	// sums[i] adds up the chances of the symbols up to i.
	sums       []float64
	logChances []float32

	chosen         []uint32 // in order
	vectors, panel *simd.Matrix
	biases         []float32
	scores         *simd.Matrix // for each row, those of chosen and then of its target
	biasSlopes     *simd.Matrix // for each shard
	targetSlopes   []float32
	tally          *tally
}

func newSampling(l *learner, counts []uint64) *sampling {
	k := min(samples, len(counts))
	s := &sampling{
		learner: l, chosen: make([]uint32, k), vectors: simd.NewMatrix(k, l.width()), panel: simd.NewMatrix(l.width(), k+1),
		biases: slices.Repeat([]float32{simd.Lowest}, simd.Stride(k+1)), scores: simd.NewMatrix(len(l.targets), k+1),
		biasSlopes: simd.NewMatrix(l.shards, k+1), targetSlopes: make([]float32, len(l.targets)), tally: newTally(l.output, l.outputBias, l.top),
	}
	sum := 0.0
	for _, chance := range chances(counts, k) {
		sum += chance
		s.sums, s.logChances = append(s.sums, sum), append(s.logChances, float32(math.Log(chance)))
	}
	return s
}

// chances returns min(1, c·count^0.75), with c such that they add up to k.
func chances(counts []uint64, k int) []float64 {
	weights, rest := make([]float64, len(counts)), 0.0
	for i, count := range counts {
		weights[i] = math.Pow(float64(count), 0.75)
		rest += weights[i]
	}
	scale := math.Inf(1)
	for sure, weight := range slices.Backward(slices.Sorted(slices.Values(weights))) {
		if left := float64(k - (len(counts) - 1 - sure)); weight*left < rest && k < len(counts) {
			scale = left / rest
			break
		}
		rest -= weight
	}
	for i, weight := range weights {
		weights[i] = min(1, scale*weight)
	}
	return weights
}

// prepare samples systematically: it takes the symbols at u, u + 1, … along the sums.
func (s *sampling) prepare(draws random.Stream) {
	u := (float64(draws.At(0)>>48) + 0.5) / (1 << 16)
	for i := range s.chosen {
		symbol := min(sort.SearchFloat64s(s.sums, u+float64(i)), len(s.sums)-1)
		s.chosen[i], s.biases[i] = uint32(symbol), s.outputBias.Line(symbol)[0]-s.logChances[symbol]
	}
	parallel.Ranges(s.Threads, len(s.chosen), 64, func(_, from, to int) {
		for i := from; i < to; i++ {
			copy(s.vectors.Line(i), s.output.Line(int(s.chosen[i])))
		}
		s.output.Transpose(s.panel, from, s.chosen[from:to])
	})
}

// sampled returns the scores of chosen alone.
func (s *sampling) sampled() simd.Dense {
	scores := s.scores.Dense()
	scores.Cols--
	return scores
}

func (s *sampling) backward(shard int) (loss sgd.Loss) {
	from, to := s.rows(shard)
	for i := from; i < to; i++ {
		copy(s.scores.Line(i), s.biases)
	}
	simd.MulAdd(s.scores.Slice(from, to), s.top.Slice(from, to).Dense(), s.panel)
	for i, k := from, len(s.chosen); i < to; i++ {
		line, target := s.scores.Line(i), int(s.targets[i])
		if s.targets[i] == none {
			clear(line)
			clear(s.slopes.Line(i))
			continue
		}
		if twin, sampled := slices.BinarySearch(s.chosen, s.targets[i]); sampled {
			line[twin] = simd.Lowest
		}
		score := s.score(i, target) - s.logChances[target]
		line[k] = score
		loss.Add(sgd.Loss{Sum: float64(simd.Softmax(line, simd.Quad{1, 1, 1, 1}, true)[0] - score), Weight: 1})
		s.targetSlopes[i] = line[k] - 1
		simd.Mix(s.slopes.Line(i), s.output.Line(target), 0, s.targetSlopes[i])
	}
	simd.MulAdd(s.slopes.Slice(from, to), s.sampled().Slice(from, to), s.vectors)
	sumRows(s.biasSlopes.Line(shard), s.scores.Slice(from, to))
	return loss
}

// score returns that of a row of the batch for a row of the output.
func (b *batch) score(row, output int) float32 {
	return simd.Dot(b.top.Line(row), b.output.Line(output)) + b.outputBias.Line(output)[0]
}

func (s *sampling) apply(move optimiser) {
	rows := len(s.targets)
	product{s.sampled(), s.top, s.top.Slice(rows, rows+len(s.chosen))}.each(s.Threads, func(int, []float32) {})
	biasSlopes := sumRows(make([]float32, len(s.biases)), s.biasSlopes)
	for i, symbol := range s.chosen {
		s.tally.add(symbol, rows+i, 1, biasSlopes[i])
	}
	for i, target := range s.targets {
		if target != none {
			s.tally.add(target, i, s.targetSlopes[i], s.targetSlopes[i])
		}
	}
	s.tally.apply(s.Threads, move)
}
