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

// sampledSymbols is how many symbols a step weighs its targets against. With a target
// they fill whole cache lines.
const sampledSymbols = 511

// sampledSoftmax is the softmax, trained on a sample of the symbols (Bengio and
// Senécal 2003). Each is in it with a known chance, the frequent ones always, and
// the chance's logarithm is taken off its score. With few symbols it is exact.
type sampledSoftmax struct {
	*learner
	// sums[i] adds up the chances of the symbols up to i.
	sums       []float64
	logChances []float32

	chosen         []uint32     // in order
	vectors, panel *simd.Matrix // their output rows, and those transposed
	biases         []float32
	scores         *simd.Matrix // for each row, those of chosen and then of its target
	biasSlopes     *simd.Matrix // for each shard
	targetSlopes   []float32
	losses         []float32 // of each row
	outputGradient *sparseGradient
}

func newSampledSoftmax(l *learner, counts []uint64) *sampledSoftmax {
	k := min(sampledSymbols, len(counts))
	s := &sampledSoftmax{
		learner: l, chosen: make([]uint32, k),
		vectors:        simd.NewMatrix(k, l.width()),
		panel:          simd.NewMatrix(l.width(), k+1),
		biases:         slices.Repeat([]float32{simd.Lowest}, simd.Stride(k+1)),
		scores:         simd.NewMatrix(len(l.targets), k+1),
		biasSlopes:     simd.NewMatrix(l.shards, k+1),
		targetSlopes:   make([]float32, len(l.targets)),
		losses:         make([]float32, len(l.targets)),
		outputGradient: newSparseGradient(l.output, l.outputBias, l.top),
	}
	sum := 0.0
	for _, chance := range chances(counts, k) {
		sum += chance
		s.sums = append(s.sums, sum)
		s.logChances = append(s.logChances, float32(math.Log(chance)))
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
	if k == len(counts) {
		return slices.Repeat([]float64{1}, k)
	}
	// From the heaviest down, a symbol is certain while its share of the places left is 1 or more.
	places, scale := float64(k), 0.0
	for _, weight := range slices.Backward(slices.Sorted(slices.Values(weights))) {
		if weight*places < rest {
			scale = places / rest
			break
		}
		places--
		rest -= weight
	}
	for i, weight := range weights {
		weights[i] = min(1, scale*weight)
	}
	return weights
}

// prepare samples systematically: it takes the symbols at u, u + 1, … along the sums.
func (s *sampledSoftmax) prepare(draws random.Stream) {
	u := (float64(draws.At(0)>>48) + 0.5) / (1 << 16)
	for i := range s.chosen {
		symbol := min(sort.SearchFloat64s(s.sums, u+float64(i)), len(s.sums)-1)
		s.chosen[i] = uint32(symbol)
		s.biases[i] = s.outputBias.Line(symbol)[0] - s.logChances[symbol]
	}
	parallel.Ranges(s.Threads, len(s.chosen), 64, func(_, from, to int) {
		for i := from; i < to; i++ {
			copy(s.vectors.Line(i), s.output.Line(int(s.chosen[i])))
		}
		s.output.Transpose(s.panel, from, s.chosen[from:to])
	})
}

// sampled returns the scores of chosen alone.
func (s *sampledSoftmax) sampled() simd.Dense {
	scores := s.scores.Dense()
	scores.Cols--
	return scores
}

func (s *sampledSoftmax) scoreRows(from, to int) {
	for i := from; i < to; i++ {
		copy(s.scores.Line(i), s.biases)
	}
	simd.MulAdd(s.scores.Slice(from, to), s.top.Slice(from, to).Dense(), s.panel)
	k := len(s.chosen)
	for i := from; i < to; i++ {
		line, target := s.scores.Line(i), int(s.targets[i])
		if s.targets[i] == noTarget {
			clear(line)
			clear(s.slopes.Line(i))
			continue
		}
		if place, sampled := slices.BinarySearch(s.chosen, s.targets[i]); sampled {
			line[place] = simd.Lowest // the target must not count twice
		}
		score := s.score(i, target) - s.logChances[target]
		line[k] = score
		logSum := simd.Softmax(line, simd.Quad{1, 1, 1, 1}, true)[0] // line becomes probabilities
		s.losses[i] = logSum - score
		s.targetSlopes[i] = line[k] - 1
		simd.Mix(s.slopes.Line(i), s.output.Line(target), 0, s.targetSlopes[i])
	}
	simd.MulAdd(s.slopes.Slice(from, to), s.sampled().Slice(from, to), s.vectors)
}

func (s *sampledSoftmax) backward(shard int) (loss sgd.Loss) {
	from, to := s.rows(shard)
	for i := from; i < to; i++ {
		if s.targets[i] != noTarget {
			loss.Add(sgd.Loss{Sum: float64(s.losses[i]), Weight: 1})
		}
	}
	sumRows(s.biasSlopes.Line(shard), s.scores.Slice(from, to))
	return loss
}

// score returns that of a row of the batch for a row of the output.
func (b *batch) score(row, output int) float32 {
	return simd.Dot(b.top.Line(row), b.output.Line(output)) + b.outputBias.Line(output)[0]
}

func (s *sampledSoftmax) apply(move optimiser) {
	rows := len(s.targets)
	// The gradients of the chosen symbols go into the spare rows after the top.
	product{s.sampled(), s.top, s.top.Slice(rows, rows+len(s.chosen))}.each(s.Threads, func(int, []float32) {})
	biasSlopes := sumRows(make([]float32, len(s.biases)), s.biasSlopes)
	for i, symbol := range s.chosen {
		s.outputGradient.add(symbol, rows+i, 1, biasSlopes[i])
	}
	for i, target := range s.targets {
		if target != noTarget {
			s.outputGradient.add(target, i, s.targetSlopes[i], s.targetSlopes[i])
		}
	}
	s.outputGradient.apply(s.Threads, move)
}
