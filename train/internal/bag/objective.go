package bag

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// Objective is an output loss: [NegativeSampling], [Hierarchical] or [Softmax].
type Objective interface {
	// Touched bounds the output rows that a batch uses.
	Touched(labels, examples int) int
	// UntrainedLoss is the most that a label loses when all scores are 0.
	UntrainedLoss() float64

	newLayer(l *Learner) layer
}

// layer is an objective's part in one learner.
type layer interface {
	// plan does the work of [Learner.Plan].
	plan(labels []uint32, examples int, draws random.Stream) []sgd.Use
	// slopes scores the quad's hidden vectors. It returns output rows, and for each
	// the rates times the slopes of the log-likelihood by its scores.
	slopes(hidden *[4]uint32, q *Quad) (rows []uint32, slopes []simd.Quad)
	// loss returns the negative log-likelihood of the last scores.
	loss(q *Quad) float64
}

// roundUp returns the next multiple of 4, since the kernels take rows in fours.
func roundUp(n int) int { return (n + 3) &^ 3 }

// logisticLoss is the loss whose slopes [simd.Logistic] gives: with s = score + bias,
// −w·ln σ(s) for a weight w > 0, and −|w|·ln σ(−s) for w < 0.
func logisticLoss(scores, weights []simd.Quad, bias float32) (sum float64) {
	for j := range weights {
		for i, weight := range weights[j] {
			s := float64(scores[j][i] + bias)
			switch {
			case weight > 0:
				sum += float64(weight) * softplus(-s)
			case weight < 0:
				sum += float64(-weight) * softplus(s)
			}
		}
	}
	return sum
}

// softplus returns ln(1 + e^x), which is −ln σ(−x), without overflow.
func softplus(x float64) float64 { return max(x, 0) + math.Log(1+math.Exp(-math.Abs(x))) }
