package word2vec

import (
	"math"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// objective is the part of an [Objective] that the workers share.
type objective interface {
	newOutput(w *worker) output
	// touched bounds the output rows that so many positions use.
	touched(positions int) int
	// untrainedLoss is the loss when all scores are 0.
	untrainedLoss() float64
}

// output is a worker's output layer. The words that a quad predicts are those
// from the position first on, with the weights in window.targets.
type output interface {
	// plan lists the rows that the worker's batch needs.
	plan(draws random.Stream) []sgd.Use
	// slopes scores x, the four vectors of the quad at p. It returns rows, with
	// the rates times the slopes of the log-likelihood by their scores.
	slopes(x *[4]uint32, p, first int, window *window) (rows []uint32, slopes []simd.Quad)
	// loss returns the negative log-likelihood of the last scores.
	loss(first int, window *window) float64
}

func newObjective(t *trainer) objective {
	switch t.Objective {
	case Hierarchical:
		return newTree(t)
	case Softmax:
		return vocabulary{t.words}
	default:
		return newNoise(t)
	}
}

// logisticLoss is the loss whose slopes [simd.Logistic] gives.
func logisticLoss(scores, targets []simd.Quad, bias float32) (sum float64) {
	for j, weights := range targets {
		for i, weight := range weights {
			if weight != 0 {
				s := float64(scores[j][i] + bias)
				if weight > 0 {
					s = -s
				}
				sum += math.Abs(float64(weight)) * (max(s, 0) + math.Log(1+math.Exp(-math.Abs(s))))
			}
		}
	}
	return sum
}
