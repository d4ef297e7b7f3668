//go:build !linux

package simd

func adviseHugePages([]float32) {}
