package wordloom

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/text/corpus"
)

// Summary is what [Train] read, chose and measured.
type Summary struct {
	// Path is [Options.Output].
	Path      string `json:"model"`
	Words     int    `json:"words"`
	Dim       int    `json:"dim"`
	Tokenizer string `json:"tokenizer"`
	corpus.Stats
	Training    embedding.Training `json:"training"`
	Seconds     float64            `json:"seconds"`
	ReadSeconds float64            `json:"read_seconds"`
	// Holdout is measured on an event log, and Scores with [Options.Eval].
	Holdout *eval.HitRate `json:"holdout,omitempty"`
	Scores  []EpochScore  `json:"epoch_scores,omitempty"`
	// Recall is measured with [Options.Approximate].
	Recall float64 `json:"recall,omitzero"`
	// Rows counts a classifier's examples, and Classification scores it on those that it first held out.
	Rows           int             `json:"rows,omitzero"`
	Classification *Classification `json:"classification,omitempty"`
	// Neighbors holds those of a few words that are frequent, but past the function words.
	Neighbors map[string][]Neighbor `json:"neighbors"`
	// Notes say what was skipped or assumed.
	Notes []string `json:"notes,omitempty"`
}

// Summary returns nil for a model that [Train] did not just make.
func (m *Model) Summary() *Summary { return m.summary }

// collectNotes returns a context whose notes also go into the summary.
func (s *Summary) collectNotes(ctx context.Context) context.Context {
	var mu sync.Mutex
	monitor := monitorOf(ctx)
	monitor.Note = func(note string) {
		mu.Lock()
		defer mu.Unlock()
		s.Notes = append(s.Notes, note)
		notef(ctx, "%s", note)
	}
	return WithMonitor(ctx, monitor)
}

func (s *Summary) complete(ctx context.Context, m *Model, start time.Time) error {
	s.Path, s.Words, s.Dim = m.Name, m.Len(), m.Dim()
	s.Training = m.vectors.Training()
	s.Recall = m.vectors.Recall()
	s.Seconds = time.Since(start).Seconds()
	about, err := m.vectors.Describe()
	if err != nil {
		return err
	}
	s.Tokenizer = string(about.Tokenizer)

	first, err := m.vectors.Words(1501)
	if err != nil {
		return err
	}
	samples := slices.Compact([]string{first[min(s.Words/20, 300)], first[min(s.Words/10, 700)], first[min(s.Words/5, 1500)]})
	s.Neighbors = map[string][]Neighbor{}
	return m.vectors.EachSimilar(ctx, samples, embedding.Search{N: 6}, func(word string, answer embedding.Answer) error {
		s.Neighbors[word] = m.neighborsOf(answer)
		return nil
	})
}
