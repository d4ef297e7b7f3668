//go:build unix

package fileio

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func mayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

func hasHardLinks(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

// copyOwner does as much as this user may: only root can give a file away.
func copyOwner(file *os.File, like fs.FileInfo) {
	stat := like.Sys().(*syscall.Stat_t)
	_ = file.Chown(-1, int(stat.Gid))
	_ = file.Chown(int(stat.Uid), -1)
}

func duplicate(descriptor int) (*os.File, error) {
	copied, err := unix.FcntlInt(uintptr(descriptor), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), "stream"), nil
}
