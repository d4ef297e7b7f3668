package server

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"sync"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
)

// slot is a name under which one model after another is served.
type slot struct {
	name    string
	live    *wordloom.Live
	prepare func(*wordloom.Model) *served

	mu      sync.Mutex
	current *served
}

// served is a model with what the server keeps for it.
type served struct {
	*wordloom.Model
	searcher  *searcher
	completer func() (*completer, error)
	atlas     func() (*atlas, error)
	mapped    int
	// find returns the slot of another model.
	find        func(name string) (*slot, error)
	comparisons comparisons
	// retire ends its background work.
	retire func()
}

func (s *server) newSlots(ctx context.Context, lives []*wordloom.Live) []*slot {
	var models []*wordloom.Model
	for _, live := range lives {
		m, release := live.Acquire()
		defer release()
		models = append(models, m)
	}
	var slots []*slot
	for i, name := range wordloom.Names(models...) {
		slots = append(slots, &slot{name: name, live: lives[i], prepare: func(m *wordloom.Model) *served { return s.newServed(ctx, m) }})
	}
	return slots
}

func (s *server) newServed(ctx context.Context, m *wordloom.Model) *served {
	ctx, retire := context.WithCancel(ctx)
	return &served{
		Model: m, searcher: newSearcher(m), mapped: min(m.Len(), s.Top), retire: retire,
		find: s.find, comparisons: comparisons{since: map[*slot]comparison{}},
		completer: sync.OnceValues(func() (*completer, error) { return newCompleter(m) }),
		atlas:     sync.OnceValues(func() (*atlas, error) { return newAtlas(ctx, m, s.Config) }),
	}
}

// acquire returns the current model, which stays open until release is called.
func (s *slot) acquire() (_ *served, release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, release := s.live.Acquire()
	if s.current == nil || s.current.Model != m {
		if s.current != nil {
			s.current.retire()
		}
		s.current = s.prepare(m)
	}
	return s.current, release
}

// find returns the slot of a name, which may lack its extension, or for "" the first.
func (s *server) find(name string) (*slot, error) {
	var withoutExtension []*slot
	for _, slot := range s.slots {
		if name == "" || name == slot.name {
			return slot, nil
		}
		if name == strings.TrimSuffix(slot.name, filepath.Ext(slot.name)) {
			withoutExtension = append(withoutExtension, slot)
		}
	}
	if len(withoutExtension) != 1 {
		return nil, failf(http.StatusNotFound, "there is no model %q; /api/models lists them", name)
	}
	return withoutExtension[0], nil
}

type modelEntry struct {
	Name   string `json:"name"`
	Words  int    `json:"words"`
	Dim    int    `json:"dim"`
	Mapped int    `json:"mapped"`
	// Labels names the columns of its labels.
	Labels []string `json:"labels,omitempty"`
	// Documents marks an index.
	Documents bool `json:"documents,omitempty"`
	embedding.Training
}

func (s *server) serveModels(w http.ResponseWriter, r *http.Request) error {
	if err := allow(w, r, http.MethodGet); err != nil {
		return err
	}
	var entries []modelEntry
	for _, slot := range s.slots {
		m, release := slot.acquire()
		vectors := m.Embedding()
		entries = append(entries, modelEntry{slot.name, m.Len(), m.Dim(), m.mapped, vectors.LabelColumns(), vectors.HasDocuments(), vectors.Training()})
		release()
	}
	return reply(w, entries)
}

type health struct {
	Status string `json:"status"`
}

// serveHealth reads a word of each model, which fails if its file was overwritten in place.
func (s *server) serveHealth(w http.ResponseWriter, r *http.Request) error {
	if err := allow(w, r, http.MethodGet); err != nil {
		return err
	}
	for _, slot := range s.slots {
		m, release := slot.acquire()
		_, err := m.Words(1)
		release()
		if err != nil {
			return failf(http.StatusServiceUnavailable, "a model cannot be read; rename a sound one over its file")
		}
	}
	return reply(w, health{"ok"})
}
