//go:build !linux || arm

package fileio

import "os"

func startWriteback(*os.File, int64, int64) {}
