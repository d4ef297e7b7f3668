//go:build !(mips || mips64 || ppc64 || s390x)

// Package raw views numbers as the little-endian bytes that files hold, and
// back, without copying, and allocates large tables of them. It
// does not build for big-endian processors.
package raw

import "unsafe"

// Number is a type that files hold arrays of.
type Number interface {
	int8 | uint8 | uint16 | uint32 | uint64 | int32 | int64 | float32 | float64
}

// Bytes returns the memory of values.
func Bytes[T Number](values []T) []byte { return Memory(values) }

// Memory is [Bytes] for structs of numbers, without pointers or padding.
func Memory[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// Values returns the numbers in b, which must be aligned for T.
func Values[T Number](b []byte) []T {
	if len(b) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(T(0))))
}

// String returns b as a string, which is valid only until b changes.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
