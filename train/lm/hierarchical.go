package lm

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
)

// hierarchicalSoftmax is HLBL's head: a symbol's probability is the product
// of σ(sign·score) along its path.
type hierarchicalSoftmax struct {
	*learner
	nodeSlopes     [][]float32 // for each row, along its target's path
	outputGradient *sparseGradient
}

func newHierarchicalSoftmax(l *learner) *hierarchicalSoftmax {
	return &hierarchicalSoftmax{l, make([][]float32, len(l.targets)), newSparseGradient(l.output, l.outputBias, l.top)}
}

func (*hierarchicalSoftmax) prepare(random.Stream) {}

func (h *hierarchicalSoftmax) backward(shard int) (loss sgd.Loss) {
	from, to := h.rows(shard)
	for i := from; i < to; i++ {
		clear(h.slopes.Line(i))
		if h.targets[i] == noTarget {
			continue
		}
		nodes, signs := h.tree.Path(h.targets[i])
		h.output.Prefetch(nodes[len(nodes)/2:])
		slopes, probability := h.nodeSlopes[i][:0], 1.0
		for k, node := range nodes {
			chance := 1 / (1 + math.Exp(float64(-signs[k]*h.score(i, int(node)))))
			slopes = append(slopes, signs[k]*float32(chance-1))
			probability *= chance
		}
		h.output.Combine(h.slopes, i, nodes, slopes, nil)
		h.nodeSlopes[i] = slopes
		loss.Add(sgd.Loss{Sum: -math.Log(probability), Weight: 1})
	}
	return loss
}

func (h *hierarchicalSoftmax) apply(move optimiser) {
	for i, target := range h.targets {
		if target != noTarget {
			nodes, _ := h.tree.Path(target)
			for k, node := range nodes {
				h.outputGradient.add(node, i, h.nodeSlopes[i][k], h.nodeSlopes[i][k])
			}
		}
	}
	h.outputGradient.apply(h.Threads, move)
}
