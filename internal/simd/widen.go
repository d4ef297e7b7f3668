package simd

import "github.com/x448/float16"

// WidenHalves sets dst to the float16 numbers whose bits are in src.
func WidenHalves(dst []float32, src []uint16) { widen(dst, src, 1, active.halves, halvesGo) }

// WidenBytes sets dst to scale·src.
func WidenBytes(dst []float32, src []int8, scale float32) {
	widen(dst, src, scale, active.bytes, bytesGo)
}

// widen runs a kernel that takes whole lines. The last line overlaps the one before.
func widen[T any](dst []float32, src []T, scale float32, kernel, twin func([]float32, []T, float32)) {
	src = src[:len(dst)]
	if len(dst) < lineFloats {
		twin(dst, src, scale)
		return
	}
	lines := len(dst) &^ (lineFloats - 1)
	kernel(dst[:lines], src, scale)
	if lines < len(dst) {
		last := len(dst) - lineFloats
		kernel(dst[last:], src[last:], scale)
	}
}

func halvesGo(dst []float32, src []uint16, scale float32) {
	for k := range dst {
		dst[k] = scale * float16.Frombits(src[k]).Float32()
	}
}

func bytesGo(dst []float32, src []int8, scale float32) {
	for k := range dst {
		dst[k] = scale * float32(src[k])
	}
}
