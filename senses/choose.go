package senses

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// These were fitted on pseudo-words; docs/benchmarks.md has the measure.
const (
	mostSenses = 4
	// Two senses have a cosine of at most likest.
	likest = 0.5
	// Each further sense explains at least leastGain times as much as the best topic.
	leastGain = 0.33
)

// isSplit tells a second sense, which adds gain, from a mere side of the first.
// That is likelier the more the first explains, and the more alike the two are.
func isSplit(gain, explained, cosine float32) bool { return gain > 0.8*(explained+cosine)-0.355 }

// choose is orthogonal least squares: it adds the topic that explains most of
// what is left of the target, and then tries to replace each of the others.
func choose(target []float32, topics [][]float32) [][]float32 {
	first, explained := bestBeside(nil, target, topics)
	chosen := [][]float32{first}
	for len(chosen) < mostSenses {
		next, gain := bestBeside(chosen, target, topics)
		if gain <= max(0, leastGain*explained) {
			break
		}
		chosen = append(chosen, next)
		for k := range chosen {
			if better, gain := bestBeside(slices.Delete(slices.Clone(chosen), k, k+1), target, topics); gain > 0 {
				chosen[k] = better
			}
		}
		if len(chosen) == 2 {
			major, minor := chosen[0], chosen[1]
			if simd.Dot(minor, target) > simd.Dot(major, target) {
				major, minor = minor, major
			}
			if _, gain := bestBeside([][]float32{major}, target, [][]float32{minor}); !isSplit(gain, simd.Dot(major, target), simd.Dot(major, minor)) {
				return [][]float32{first}
			}
		}
	}
	return chosen
}

// bestBeside returns the topic, unlike those chosen, whose part at right angles
// to them has the highest cosine with the target, and that cosine.
func bestBeside(chosen [][]float32, target []float32, topics [][]float32) (best []float32, gain float32) {
	var axes [][]float32
	rest := make([]float32, len(target))
	apart := func(v []float32) {
		copy(rest, v)
		for _, axis := range axes {
			simd.Mix(rest, axis, 1, -simd.Dot(rest, axis))
		}
		simd.Scale(rest, 1/float32(math.Sqrt(float64(simd.Dot(rest, rest))+1e-9)))
	}
	for _, topic := range chosen {
		apart(topic)
		axes = append(axes, slices.Clone(rest))
	}
	gain = -2
	for _, topic := range topics {
		if slices.ContainsFunc(chosen, func(other []float32) bool { return simd.Dot(topic, other) > likest }) {
			continue
		}
		if apart(topic); simd.Dot(rest, target) > gain {
			best, gain = topic, simd.Dot(rest, target)
		}
	}
	return best, gain
}

// fit returns the positive weights by which unit topics come nearest to the target, by coordinate descent.
func fit(target []float32, topics [][]float32) []float32 {
	weights, rest := make([]float32, len(topics)), slices.Clone(target)
	for range 30 {
		for k, topic := range topics {
			change := max(1e-3-weights[k], simd.Dot(rest, topic))
			weights[k] += change
			simd.Mix(rest, topic, 1, -change)
		}
	}
	return weights
}
