package embedding

import (
	"math"

	"github.com/wordloom/wordloom/internal/simd"
)

// Cosine returns the cosine of two vectors of one length, or 0 if either is zero.
func Cosine(a, b []float32) float64 {
	lengths := simd.Norm(a) * simd.Norm(b)
	if lengths == 0 {
		return 0
	}
	return max(-1, min(1, simd.PreciseDot(a, b)/lengths))
}

// Normalize scales v to unit length, unless it is zero.
func Normalize(v []float32) { simd.Normalize(v) }

// normalizeQuickly is Normalize in float32, for a vector of moderate length.
func normalizeQuickly(v []float32) {
	if square := simd.Dot(v, v); square > 0 {
		simd.Mix(v, v, 0, float32(1/math.Sqrt(float64(square))))
	}
}

// addUnit adds sign·v/|v| to sum. A zero vector adds nothing.
func addUnit(sum, v []float32, sign float64) {
	if length := simd.Norm(v); length > 0 {
		scale := sign / length
		for k, x := range v {
			sum[k] += float32(float64(x) * scale)
		}
	}
}

// preciseSum is a sum of vectors, kept in float64.
type preciseSum []float64

func (s preciseSum) add(v []float32) {
	for k, x := range v[:len(s)] {
		s[k] += float64(x)
	}
}

// divide sets dst to s/n, and returns it.
func (s preciseSum) divide(dst []float32, n int) []float32 {
	for k, x := range s {
		dst[k] = float32(x / float64(n))
	}
	return dst
}
