package corpus

import "sync"

// turns lets the cores take turns at reading the sources. It hands out an idle
// reader if there is one, and otherwise a new one for the next source.
type turns struct {
	sources int
	inOrder bool // no source is opened until the one before has ended

	mu      sync.Mutex
	changed sync.Cond
	idle    []*blockReader
	busy    int // readers that are taken
	started int // sources that have been given a reader
}

func newTurns(sources int, inOrder bool) *turns {
	t := &turns{sources: sources, inOrder: inOrder}
	t.changed.L = &t.mu
	return t
}

// take waits for a reader. It returns nil when all sources have ended.
func (t *turns) take() *blockReader {
	t.mu.Lock()
	defer t.mu.Unlock()
	for {
		switch {
		case len(t.idle) > 0:
			r := t.idle[len(t.idle)-1]
			t.idle = t.idle[:len(t.idle)-1]
			t.busy++
			return r
		case t.started < t.sources && (!t.inOrder || t.busy == 0):
			r := &blockReader{next: place{source: t.started}, close: func() {}}
			t.started++
			t.busy++
			return r
		case t.busy == 0:
			return nil
		}
		t.changed.Wait()
	}
}

// giveBack returns a reader, and closes it if its source has ended.
func (t *turns) giveBack(r *blockReader, ended bool) {
	if ended {
		r.close()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.busy--
	if !ended {
		t.idle = append(t.idle, r)
	}
	t.changed.Broadcast()
}

// close closes the readers that a failure has left open.
func (t *turns) close() {
	for _, r := range t.idle {
		r.close()
	}
}
