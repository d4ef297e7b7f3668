package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
)

//go:embed hnswlib_queries.py
var hnswlibQueries string

// approximate times the approximate index: on 200,000 words, and on a million passages.
func (b *bench) approximate() error {
	t := &table{[]string{"model", "tool", "build s", "recall at 10", "queries a second, one core"}}
	if b.selected.MatchString("approximate") {
		path, err := b.skipGram(korean, "--tokenizer", "space", "--dim", "224", "--min-count", "4", "--max-words", "200000")
		if err == nil {
			err = b.compareIndexes(t, path)
		}
		if err != nil {
			return err
		}
	}
	if !b.selected.MatchString("approximate-large") {
		return nil
	}
	path, err := b.skipGram(english, "--dim", "192")
	if err == nil {
		err = embedPassages(path, b.path(english.name), b.path("passages.wl"))
	}
	if err != nil {
		return err
	}
	return b.compareIndexes(t, b.path("passages.wl"))
}

// embedPassages saves the sums of the vectors of a million runs of 16 known words.
func embedPassages(model, corpus, path string) error {
	const passages, length = 1_000_000, 16
	m, err := embedding.Open(model)
	if err != nil {
		return err
	}
	defer m.Close()
	text, err := os.ReadFile(corpus)
	if err != nil {
		return err
	}
	keys, vectors := make([]string, passages), make([]float32, passages*m.Dim())
	for i := range keys {
		keys[i] = fmt.Sprint("passage", i)
	}
	err = m.View(func(d *embedding.Data) error {
		known := 0
		for word := range strings.FieldsSeq(string(text)) {
			if id, ok := d.Vocab.ID(word); ok && known < passages*length {
				simd.Mix(vectors[known/length*d.Dim:][:d.Dim], d.Row(id), 1, 1)
				known++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	large, err := wordloom.New(keys, vectors, nil)
	if err != nil {
		return err
	}
	return large.Save(context.Background(), path)
}

// indexRun is what one tool's index took and gave. Times are in seconds.
type indexRun struct{ Build, Recall, Query float64 }

// trialQueries is random rows, with the cosine of each one's tenth nearest.
type trialQueries struct {
	Rows  []int     `json:"rows"`
	Tenth []float32 `json:"tenth"`
}

func (b *bench) compareIndexes(t *table, path string) error {
	ctx, indexed, matrix := context.Background(), b.path("indexed.wl"), b.path("vectors.npy")
	built, err := measure(nil, b.wordloom, "convert", path, indexed, "--approximate")
	if err != nil {
		return err
	}
	m, err := wordloom.Open(ctx, indexed)
	if err != nil {
		return err
	}
	defer m.Close()
	show := func(tool string, r indexRun) {
		t.row(fmt.Sprintf("%d × %d", m.Len(), m.Dim()), tool, fmt.Sprintf("%.1f", r.Build), fmt.Sprintf("%.3f", r.Recall), fmt.Sprintf("%.0f", 1/r.Query))
	}
	trial := trialQueries{Rows: rand.New(rand.NewPCG(3, 4)).Perm(m.Len())[:2000]}
	ours, err := trial.run(ctx, m)
	if err != nil {
		return err
	}
	ours.Build = built.seconds
	show("wordloom", ours)
	if b.hnswlib == "" {
		return nil
	}

	if err := m.Save(ctx, matrix); err != nil {
		return err
	}
	asked, err := json.Marshal(trial)
	if err != nil {
		return err
	}
	run, err := measure(asked, b.hnswlib, "-c", hnswlibQueries, matrix)
	if err != nil {
		return err
	}
	var theirs indexRun
	if err := json.Unmarshal(run.output, &theirs); err != nil {
		return err
	}
	show("hnswlib", theirs)
	return nil
}

// run fills in Tenth by an exact search, and times the queries one by one, on one core.
func (q *trialQueries) run(ctx context.Context, m *wordloom.Model) (r indexRun, err error) {
	words, err := m.Words(m.Len())
	if err != nil {
		return r, err
	}
	queries := make([]wordloom.Query, len(q.Rows))
	for i, row := range q.Rows {
		queries[i] = wordloom.Query{Plus: []string{words[row]}, Exact: true}
	}
	exact, err := m.SimilarBatch(ctx, queries)
	if err != nil {
		return r, err
	}
	for _, answer := range exact {
		if answer.Err != nil {
			return r, answer.Err
		}
		q.Tenth = append(q.Tenth, answer.Neighbors[9].Score)
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	passes := make([]float64, 3)
	for pass := range passes {
		start, good := time.Now(), 0
		for i, query := range queries {
			near, err := m.Nearest(ctx, query.Plus[0], 10)
			if err != nil {
				return r, err
			}
			for _, n := range near {
				if n.Score >= q.Tenth[i] {
					good++
				}
			}
		}
		passes[pass] = time.Since(start).Seconds() / float64(len(queries))
		r.Recall = float64(good) / float64(10*len(queries))
	}
	slices.Sort(passes)
	r.Query = passes[1]
	return r, nil
}
