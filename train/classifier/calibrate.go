package classifier

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
// For rows that tell nothing, the slope's logarithm has a normal prior around 1.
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
		return loss + (logSlope-1)*(logSlope-1)/2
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

// fitSigmoid is a logistic regression of being right, on each row's best few scores and their distances from the top.
// It moves one coefficient at a time, by Newton's step with the curvature at its bound of ¼, which never overshoots.
func fitSigmoid(contests []contest) linear.Calibration {
	const best, sweeps = 4, 60
	var (
		doubt                = 1 / float64(len(contests)+2)
		scores, lags, target []float64
	)
	for _, c := range contests {
		for k, score := range c.scores[:min(best, len(c.scores))] {
			scores, lags = append(scores, float64(score)), append(lags, float64(score-c.scores[0]))
			if c.right[k] {
				target = append(target, 1-doubt)
			} else {
				target = append(target, doubt)
			}
		}
	}
	meanScore, meanLag := centre(scores), centre(lags)
	slope := coefficient{input: scores, least: leastSlope, most: mostSlope}
	rivalry := coefficient{input: lags, least: 0, most: mostSlope}
	offset := coefficient{input: slices.Repeat([]float64{1}, len(target)), least: math.Inf(-1), most: math.Inf(1)}
	logits := make([]float64, len(target))
	for range sweeps {
		for _, c := range []*coefficient{&slope, &rivalry, &offset} {
			c.improve(logits, target)
		}
	}
	return linear.Calibration{
		Slope: float32(slope.value), Rivalry: float32(rivalry.value),
		Offset: float32(offset.value - slope.value*meanScore - rivalry.value*meanLag),
	}
}

// centre subtracts the mean, and returns it.
func centre(x []float64) float64 {
	mean := floats.Sum(x) / float64(len(x))
	floats.AddConst(-mean, x)
	return mean
}

// coefficient is the factor of one input of a logistic regression, within bounds.
type coefficient struct {
	input              []float64
	value, least, most float64
}

// improve takes a step, and keeps the logits up to date.
func (c *coefficient) improve(logits, target []float64) {
	gradient := 0.0
	for k, x := range c.input {
		gradient += x * (target[k] - 1/(1+math.Exp(-logits[k])))
	}
	value := max(c.least, min(c.most, c.value+4*gradient/(floats.Dot(c.input, c.input)+1e-9)))
	floats.AddScaled(logits, value-c.value, c.input)
	c.value = value
}
