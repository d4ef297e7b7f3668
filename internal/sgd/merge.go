package sgd

import (
	"math/bits"
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// The merge rule's constants; see [merger.scale].
const (
	usualLambda        = 3
	usualSquaredLength = 12
)

// merger folds copies into their originals.
type merger struct {
	// rows[starts[i]:starts[i+1]] is an original and then its copies, in the
	// order of the workers. weights runs beside rows.
	starts  []int32
	rows    []uint32
	weights []float32

	// For a row's squared length.
	same   [4]uint32
	square [4]simd.Quad
}

// merge does one of len(t.views) parts of a round's merging.
func (t *table) merge(part int, rate float32) {
	m := &t.views[part].merger
	m.starts, m.rows, m.weights = m.starts[:0], m.rows[:0], m.weights[:0]
	for g := part; g < len(t.shared); g += len(t.views) {
		if t.shared[g] != 0 {
			m.list(t, g)
		}
	}
	count := len(m.starts)
	m.starts = append(m.starts, int32(len(m.rows)))
	for i := -ahead; i < count; i++ {
		if i+ahead < count {
			rows := m.rows[m.starts[i+ahead]:m.starts[i+ahead+1]]
			t.matrix.Acquire(rows[:1])
			t.matrix.Prefetch(rows[1:])
		}
		if i >= 0 {
			from, to := m.starts[i], m.starts[i+1]
			m.blend(t.matrix, m.rows[from:to], m.weights[from+1:to], rate)
		}
	}
}

// blend sets original += scale·Σ (copy − original). rows is the original and then
// its copies, and weights says how much each copy was used.
func (m *merger) blend(matrix *simd.Matrix, rows []uint32, weights []float32, rate float32) {
	scale := m.scale(matrix, rows[0], weights, rate)
	matrix.Blend(rows, 1-scale*float32(len(weights)), scale)
}

// list adds the shared rows of group g, by a counting sort of their copies.
func (m *merger) list(t *table, g int) {
	var next [64]int32 // for each row of the group: first its number of copies, then the place of the next
	for w := range t.views {
		for set := t.views[w].copied[g].bits; set != 0; set &= set - 1 {
			next[bits.TrailingZeros64(set)%64]++
		}
	}
	for set := t.shared[g]; set != 0; set &= set - 1 {
		i, start := bits.TrailingZeros64(set), len(m.rows)
		copies := int(next[i])
		m.starts = append(m.starts, int32(start))
		next[i] = int32(start + 1)
		m.rows = slices.Grow(m.rows, 1+copies)[:start+1+copies]
		m.rows[start] = uint32(g*64 + i)
	}
	m.weights = slices.Grow(m.weights, len(m.rows)-len(m.weights))[:len(m.rows)]
	for w := range t.views {
		v := &t.views[w]
		index := v.copied[g].before
		for set := v.copied[g].bits; set != 0; set &= set - 1 {
			at := &next[bits.TrailingZeros64(set)%64]
			m.rows[*at], m.weights[*at] = v.first+index, float32(v.weight[index])/unit
			*at++
			index++
		}
	}
}

// scale returns the factor for the sum of the workers' changes to a row.
//
// The plain sum would overshoot on frequent rows, and the mean would starve
// rare ones. So suppose that a use of weight m takes a row the share 1 − q of
// the way to its optimum, with q = e^(−λ·rate·m). One worker after another would
// go 1 − Πq of the way, and the sum goes Σ(1 − q): the factor is their ratio.
//
// Longer vectors move faster, so beyond a usual length λ grows with its square.
// Where an overshoot begins to inflate a row, the rule so turns into the mean,
// which is stable. That needs checking only if changes can more than double.
func (m *merger) scale(matrix *simd.Matrix, row uint32, weights []float32, rate float32) float32 {
	lambda := usualLambda * float64(rate)
	scale := sequentialOverSum(weights, lambda)
	if scale*float32(len(weights)) > 2.001 {
		m.same = [4]uint32{row, row, row, row}
		matrix.Dots(m.square[:], &m.same, m.same[:])
		if m.square[0][0] > usualSquaredLength {
			return sequentialOverSum(weights, lambda*float64(m.square[0][0]/usualSquaredLength))
		}
	}
	return scale
}

// sequentialOverSum returns (1 − Πq) / Σ(1 − q).
func sequentialOverSum(weights []float32, lambda float64) float32 {
	product, sum := 1.0, 0.0
	for _, m := range weights {
		q := remaining(lambda * float64(m))
		product *= q
		sum = sum + 1 - q
	}
	if sum < 1e-6 {
		return 1
	}
	return float32((1 - product) / sum)
}

// remaining is near enough to e^−x.
func remaining(x float64) float64 { return 1 / (1 + x + x*x/2) }

// Convergence returns the share of the way to its optimum that the merge rule
// supposes a row to go in uses of this total weight.
func Convergence(weight, rate float32) float32 {
	return float32(1 - remaining(usualLambda*float64(weight*rate)))
}
