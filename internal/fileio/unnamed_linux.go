package fileio

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed returns a file in dir that has no name yet, or nil if there can be none.
func createUnnamed(dir string) *os.File {
	file, err := os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, 0o666)
	if err != nil {
		return nil
	}
	if _, err := os.Stat(descriptorPath(file)); err != nil { // it could never be named
		_ = file.Close()
		return nil
	}
	return file
}

func giveName(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, descriptorPath(file), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}

func descriptorPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }
