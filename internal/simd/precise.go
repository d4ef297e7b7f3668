package simd

import "math"

// PreciseDot returns the dot product of vectors of any length, summed in float64.
// It keeps four sums, so that the additions overlap.
func PreciseDot(a, b []float32) float64 {
	var s0, s1, s2, s3 float64
	for b = b[:len(a)]; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += float64(a[0]) * float64(b[0])
		s1 += float64(a[1]) * float64(b[1])
		s2 += float64(a[2]) * float64(b[2])
		s3 += float64(a[3]) * float64(b[3])
	}
	for k, x := range a {
		s0 += float64(x) * float64(b[k])
	}
	return s0 + s1 + s2 + s3
}

// Norm returns the Euclidean length of v.
func Norm(v []float32) float64 { return math.Sqrt(PreciseDot(v, v)) }

// Normalize scales v to unit length, unless it is zero.
func Normalize(v []float32) {
	if length := Norm(v); length > 0 {
		for k, x := range v {
			v[k] = float32(float64(x) / length)
		}
	}
}
