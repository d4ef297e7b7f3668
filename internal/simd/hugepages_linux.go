package simd

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages asks for huge pages under zeroed data, since
// rows are visited at random and
// would otherwise miss the TLB nearly every time.
func adviseHugePages(data []float32) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), 4*len(data))
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(data))) % uintptr(os.Getpagesize()))
	if len(bytes) < 4<<20 {
		return
	}
	pages := bytes[skip:]
	pages = pages[:len(pages)&^(os.Getpagesize()-1)]
	// Memory that the heap has used before sits in small pages. Dropping them
	// is harmless, as they hold zeros. Both calls are only advice.
	_ = unix.Madvise(pages, unix.MADV_DONTNEED)
	_ = unix.Madvise(pages, unix.MADV_HUGEPAGE)
}
