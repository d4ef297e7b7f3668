package corpus

import "sync"

// turns hands out readers: an idle one if there is any, or else the next source's.
type turns struct {
	mu            sync.Mutex
	changed       *sync.Cond
	idle          []*blockReader
	busy          int
	next, sources int
	inOrder       bool // no source is opened until the one before has ended
}

// take returns nil when all sources have ended.
func (t *turns) take() *blockReader {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.idle) == 0 && (t.next == t.sources || t.inOrder && t.busy > 0) {
		if t.busy == 0 {
			return nil
		}
		t.changed.Wait()
	}
	t.busy++
	if last := len(t.idle) - 1; last >= 0 {
		r := t.idle[last]
		t.idle = t.idle[:last]
		return r
	}
	t.next++
	return &blockReader{next: place{source: t.next - 1}, close: func() {}}
}

func (t *turns) give(r *blockReader, ended bool) {
	if ended {
		r.close()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.busy--; !ended {
		t.idle = append(t.idle, r)
	}
	t.changed.Broadcast()
}

func (t *turns) close() {
	for _, r := range t.idle {
		r.close()
	}
}
