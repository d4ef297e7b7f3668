//go:build unix

package source

import (
	"io/fs"
	"syscall"
)

// fileID is the same for all links to a file or folder.
type fileID struct{ device, inode uint64 }

func identify(_ string, info fs.FileInfo) fileID {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return fileID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev's type differs between systems
}
