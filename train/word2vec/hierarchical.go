package word2vec

import (
	"math"

	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// tree is the hierarchical softmax. Inner node i has output row i.
type tree struct{ *huffman.Tree }

func newTree(t *trainer) tree { return tree{huffman.New(t.corpus.Vocab.Counts)} }

func (t tree) touched(positions int) int { return positions*t.Depth + 1 }

func (t tree) untrainedLoss() float64 { return float64(t.Depth) * math.Ln2 }

// paths holds the paths of a batch's words end to end, so that those of a window are one slice.
type paths struct {
	tree
	w      *worker
	starts []int // of each position
	rows   []uint32
	signs  []float32

	targets, scores, steps []simd.Quad
}

func (t tree) newOutput(w *worker) output {
	most := (2*w.span+4)*t.Depth + 3
	return &paths{tree: t, w: w, targets: private[simd.Quad](most), scores: private[simd.Quad](most), steps: private[simd.Quad](most)}
}

func (h *paths) plan(random.Stream) []sgd.Use {
	w := h.w
	h.starts, h.rows, h.signs = append(h.starts[:0], 0), h.rows[:0], h.signs[:0]
	for _, word := range w.inputs {
		nodes, signs := h.Path(word)
		h.rows, h.signs = append(h.rows, nodes...), append(h.signs, signs...)
		h.starts = append(h.starts, len(h.rows))
	}
	h.rows = append(h.rows, 0, 0, 0) // for rounding up to 4
	for i := range h.rows {
		h.rows[i] += w.words
	}
	return []sgd.Use{{Rows: h.rows, Weight: w.outputWeight()}}
}

func (h *paths) slopes(x *[4]uint32, _, first int, window *window) ([]uint32, []simd.Quad) {
	w, starts := h.w, h.starts[first:][:window.predicted+1]
	from, to := starts[0], starts[window.predicted]
	rows := h.rows[from:][:(to-from+3)&^3]
	targets, steps := h.targets[:len(rows)], h.steps[:len(rows)]
	for j, weights := range window.targets {
		signed := [2]simd.Quad{weights, {-weights[0], -weights[1], -weights[2], -weights[3]}}
		path := targets[starts[j]-from : starts[j+1]-from]
		for k, sign := range h.signs[starts[j]:][:len(path)] {
			path[k] = signed[math.Float32bits(sign)>>31]
		}
	}
	clear(targets[to-from:])
	w.ahead = append(w.ahead[:8], h.rows[to:h.starts[min(first+window.predicted+4, len(h.starts)-1)]]...)
	w.matrix.RoughDots(h.scores, x, rows)
	simd.Logistic(steps, h.scores, targets, &w.rates, 0)
	return rows, steps
}

func (h *paths) loss(first int, window *window) float64 {
	return logisticLoss(h.scores, h.targets[:h.starts[first+window.predicted]-h.starts[first]], 0)
}
