package bag

import (
	"math"

	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// Hierarchical is the softmax as a path of choices down a Huffman tree of classes
// with these counts. Inner node i has output row i, and the loss is
//
//	−Σ ln σ(sign·h·output) over the nodes above the label
func Hierarchical(counts []uint64) Objective { return hierarchical{huffman.New(counts)} }

type hierarchical struct{ tree *huffman.Tree }

func (h hierarchical) Touched(labels, _ int) int { return labels*h.tree.Depth + 1 }

func (h hierarchical) UntrainedLoss() float64 { return float64(h.tree.Depth) * math.Ln2 }

type treeLayer struct {
	hierarchical
	l *Learner
	// The paths of the batch's labels lie end to end, so that those of a quad are
	// one slice. That of label j is at [starts[j], starts[j+1]).
	starts []int
	rows   []uint32
	signs  []float32

	// For the current quad.
	weights, scores, steps []simd.Quad
}

func (h hierarchical) newLayer(l *Learner) layer {
	most := roundUp(l.MaxLabels * h.tree.Depth)
	return &treeLayer{
		hierarchical: h, l: l,
		weights: unshared[simd.Quad](most), scores: unshared[simd.Quad](most), steps: unshared[simd.Quad](most),
	}
}

func (t *treeLayer) plan(labels []uint32, _ int, _ random.Stream) []sgd.Use {
	t.starts = append(t.starts[:0], 0)
	t.rows, t.signs = t.rows[:0], t.signs[:0]
	for _, class := range labels {
		nodes, signs := t.tree.Path(class)
		t.rows = append(t.rows, nodes...)
		t.signs = append(t.signs, signs...)
		t.starts = append(t.starts, len(t.rows))
	}
	t.rows = append(t.rows, 0, 0, 0) // for roundUp
	for i := range t.rows {
		t.rows[i] += t.l.FirstOutput
	}
	return []sgd.Use{{Rows: t.rows, Weight: t.l.LabelUse}}
}

// pathsOf returns where the paths of a quad's labels lie.
func (t *treeLayer) pathsOf(q *Quad) (from, to int) {
	return t.starts[q.FirstLabel], t.starts[q.FirstLabel+q.Targets.labels]
}

func (t *treeLayer) slopes(hidden *[4]uint32, q *Quad) ([]uint32, []simd.Quad) {
	l, starts := t.l, t.starts[q.FirstLabel:]
	from, to := t.pathsOf(q)
	rows := t.rows[from:][:roundUp(to-from)]
	weights, steps := t.weights[:len(rows)], t.steps[:len(rows)]
	for j, w := range q.Targets.weights {
		bySignBit := [2]simd.Quad{w, {-w[0], -w[1], -w[2], -w[3]}} // a branch would be mispredicted
		path := weights[starts[j]-from : starts[j+1]-from]
		for k, sign := range t.signs[starts[j]:][:len(path)] {
			path[k] = bySignBit[math.Float32bits(sign)>>31]
		}
	}
	clear(weights[to-from:])

	endOfNext := starts[min(2*q.Targets.labels, len(starts)-1)] // as many labels again
	l.ahead = append(l.ahead[:hintedRows], t.rows[to:endOfNext]...)
	l.Matrix.RoughDots(t.scores, hidden, rows)
	simd.Logistic(steps, t.scores, weights, &q.Rates, 0)
	return rows, steps
}

func (t *treeLayer) loss(q *Quad) float64 {
	from, to := t.pathsOf(q)
	return logisticLoss(t.scores, t.weights[:to-from], 0)
}
