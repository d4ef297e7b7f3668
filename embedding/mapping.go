package embedding

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/wordloom/wordloom/internal/tensors"
)

var (
	// ErrDamaged is returned for a model file that is cut short or corrupt.
	ErrDamaged = errors.New("the model is damaged")

	// ErrChanged is returned by a model whose mapped file has been overwritten.
	ErrChanged = errors.New("the file was overwritten while it was open; open it again, and replace models by renaming")
)

const (
	// statInterval is how often queries look at a mapped file's size and time.
	statInterval = 100 * time.Microsecond
	// A file gets its new time when a write starts. So one that was found
	// unchanged is checked once more after settleTime.
	settleTime = time.Second
)

// file is the memory that a model was parsed from. A model made in memory has a
// nil file, which is always sound.
type file struct {
	name   string
	parsed *tensors.File
	// mapping and opened are nil if the file was read into memory.
	mapping  mmap.MMap
	opened   fs.FileInfo
	openedAt time.Time

	lastStat    atomic.Int64 // as a duration since openedAt
	overwritten atomic.Bool

	mu        sync.Mutex
	modTime   time.Time // with which the content was last found unchanged
	recheckAt time.Time // zero unless a second check is due
}

// verify checks a part of the file against its checksums.
func (f *file) verify(part []byte) error {
	if f == nil {
		return nil
	}
	return f.damaged(f.parsed.Verify(part))
}

func (f *file) verifyAll() error {
	if f == nil {
		return nil
	}
	return f.damaged(f.parsed.VerifyAll())
}

// damaged makes an [ErrDamaged] of err, unless that is nil.
func (f *file) damaged(err error) error {
	if err == nil || f == nil {
		return err
	}
	return f.named(fmt.Errorf("%w: %w; restore it from a copy or train it again", ErrDamaged, err))
}

func (f *file) named(err error) error {
	if f == nil || f.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

// recoverFault, when deferred, turns what a change to the mapped file can
// cause into an error: a memory fault, or an index that no longer fits.
func (f *file) recoverFault(err *error) {
	p := recover()
	if p == nil {
		return
	}
	if _, isFault := p.(interface{ Addr() uintptr }); !isFault && !f.changed(0) {
		panic(p)
	}
	f.overwritten.Store(true)
	*err = f.named(ErrChanged)
}

// changed reports whether the mapped file has had other content since it was
// opened. It trusts an answer that is younger than maxAge.
func (f *file) changed(maxAge time.Duration) bool {
	if f.opened == nil {
		return false
	}
	now := time.Since(f.openedAt)
	if !f.overwritten.Load() && now-time.Duration(f.lastStat.Load()) >= maxAge {
		f.inspect()
		f.lastStat.Store(int64(now))
	}
	return f.overwritten.Load()
}

// inspect sets overwritten by the file's size or, if its time is new, by its content.
func (f *file) inspect() {
	info, err := os.Stat(f.name)
	if err != nil || !os.SameFile(info, f.opened) { // it was removed or replaced, which leaves the mapping whole
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if info.Size() != f.opened.Size() || f.isCheckDue(info.ModTime()) && !f.isIntact() {
		f.overwritten.Store(true)
	}
}

// isCheckDue is true when the file has a new time, and once more when that has settled.
func (f *file) isCheckDue(modTime time.Time) bool {
	switch {
	case !modTime.Equal(f.modTime):
		f.modTime = modTime
		f.recheckAt = time.Now().Add(settleTime)
	case !f.recheckAt.IsZero() && time.Now().After(f.recheckAt):
		f.recheckAt = time.Time{}
	default:
		return false
	}
	return true
}

// isIntact verifies again all that has been verified.
func (f *file) isIntact() (intact bool) {
	defer func() { _ = recover() }() // a fault, if the file is cut short meanwhile
	return f.parsed != nil && f.parsed.Unchanged()
}

func (f *file) unmap() error {
	if f.mapping == nil {
		return nil
	}
	return f.mapping.Unmap()
}
