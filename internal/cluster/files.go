package cluster

import (
	"bufio"
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"io"
	"os"

	"github.com/wordloom/wordloom/internal/fileio"
)

// WriteFile makes a file appear whole or not at all. It need not outlive a crash, so it is not synced.
func WriteFile(path string, write func(io.Writer) error) error {
	draft, err := os.OpenFile(path+"."+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, fileio.Cause(err))
	}
	defer os.Remove(draft.Name()) // if it was not renamed
	defer draft.Close()
	w := bufio.NewWriterSize(draft, 1<<16)
	if err := write(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Decode reads a file that package gob wrote.
func Decode(path string, v any) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(v)
}

// File reads a file of the shared folder, without keeping it open.
type File string

// ReadAt implements [io.ReaderAt].
func (f File) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(f))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}

// countFiles returns how many of paths exist.
func countFiles(paths []string) (n int) {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			n++
		}
	}
	return n
}
