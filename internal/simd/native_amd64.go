package simd

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

func native() []kernels {
	var sets []kernels
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW {
		// Intel's processors multiply pairs of bfloat16 no faster than two floats.
		if cpuid.CPU.Supports(cpuid.AVX512BF16) && cpuid.CPU.IsVendor(cpuid.AMD) {
			bf16 := avx512
			bf16.name, bf16.roughDots, bf16.roughExchange = "avx512bf16", roughDotsBF16, roughExchangeBF16
			sets = append(sets, bf16)
		}
		sets = append(sets, avx512)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpuid.CPU.Supports(cpuid.F16C) {
		twoPass := avx2
		twoPass.roughExchange = roughExchangeAVX2
		sets = append(sets, twoPass)
	}
	return sets
}

// These list 16-bit halves of floats, of which the odd ones are bfloat16.
//
//nolint:unused // the assembly reads them
var (
	// pairOrder interleaves two registers.
	pairOrder = [32]uint16{1, 33, 3, 35, 5, 37, 7, 39, 9, 41, 11, 43, 13, 45, 15, 47, 17, 49, 19, 51, 21, 53, 23, 55, 25, 57, 27, 59, 29, 61, 31, 63}
	// coefOrder gives each two quads first interleaved, and then as they are.
	coefOrder = [32]uint16{1, 9, 3, 11, 5, 13, 7, 15, 1, 3, 5, 7, 9, 11, 13, 15, 17, 25, 19, 27, 21, 29, 23, 31, 17, 19, 21, 23, 25, 27, 29, 31}
)
