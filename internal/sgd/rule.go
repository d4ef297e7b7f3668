package sgd

// The merge rule says how several workers' changes to one row add up:
//
//	row += scale·Σ (copy − row)
//
// The plain sum would overshoot on frequent rows, and the mean would starve rare
// ones. So suppose that a worker takes a row the share a of the way to its optimum.
// One worker after another would go 1 − Π(1 − a) of the way, and the sum goes Σa:
// the scale is their ratio.

// convergence returns that share, a ≈ 1 − e^(−λ·rate·weight), for uses of a total weight.
//
// Longer vectors move faster, so beyond a usual length λ grows with its square.
// Where an overshoot begins to inflate a row, the rule so turns into the mean,
// which is stable.
func convergence(weight, rate, squaredLength float32) float32 {
	const usualLambda, usualSquaredLength = 3, 12
	x := usualLambda * rate * weight * max(1, squaredLength/usualSquaredLength)
	x += x * x / 2 // near enough to e^x − 1
	return x / (1 + x)
}

// Convergence returns the share of the way to its optimum that the merge rule
// supposes a row of usual length to go in uses of this total weight.
func Convergence(weight, rate float32) float32 { return convergence(weight, rate, 0) }

// tally collects the workers that changed a row.
type tally struct {
	sequential float32 // 1 − Π(1 − a)
	sum        float32 // Σa
	copies     float32
}

func (t *tally) add(convergence float32) {
	t.sequential += (1 - t.sequential) * convergence
	t.sum += convergence
	t.copies++
}

func (t *tally) scale() float32 {
	const tiny = 1e-12 // makes it 1 where nothing converges
	return (t.sequential + tiny) / (t.sum + tiny)
}

// next returns the factors with which to blend the next copy into the row, as row =
// keep·row + scale·copy. The first takes the row's own part off for all of them.
func (t *tally) next() (keep, scale float32) {
	scale = t.scale()
	keep = 1 - scale*t.copies
	t.copies = 0
	return keep, scale
}
