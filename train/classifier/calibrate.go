package classifier

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/classify/linear"
)

// contenders is how many of a row's best labels count in a fit. The others have next to no probability.
const contenders = 16

// contest is the best scores of a held-out row, from the highest, and which of them are right.
type contest struct {
	labels []int
	scores []float32
	right  []bool
}

func newContest(scores []float32, truth []int) contest {
	c := contest{labels: classify.Rank(scores, contenders)}
	for _, label := range c.labels {
		c.scores = append(c.scores, scores[label])
		c.right = append(c.right, slices.Contains(truth, label))
	}
	return c
}

// The range of a calibration's slope.
const leastSlope, mostSlope = 0.25, 32

// fitSoftmax returns the slope at which a softmax gives the right labels most probability.
// As in Platt's method, one row in n + 2 is taken to be wrong, so that few rows give no certainty.
func fitSoftmax(contests []contest) linear.Calibration {
	doubt := 1 / float64(len(contests)+2)
	lossAt := func(logSlope float64) (loss float64) {
		slope := math.Exp(logSlope)
		for _, c := range contests {
			var all, right, meanLogit float64
			for k, score := range c.scores {
				logit := slope * float64(score-c.scores[0])
				weight := math.Exp(logit)
				meanLogit += logit / float64(len(c.scores))
				all += weight
				if c.right[k] {
					right += weight
				}
			}
			const floor = 1e-4 // for a row whose labels are not in the contest, or are wrong
			loss -= (1-doubt)*math.Log(right/all+floor) + doubt*(meanLogit-math.Log(all))
		}
		return loss / float64(len(contests))
	}
	logSlope := minimise(lossAt, math.Log(leastSlope), math.Log(mostSlope))
	return linear.Calibration{Slope: float32(math.Exp(logSlope))}
}

// softError is the share of wrong guesses, with each close one counted in part. It
// tells settings apart more surely than a count would, and unlike the log-loss it
// ignores how wrong a hopeless row is.
func softError(contests []contest, c linear.Calibration) (share float64) {
	const sharpness = 3
	for _, row := range contests {
		right, wrong := slices.Index(row.right, true), slices.Index(row.right, false)
		switch {
		case right < 0:
			share++
		case wrong >= 0:
			share += 1 / (1 + math.Exp(sharpness*float64(c.Slope*(row.scores[right]-row.scores[wrong]))))
		}
	}
	return share / float64(len(contests))
}

// minimise finds the lowest point of a function with one valley, by golden section.
func minimise(f func(float64) float64, low, high float64) float64 {
	const precision, ratio = 0.05, math.Phi - 1
	left, right := high-ratio*(high-low), low+ratio*(high-low)
	atLeft, atRight := f(left), f(right)
	for high-low > precision {
		if atLeft < atRight {
			high, right, atRight = right, left, atLeft
			left = high - ratio*(high-low)
			atLeft = f(left)
		} else {
			low, left, atLeft = left, right, atRight
			right = low + ratio*(high-low)
			atRight = f(right)
		}
	}
	return (low + high) / 2
}

// fitSigmoid is a logistic regression of being right on the scores of each row's best few labels.
// It takes Newton's steps with the curvature at its bound of ¼, so that none overshoots.
func fitSigmoid(contests []contest) linear.Calibration {
	const best, steps = 3, 60
	doubt := 1 / float64(len(contests)+2)
	var (
		scores, targets []float64
		mean, variance  float64
	)
	for _, c := range contests {
		for k, score := range c.scores[:min(best, len(c.scores))] {
			target := doubt
			if c.right[k] {
				target = 1 - doubt
			}
			scores, targets = append(scores, float64(score)), append(targets, target)
			mean += float64(score)
		}
	}
	n := float64(len(scores))
	mean /= n
	for _, score := range scores {
		variance += (score - mean) * (score - mean) / n
	}
	slope, atMean := 1.0, 0.0
	for range steps {
		var bySlope, byOffset float64
		for k, score := range scores {
			miss := targets[k] - 1/(1+math.Exp(-slope*(score-mean)-atMean))
			bySlope += miss * (score - mean) / n
			byOffset += miss / n
		}
		slope = max(leastSlope, min(mostSlope, slope+4*bySlope/(variance+1e-9)))
		atMean += 4 * byOffset
	}
	return linear.Calibration{Slope: float32(slope), Offset: float32(atMean - slope*mean)}
}
