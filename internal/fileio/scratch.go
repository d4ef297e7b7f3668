package fileio

import (
	"fmt"
	"os"
	"sync/atomic"
)

// Scratch is a temporary file that many goroutines can append to and read.
// Where the system allows it has no name, so not even a kill leaves it behind.
type Scratch struct {
	file  *os.File
	size  atomic.Int64
	named bool
}

// NewScratch creates a scratch file in the system's temporary folder.
func NewScratch() (*Scratch, error) {
	file, err := os.CreateTemp("", "wordloom-*.tmp")
	if err != nil {
		return nil, scratchError(err)
	}
	return &Scratch{file: file, named: os.Remove(file.Name()) != nil}, nil
}

func scratchError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("temporary file in %s: %w; set TMPDIR to a folder with room", os.TempDir(), Cause(err))
}

// Reserve sets aside size bytes at the end and returns their offset.
func (s *Scratch) Reserve(size int64) int64 { return s.size.Add(size) - size }

// Append adds p at the end and returns its offset.
func (s *Scratch) Append(p []byte) (int64, error) {
	offset := s.Reserve(int64(len(p)))
	_, err := s.WriteAt(p, offset)
	return offset, err
}

// WriteAt implements [io.WriterAt].
func (s *Scratch) WriteAt(p []byte, offset int64) (int, error) {
	n, err := s.file.WriteAt(p, offset)
	return n, scratchError(err)
}

// ReadAt implements [io.ReaderAt] for bytes that have been written.
func (s *Scratch) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.file.ReadAt(p, offset)
	return n, scratchError(err)
}

// Close deletes the file.
func (s *Scratch) Close() error {
	err := s.file.Close()
	if s.named {
		return os.Remove(s.file.Name())
	}
	return err
}
