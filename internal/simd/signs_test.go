package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSignScoresMatchTheirDefinition(t *testing.T) {
	eachKernelSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(5, 6))
		for _, bits := range []int{32, 256, MaxSigns} {
			// Four magnitudes of at most 29 in all are rounded exactly. Row 64 agrees with
			// every sign, so it has the largest sum that there can be.
			x := make([]float32, bits)
			for k := range x {
				x[k] = float32((7 - r.IntN(2)) * (1 - 2*r.IntN(2)))
			}
			copy(x, []float32{29, 0, 0, 0})
			const along, shift = 0.7, 3
			s, want := NewSigns(3, bits), make([]float32, 3*SignBlock)
			for row := range want {
				v, weight, scale := randomFloats(r, bits), r.Float32(), r.Float32()/float32(bits)
				if row == SignBlock {
					v = x
				}
				s.Set(row, v, weight, scale)
				dot := 0.0
				for k := range x {
					dot += float64(x[k]) * math.Copysign(1, float64(v[k]))
				}
				want[row] = weight*along + scale*(float32(dot)+shift)
			}
			var q SignQuery
			q.Set(x)
			var highest [Lanes]float32
			got := make([]float32, 2*SignBlock)
			Touch(s.Codes)
			q.Scores(got, &highest, &s, 1, 0, along, shift)
			assertClose(t, "Scores", got, want[SignBlock:], 1e-5)
			for k, top := range highest {
				var lane []float32
				for i := k; i < len(got); i += Lanes {
					lane = append(lane, got[i])
				}
				if top != slices.Max(lane) {
					t.Fatalf("%d bits: the highest of lane %d is %v, want %v", bits, k, top, slices.Max(lane))
				}
			}
		}
	})
}
