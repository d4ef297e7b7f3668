package simd

import (
	"math"
	"testing"

	"github.com/x448/float16"
)

func TestWideningIsExactForEveryNumber(t *testing.T) {
	halves, bytes := make([]uint16, 1<<16), make([]int8, 1<<16)
	for i := range halves {
		halves[i], bytes[i] = uint16(i), int8(i)
	}
	eachKernelSet(t, func(t *testing.T) {
		for _, n := range []int{0, 1, 15, 16, 17, 100, len(halves)} {
			fromHalves, fromBytes := make([]float32, n+1), make([]float32, n+1)
			WidenHalves(fromHalves[:n], halves)
			WidenBytes(fromBytes[:n], bytes, 0.3)
			for i := range n {
				want := float16.Frombits(halves[i]).Float32()
				if got := fromHalves[i]; got != want && !(math.IsNaN(float64(got)) && math.IsNaN(float64(want))) {
					t.Fatalf("float16 %#x gives %v, want %v", halves[i], got, want)
				}
				if want := 0.3 * float32(bytes[i]); fromBytes[i] != want {
					t.Fatalf("int8 %d gives %v, want %v", bytes[i], fromBytes[i], want)
				}
			}
			if fromHalves[n] != 0 || fromBytes[n] != 0 {
				t.Fatalf("widening %d numbers wrote past them", n)
			}
		}
	})
}
