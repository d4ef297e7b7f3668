//go:build !linux

package fileio

import (
	"errors"
	"os"
)

func createUnnamed(string) *os.File { return nil }

func giveName(*os.File, string) error { return errors.ErrUnsupported }
