// Package stats holds the little statistics that error bars need.
package stats

import "math"

// Mean returns the mean of some values.
func Mean(values []float64) (mean float64) {
	for _, x := range values {
		mean += x
	}
	return mean / float64(len(values))
}

// Deviation returns the standard deviation of a sample of two or more values.
func Deviation(values []float64) float64 {
	mean, squares := Mean(values), 0.0
	for _, x := range values {
		squares += (x - mean) * (x - mean)
	}
	return math.Sqrt(squares / float64(len(values)-1))
}

// Tails returns the chance that Student's t with df degrees of freedom is further
// from 0 than t, by the finite series of Abramowitz and Stegun 26.7.3 and 26.7.4.
func Tails(t float64, df int) float64 {
	angle := math.Atan(math.Abs(t) / math.Sqrt(float64(df)))
	sin, cos := math.Sincos(angle)
	sum, term := 0.0, math.Pow(cos, float64(df%2))
	for power := df % 2; power <= df-2; power += 2 {
		sum += term
		term *= cos * cos * float64(power+1) / float64(power+2)
	}
	if df%2 == 0 {
		return max(0, 1-sin*sum)
	}
	return max(0, 1-(angle+sin*sum)*2/math.Pi)
}

// Interval returns the 95% interval around an estimate, whose standard error has df degrees of freedom.
func Interval(estimate, standardError float64, df int) []float64 {
	low, high := 1.9, 13.0 // the quantile lies between, for any df
	for high-low > 1e-6 {
		if middle := (low + high) / 2; Tails(middle, df) > 0.05 {
			low = middle
		} else {
			high = middle
		}
	}
	return []float64{estimate - high*standardError, estimate + high*standardError}
}

// Bootstrap returns the 95% interval around an estimate, from its values on
// resamples, or nil if those are fewer than two. Only their spread is used, since
// repeated documents shift them all.
func Bootstrap(estimate float64, resampled []float64) []float64 {
	if len(resampled) < 2 {
		return nil
	}
	return Interval(estimate, Deviation(resampled), len(resampled)-1)
}
