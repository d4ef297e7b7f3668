package wordloom

import (
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/stats"
)

// Spread is how a result varies over the runs of a model that was trained with
// [Options.Runs]. It is empty for any other, and for words that are built from n-grams.
type Spread struct {
	// Interval is the 95% interval of the score.
	Interval []float64 `json:"interval,omitempty"`
	// Recurs is the share of the runs that also list this word.
	Recurs *float64 `json:"recurs,omitempty"`
}

// Runs returns the number of resamples that the model was also trained on.
func (m *Model) Runs() int { return m.vectors.Runs() }

// noteLostRuns tells of runs that a model made from m has not kept.
func (m *Model) noteLostRuns(ctx context.Context, kept bool) {
	if m.Runs() > 0 && !kept {
		notef(ctx, "the runs are left out, so the new model gives no intervals")
	}
}

// eachRun visits the runs. They do not repeat the model's notes.
func (m *Model) eachRun(ctx context.Context, visit func(ctx context.Context, run *Model) error) error {
	if m.Runs() == 0 {
		return nil
	}
	quietly := WithMonitor(ctx, Monitor{})
	return m.vectors.ViewRuns(func(runs []*embedding.Model) error {
		for _, vectors := range runs {
			run := newModel(vectors, m.Name, m.format)
			run.pooling = m.pooling
			if err := visit(quietly, run); err != nil {
				return err
			}
		}
		return nil
	})
}

// interval returns the 95% interval of a score that lies between −bound and bound.
func interval(score float64, inRuns []float64, bound float64) []float64 {
	ends := stats.Bootstrap(score, inRuns)
	for i, end := range ends {
		ends[i] = float64(float32(max(-bound, min(bound, end))))
	}
	return ends
}

// recurrence gathers what the runs say about the words of one result.
type recurrence struct {
	scores map[string][]float64
	listed map[string]int
}

func newRecurrence() recurrence { return recurrence{map[string][]float64{}, map[string]int{}} }

// add takes a run's scores of the result's words, and the words that it would list itself.
func (t recurrence) add(scored []embedding.Neighbor, listed []string) {
	for _, n := range scored {
		t.scores[n.Word] = append(t.scores[n.Word], float64(n.Score))
	}
	for _, word := range listed {
		t.listed[word]++
	}
}

func (t recurrence) spread(neighbors []Neighbor, bound float64) {
	for i, n := range neighbors {
		scores := t.scores[n.Word]
		neighbors[i].Interval = interval(float64(n.Score), scores, bound)
		if len(t.listed) > 0 && len(scores) > 0 {
			neighbors[i].Recurs = new(float64(t.listed[n.Word]) / float64(len(scores)))
		}
	}
}

// spreadAnswers repeats some queries in each run. Their answers are at the given places.
func (m *Model) spreadAnswers(ctx context.Context, queries []embedding.Query, s embedding.Search, answers []Answer, places []int) (err error) {
	var among []string
	if s.Filter != nil {
		if among, err = s.Filter.Words(); err != nil {
			return err
		}
	}
	recurrences := map[int]recurrence{}
	for k, i := range places {
		// A vector means nothing in the space of a run.
		if near := answers[i].Neighbors; len(near) > 0 && len(near[0].Built) == 0 && queries[k].Vector == nil {
			recurrences[k] = newRecurrence()
		}
	}
	err = m.eachRun(ctx, func(ctx context.Context, run *Model) (err error) {
		if s.Filter != nil {
			if s.Filter, err = run.vectors.Filter(among); err != nil {
				return err
			}
		}
		listed, err := run.vectors.SimilarBatch(ctx, queries, s)
		if err != nil {
			return err
		}
		for k, t := range recurrences {
			scored, err := run.score(ctx, queries[k], s.Method, wordsOf(answers[places[k]].Neighbors))
			if err != nil {
				return err
			}
			t.add(scored, wordsOf(run.neighborsOf(listed[k])))
		}
		return nil
	})
	bound := map[embedding.Method]float64{embedding.CosAdd: 1, embedding.CosMul: 1e6}[s.Method]
	for k, t := range recurrences {
		t.spread(answers[places[k]].Neighbors, bound)
	}
	return err
}

// score gives some words their scores for a query, or none if the query adds up to zero.
func (m *Model) score(ctx context.Context, q embedding.Query, method embedding.Method, words []string) ([]embedding.Neighbor, error) {
	filter, err := m.vectors.Filter(words)
	if err != nil {
		return nil, err
	}
	answers, err := m.vectors.SimilarBatch(ctx, []embedding.Query{q}, embedding.Search{N: len(words), Method: method, Filter: filter})
	if err != nil {
		return nil, err
	}
	return answers[0].Neighbors, nil
}

// spreadSimilarity gives a similarity its interval.
func (m *Model) spreadSimilarity(ctx context.Context, s Similarity) (Similarity, error) {
	if m.Runs() == 0 || len(s.Built) > 0 {
		return s, nil
	}
	var scores []float64
	err := m.eachRun(ctx, func(ctx context.Context, run *Model) error {
		inRun, err := run.Similarity(ctx, s.A, s.B)
		scores = append(scores, float64(inRun.Score))
		return err
	})
	s.Interval = interval(float64(s.Score), scores, 1)
	return s, err
}
