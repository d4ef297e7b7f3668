//go:build linux && !arm

package fileio

import (
	"os"

	"golang.org/x/sys/unix"
)

func startWriteback(f *os.File, offset, size int64) {
	_ = unix.SyncFileRange(int(f.Fd()), offset, size, unix.SYNC_FILE_RANGE_WRITE) // only a head start
}
