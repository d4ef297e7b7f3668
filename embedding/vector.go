package embedding

import "math"

// dot keeps four sums, so that the additions overlap.
func dot(a, b []float32) float64 {
	var s0, s1, s2, s3 float64
	for b = b[:len(a)]; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1 = s0+float64(a[0])*float64(b[0]), s1+float64(a[1])*float64(b[1])
		s2, s3 = s2+float64(a[2])*float64(b[2]), s3+float64(a[3])*float64(b[3])
	}
	for k, x := range a {
		s0 += float64(x) * float64(b[k])
	}
	return s0 + s1 + s2 + s3
}

func norm(v []float32) float64 { return math.Sqrt(dot(v, v)) }

// addUnit adds sign·v/|v| to sum. A zero vector adds nothing.
func addUnit(sum, v []float32, sign float64) []float32 {
	if length := norm(v); length > 0 {
		scale := sign / length
		for k, x := range v {
			sum[k] += float32(float64(x) * scale)
		}
	}
	return sum
}

// Length returns the Euclidean length of v.
func Length(v []float32) float32 { return float32(norm(v)) }

// Cosine returns the cosine of two vectors of one length, or 0 if either is zero.
func Cosine(a, b []float32) float64 {
	lengths := norm(a) * norm(b)
	if lengths == 0 {
		return 0
	}
	return max(-1, min(1, dot(a, b)/lengths))
}

// Normalize scales v to unit length, unless it is zero.
func Normalize(v []float32) {
	if length := norm(v); length > 0 {
		for k, x := range v {
			v[k] = float32(float64(x) / length)
		}
	}
}
