package raw

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHugePages(zeros []byte) {
	page := os.Getpagesize()
	pages := zeros[int(-uintptr(unsafe.Pointer(&zeros[0]))%uintptr(page)):]
	pages = pages[:len(pages)&^(page-1)]
	// Memory that the heap has used before sits in small pages. Dropping them
	// is harmless, as they hold zeros. Both calls are only advice.
	_ = unix.Madvise(pages, unix.MADV_DONTNEED)
	_ = unix.Madvise(pages, unix.MADV_HUGEPAGE)
}
