package senses

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// These were fitted on pseudo-words; docs/benchmarks.md has the measure.
const (
	maxSenses = 4
	// maxCosine is how alike two senses can be.
	maxCosine = 0.5
	// Each further sense explains at least minGain times as much as the best topic.
	minGain = 0.33
)

// choose is orthogonal least squares: it adds the topic that explains most of
// what is left of the target, and then tries to replace each of the others.
func choose(target []float32, topics [][]float32) [][]float32 {
	first, explained := bestAddition(nil, target, topics)
	chosen := [][]float32{first}
	for len(chosen) < maxSenses {
		next, gain := bestAddition(chosen, target, topics)
		if gain <= max(0, minGain*explained) {
			break
		}
		chosen = append(chosen, next)
		for k := range chosen {
			others := slices.Delete(slices.Clone(chosen), k, k+1)
			if better, gain := bestAddition(others, target, topics); gain > 0 {
				chosen[k] = better
			}
		}
		if len(chosen) == 2 && !areTwoSenses(target, chosen[0], chosen[1]) {
			return [][]float32{first}
		}
	}
	return chosen
}

// areTwoSenses tells a second sense from a mere side of the first. The second must
// add the more, the more the first explains and the more alike the two are.
func areTwoSenses(target, major, minor []float32) bool {
	if simd.Dot(minor, target) > simd.Dot(major, target) {
		major, minor = minor, major
	}
	_, gain := bestAddition([][]float32{major}, target, [][]float32{minor})
	return gain > 0.8*(simd.Dot(major, target)+simd.Dot(major, minor))-0.355
}

// bestAddition returns the topic, unlike those chosen, whose part at right angles
// to them has the highest cosine with the target, and that cosine.
func bestAddition(chosen [][]float32, target []float32, topics [][]float32) (best []float32, gain float32) {
	var basis [][]float32
	for _, topic := range chosen {
		basis = append(basis, orthonormalize(slices.Clone(topic), basis))
	}
	gain = -math.MaxFloat32
	part := make([]float32, len(target))
	for _, topic := range topics {
		if slices.ContainsFunc(chosen, func(other []float32) bool { return simd.Dot(topic, other) > maxCosine }) {
			continue
		}
		copy(part, topic)
		if cosine := simd.Dot(orthonormalize(part, basis), target); cosine > gain {
			best, gain = topic, cosine
		}
	}
	return best, gain
}

// orthonormalize is a step of Gram–Schmidt. It changes v, and returns it.
func orthonormalize(v []float32, basis [][]float32) []float32 {
	for _, axis := range basis {
		simd.Mix(v, axis, 1, -simd.Dot(v, axis))
	}
	simd.Scale(v, 1/float32(math.Sqrt(float64(simd.Dot(v, v))+1e-9)))
	return v
}

// fit returns the positive weights by which unit topics come nearest to the target,
// by coordinate descent, and what is left of the target.
func fit(target []float32, topics [][]float32) (weights, residual []float32) {
	const sweeps, minWeight = 30, 1e-3
	weights = make([]float32, len(topics))
	residual = slices.Clone(target)
	for range sweeps {
		for k, topic := range topics {
			change := max(minWeight-weights[k], simd.Dot(residual, topic))
			weights[k] += change
			simd.Mix(residual, topic, 1, -change)
		}
	}
	return weights, residual
}
