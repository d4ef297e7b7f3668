package raw

import "unsafe"

// Make is make([]T, n) for a table that is visited at random. A large one goes
// on huge pages where the system has them, or it would miss the TLB nearly
// every time. T holds no pointers.
func Make[T any](n int) []T {
	s := make([]T, n)
	var element T
	if size := n * int(unsafe.Sizeof(element)); size >= 4<<20 {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

// Grow returns s with room for n elements in all, from [Make] if it must move.
func Grow[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	return append(Make[T](n)[:0], s...)
}
