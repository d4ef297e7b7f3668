package simd

func native() []kernels { return []kernels{neon} }
