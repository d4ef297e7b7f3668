//go:build !unix

package source

import (
	"io/fs"
	"path/filepath"
)

// fileID is the same for all symbolic links to a file or folder.
type fileID string

func identify(path string, _ fs.FileInfo) fileID {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return fileID(path)
}
