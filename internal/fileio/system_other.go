//go:build !unix

package fileio

import (
	"errors"
	"io/fs"
	"os"
)

func mayWrite(string) bool { return true }

func hasHardLinks(fs.FileInfo) bool { return false }

func copyOwner(*os.File, fs.FileInfo) {}

func duplicate(int) (*os.File, error) { return nil, errors.ErrUnsupported }
