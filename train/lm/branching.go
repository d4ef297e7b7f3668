package lm

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
)

// branching is the hierarchical softmax: a symbol's probability is the product
// of σ(sign·score) along its path.
type branching struct {
	*learner
	nodeSlopes [][]float32 // for each row, along its target's path
	tally      *tally
}

func newBranching(l *learner) *branching {
	return &branching{l, make([][]float32, len(l.targets)), newTally(l.output, l.outputBias, l.top)}
}

func (*branching) prepare(random.Stream) {}

func (h *branching) backward(shard int) (loss sgd.Loss) {
	from, to := h.rows(shard)
	for i := from; i < to; i++ {
		if clear(h.slopes.Line(i)); h.targets[i] == none {
			continue
		}
		nodes, signs := h.tree.Path(h.targets[i])
		h.output.Prefetch(nodes[len(nodes)/2:])
		slopes, probability := h.nodeSlopes[i][:0], 1.0
		for k, node := range nodes {
			chance := 1 / (1 + math.Exp(float64(-signs[k]*h.score(i, int(node)))))
			slopes, probability = append(slopes, signs[k]*float32(chance-1)), probability*chance
		}
		h.output.Combine(h.slopes, i, nodes, slopes, nil)
		h.nodeSlopes[i] = slopes
		loss.Add(sgd.Loss{Sum: -math.Log(probability), Weight: 1})
	}
	return loss
}

func (h *branching) apply(move optimiser) {
	for i, target := range h.targets {
		if target != none {
			nodes, _ := h.tree.Path(target)
			for k, node := range nodes {
				h.tally.add(node, i, h.nodeSlopes[i][k], h.nodeSlopes[i][k])
			}
		}
	}
	h.tally.apply(h.Threads, move)
}
