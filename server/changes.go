package server

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/wordloom/wordloom"
)

// comparisons keeps how a model's words differ from those of each other model, which takes seconds to find.
type comparisons struct {
	sync.Mutex
	since map[*slot]comparison
}

type comparison struct {
	before      *wordloom.Model
	differences func() ([]wordloom.Difference, error)
}

// differences ranks the words by their change since another model. It goes on past its
// request's deadline, so that the next request finds it done.
func (m *served) differences(ctx context.Context, since string) ([]wordloom.Difference, error) {
	other, err := m.find(since)
	if err != nil {
		return nil, err
	}
	before, release := other.live.Acquire()
	defer release()
	m.comparisons.Lock()
	c := m.comparisons.since[other]
	if c.before != before {
		c = comparison{before, sync.OnceValues(func() ([]wordloom.Difference, error) {
			return wordloom.Differences(context.WithoutCancel(ctx), wordloom.Comparison{}, before, m.Model)
		})}
		m.comparisons.since[other] = c
	}
	m.comparisons.Unlock()
	return c.differences()
}

type changesRequest struct {
	// Since names another of the server's models.
	Since string `json:"since"`
	// Word keeps only some words, as that model spells them.
	Word []string `json:"word,omitzero"`
	count
}

// size counts the neighbours of each word too.
func (r *changesRequest) size(*served) int { return 20 * resultsSize(r.N) }

func (r *changesRequest) check() error {
	return checkWords(r.Word)
}

// change gives the words of a difference as keys, which a page can follow.
type change struct {
	wordloom.Key
	Change   float64        `json:"change"`
	Interval []float64      `json:"interval,omitempty"`
	Changed  bool           `json:"changed"`
	Lost     []wordloom.Key `json:"lost"`
	Gained   []wordloom.Key `json:"gained"`
}

func (m *served) changes(ctx context.Context, r *changesRequest) ([]change, error) {
	differences, err := m.differences(ctx, r.Since)
	changes := []change{}
	for _, d := range differences {
		if len(changes) < cmp.Or(r.N, 10) && (len(r.Word) == 0 || slices.Contains(r.Word, d.Word)) {
			changes = append(changes, change{m.Key(d.Word), d.Change, d.Interval, d.Changed, wordsOf(m.Model, d.Lost), wordsOf(m.Model, d.Gained)})
		}
	}
	return changes, err
}

type mapChangeRequest struct {
	Since string `json:"since"`
}

func (r *mapChangeRequest) size(*served) int { return maxNumbers }

// mapChange returns the change of each word of the map, or nil for one that was not compared.
func (m *served) mapChange(ctx context.Context, r *mapChangeRequest) ([]*float32, error) {
	differences, err := m.differences(ctx, r.Since)
	if err != nil {
		return nil, err
	}
	changes := make([]*float32, m.mapped)
	for _, d := range differences {
		if place, ok := m.Embedding().ID(d.Word); ok && place < m.mapped {
			changes[place] = new(float32(d.Change))
		}
	}
	return changes, nil
}
