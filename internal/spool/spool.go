// Package spool keeps arrays in memory while a budget lasts, and the rest in scratch files.
package spool

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
)

// Budget is the memory that some spools share.
type Budget struct{ left atomic.Int64 }

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	b := &Budget{}
	b.left.Store(bytes)
	return b
}

// take reports whether so many bytes were left.
func (b *Budget) take(bytes int64) bool {
	if b.left.Add(-bytes) >= 0 {
		return true
	}
	b.left.Add(bytes)
	return false
}

// Spool holds arrays until it is closed. Many goroutines can add to it and read it.
type Spool struct {
	budget *Budget
	held   atomic.Int64 // bytes in memory

	mu sync.Mutex
	// idle has the files that nobody is writing. Each writer gets its own, since
	// systems let only one write to a file at a time.
	idle []*fileio.Scratch
}

// New returns an empty spool.
func New(budget *Budget) *Spool { return &Spool{budget: budget} }

// Close deletes the files, and returns the memory to the budget. It does nothing to a nil spool.
func (s *Spool) Close() {
	if s == nil {
		return
	}
	parallel.For(0, len(s.idle), func(_, i int) { _ = s.idle[i].Close() }) // nothing in them is wanted
	s.idle = nil
	s.budget.left.Add(s.held.Swap(0))
}

func (s *Spool) takeFile() (*fileio.Scratch, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle) == 0 {
		return fileio.NewScratch()
	}
	file := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return file, nil
}

func (s *Spool) returnFile(file *fileio.Scratch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, file)
}

// Array is values in memory or in a file. T has neither pointers nor padding.
type Array[T any] struct {
	held   []T
	file   *fileio.Scratch
	offset int64
	length int
}

// Held returns values as an array, without copying them.
func Held[T any](values []T) Array[T] { return Array[T]{held: values} }

// Put adds a copy of values to a spool.
func Put[T any](s *Spool, values []T) (Array[T], error) {
	bytes := raw.Memory(values)
	if size := int64(len(bytes)); size == 0 || s.budget.take(size) {
		s.held.Add(size)
		return Held(append([]T(nil), values...)), nil
	}
	file, err := s.takeFile()
	if err != nil {
		return Array[T]{}, err
	}
	defer s.returnFile(file)
	offset, err := file.Append(bytes)
	return Array[T]{file: file, offset: offset, length: len(values)}, err
}

// Slice returns the values [from, to).
func (a Array[T]) Slice(from, to int) Array[T] {
	if a.file == nil {
		return Held(a.held[from:to])
	}
	return Array[T]{file: a.file, offset: a.offset + int64(from)*int64(unsafe.Sizeof(*new(T))), length: to - from}
}

// Load returns the values, which must not be changed. Those in a file are read into buffer, which grows to fit.
func (a Array[T]) Load(buffer *[]T) ([]T, error) {
	if a.file == nil {
		return a.held, nil
	}
	*buffer = slices.Grow((*buffer)[:0], a.length)[:a.length]
	_, err := a.file.ReadAt(raw.Memory(*buffer), a.offset)
	return *buffer, err
}
