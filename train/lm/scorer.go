package lm

import (
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// scorer gives exact probabilities. Its shards follow each other in one lane.
type scorer struct {
	*batch
	panels  []panel // of the softmax
	threads int
}

// panel is some rows of the output as columns.
type panel struct {
	*simd.Matrix
	biases []float32
}

func (n *network) newScorer() *scorer {
	return n.scorerOf(n.panels(), n.Threads)
}

func (n *network) scorerOf(panels []panel, threads int) *scorer {
	const depth = 16 * simd.BlockRows
	return &scorer{n.newBatch(4*parallel.Cores(threads), 1, depth, 0), panels, threads}
}

func (n *network) panels() []panel {
	const panelSize = 512
	if n.Kind == HLBL {
		return nil
	}
	symbols := simd.Range(n.symbols())
	panels := make([]panel, (len(symbols)+panelSize-1)/panelSize)
	parallel.Ranges(n.Threads, len(symbols), panelSize, func(_, from, to int) {
		p := panel{n.output.Transposed(symbols[from:to]), slices.Repeat([]float32{simd.Lowest}, simd.Stride(to-from))}
		for symbol := from; symbol < to; symbol++ {
			p.biases[symbol-from] = n.outputBias.Line(symbol)[0]
		}
		panels[from/panelSize] = p
	})
	return panels
}

// each works out the top for a span from a fresh state, and calls full whenever
// so many shards hold a part of it.
func (s *scorer) each(ctx context.Context, t *text, rest span, full func(shards int)) error {
	states := simd.NewMatrix(1, s.Dim)
	for rest.from < rest.to {
		if err := ctx.Err(); err != nil {
			return err
		}
		shards := 0
		for ; shards < s.shards && rest.from < rest.to; shards++ {
			if err := s.fill(shards, 0, t, rest); err != nil {
				return err
			}
			rest.from += int64(s.depth)
			if s.Kind == RNNLM { // each shard needs the state of the one before
				s.forward(shards, states)
			}
		}
		if s.Kind != RNNLM {
			parallel.For(s.threads, shards, func(_, shard int) { s.forward(shard, nil) })
		}
		full(shards)
	}
	return nil
}

// loss returns the negative log-likelihood of a span, without its unknown words.
func (s *scorer) loss(ctx context.Context, t *text, part span) (total sgd.Loss, err error) {
	losses := make([]sgd.Loss, s.shards)
	err = s.each(ctx, t, part, func(shards int) {
		parallel.For(s.threads, shards, func(_, shard int) {
			from, to := s.rows(shard)
			losses[shard] = sgd.Loss{}
			for i, logSum := range s.logSums(from, to) {
				if target := s.targets[from+i]; target <= s.end() {
					losses[shard].Add(sgd.Loss{Sum: logSum - s.logWeight(from+i, target), Weight: 1})
				}
			}
		})
		for _, loss := range losses[:shards] {
			total.Add(loss)
		}
	})
	return total, err
}

// logWeight is the logarithm of a symbol's probability at a row, plus that row's logSums.
func (s *scorer) logWeight(row int, symbol uint32) (sum float64) {
	if s.Kind != HLBL {
		return float64(s.score(row, int(symbol)))
	}
	nodes, signs := s.tree.Path(symbol)
	for k, node := range nodes {
		sum -= logAdd(0, float64(-signs[k]*s.score(row, int(node))))
	}
	return sum
}

// logSums returns the logarithm of the sum of all weights, for each of some rows.
func (s *scorer) logSums(from, to int) []float64 {
	sums := make([]float64, to-from)
	var scores *simd.Matrix
	for k, p := range s.panels {
		if k == 0 || p.Dim() != scores.Dim() {
			scores = simd.NewMatrix(to-from, p.Dim())
		}
		for i := range sums {
			copy(scores.Line(i), p.biases)
		}
		simd.MulAdd(scores, s.top.Slice(from, to).Dense(), p.Matrix)
		for i := range sums {
			if sum := float64(simd.Softmax(scores.Line(i), simd.Quad{}, true)[0]); k == 0 {
				sums[i] = sum
			} else {
				sums[i] = logAdd(sums[i], sum)
			}
		}
	}
	return sums
}

// logAdd returns ln(e^a + e^b).
func logAdd(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }
