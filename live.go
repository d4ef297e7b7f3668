package wordloom

import (
	"context"
	"os"
	"sync"
	"time"
)

// watchInterval is how often [Watch] looks at its file. Unlike a system's
// notifications, looking also works on network shares and through links.
const watchInterval = 50 * time.Millisecond

// Live holds a model that can be replaced while goroutines are querying it. It
// closes each model that it has replaced, once no query is using it.
type Live struct {
	mu             sync.Mutex
	current        *lease
	taken, refused int
	stopWatching   func()
}

// lease counts the users of a model. Being the current one counts as a use.
type lease struct {
	model *Model
	users int
}

// NewLive starts with a model.
func NewLive(m *Model) *Live {
	return &Live{current: &lease{m, 1}, stopWatching: func() {}}
}

// Acquire returns the current model, which stays open until release is called.
func (l *Live) Acquire() (m *Model, release func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	held := l.current
	held.users++
	return held.model, sync.OnceFunc(func() { l.release(held) })
}

func (l *Live) release(held *lease) {
	l.mu.Lock()
	held.users--
	unused := held.users == 0
	l.mu.Unlock()
	if unused {
		_ = held.model.Close() // it was only read
	}
}

// Swap verifies a whole model, and makes it the current one. After an error the
// old one stays, and m is still the caller's to close.
func (l *Live) Swap(ctx context.Context, m *Model) error {
	if _, err := m.Info(ctx); err != nil {
		l.countRefusal()
		return err
	}
	l.take(m)
	return nil
}

func (l *Live) take(m *Model) {
	l.mu.Lock()
	old := l.current
	if old.model == m {
		l.mu.Unlock()
		return
	}
	l.current = &lease{m, 1}
	l.taken++
	l.mu.Unlock()
	l.release(old)
}

func (l *Live) countRefusal() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refused++
}

// Swaps returns how many models have been taken after the first, and how many refused.
func (l *Live) Swaps() (taken, refused int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.taken, l.refused
}

// Close stops watching, and closes the current model.
func (l *Live) Close() error {
	l.stopWatching()
	m, release := l.Acquire()
	defer release()
	return m.Close()
}

// Watch opens and verifies a model, and until ctx ends swaps in each file that is
// renamed over it. The monitor hears of each, and of any that is refused.
func Watch(ctx context.Context, path string) (*Live, error) {
	seen, _ := os.Stat(path) // Open reports any fault
	m, err := openVerified(ctx, path)
	if err != nil {
		return nil, err
	}
	l := NewLive(m)
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { l.watch(ctx, path, seen) })
	l.stopWatching = func() {
		cancel()
		watcher.Wait()
	}
	return l, nil
}

// watch takes a file once it has looked the same twice, and so is not being written.
func (l *Live) watch(ctx context.Context, path string, seen os.FileInfo) {
	ticks := time.Tick(watchInterval)
	for previous := seen; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now, _ := os.Stat(path) // without a file, the old model serves on
		if !isUnchanged(seen, now) && isUnchanged(previous, now) {
			seen = now
			l.reload(ctx, path)
		}
		previous = now
	}
}

func isUnchanged(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (l *Live) reload(ctx context.Context, path string) {
	m, err := openVerified(ctx, path)
	if err == nil {
		l.take(m)
		notef(ctx, "%s: took the new model, of %s words", path, comma(m.Len()))
		return
	}
	l.countRefusal()
	if ctx.Err() == nil {
		notef(ctx, "kept the old model, and refused the new: %v", err)
	}
}

func openVerified(ctx context.Context, path string) (*Model, error) {
	m, err := Open(ctx, path)
	if err != nil {
		return nil, err
	}
	if _, err := m.Info(ctx); err != nil {
		_ = m.Close() // it was only read
		return nil, err
	}
	return m, nil
}
