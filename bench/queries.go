package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/vocab"
)

//go:embed gensim_queries.py
var gensimQueries string

// queries times the use of vectors: trained ones, and a million random ones.
func (b *bench) queries() error {
	small, large := b.selected.MatchString("queries"), b.selected.MatchString("queries-large")
	if !small && !large {
		return nil
	}
	path, err := b.skipGram(english)
	if err != nil {
		return err
	}
	t := &table{[]string{"model", "job", "wordloom ms", "gensim ms", "wordloom is"}}
	if small {
		err = b.query(t, path)
	}
	if large && err == nil {
		if err = enlarge(path, 1_000_000, 300); err == nil {
			err = b.query(t, path)
		}
	}
	return err
}

// skipGram trains a model for the cases that use one.
func (b *bench) skipGram(c corpus, flags ...string) (path string, err error) {
	text, err := b.prepare(c)
	if path = b.path("model.wl"); err == nil {
		_, err = measure(nil, append([]string{b.wordloom, "train", "skipgram", text, "-o", path}, flags...)...)
	}
	return path, err
}

// enlarge replaces a model with one of random vectors, for its words and more.
func enlarge(path string, size, dim int) error {
	m, err := embedding.Open(path)
	if err != nil {
		return err
	}
	defer m.Close()
	known, err := m.Words(size)
	if err != nil {
		return err
	}
	d := embedding.Data{Vocab: vocab.Of(known...), Dim: dim, Vectors: make([]float32, size*dim)}
	for i := 0; d.Vocab.Len() < size; i++ {
		d.Vocab.Add(fmt.Sprint("word", i), 1)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range d.Vectors {
		d.Vectors[i] = float32(random.NormFloat64() / 4)
	}
	large, err := embedding.New(d)
	if err != nil {
		return err
	}
	return large.Save(context.Background(), path)
}

func (b *bench) query(t *table, path string) error {
	m, err := embedding.Open(path)
	if err != nil {
		return err
	}
	defer m.Close()
	words, err := m.Words(1000)
	if err != nil {
		return err
	}
	vec, analogies := b.path("model.vec"), b.data("eval/en/google-analogy.txt")
	jobs := []struct {
		key, name string
		args      []string
	}{
		{"save", "save as text", []string{"convert", path, vec}},
		{"load", "load text", []string{"info", vec}},
		{"analogies", "Google analogies", []string{"eval", path, "--set", analogies, "--top", "300000"}}, // gensim's limit
		{"batch", "1,000 queries", []string{"similar", path}},
		{"single", "one query, in process", nil},
		{"", "`wordloom similar`", []string{"similar", path, words[100]}},
		{"", "`wordloom vector`", []string{"vector", path, words[100]}},
	}
	ours := make([]measurement, len(jobs))
	for i, job := range jobs {
		if job.args == nil {
			ours[i].seconds, err = timeSingle(m, words[:200])
		} else {
			var runs []measurement
			runs, err = b.repeated([]byte(strings.Join(words, "\n")+"\n"), append([]string{b.wordloom}, job.args...)...)
			ours[i] = median(runs)
		}
		if err != nil {
			return err
		}
	}
	var gensim map[string]float64
	if b.python != "" {
		run, err := measure(nil, b.python, "-c", gensimQueries, vec, analogies, b.path("gensim.vec"))
		if err != nil {
			return err
		}
		if err := json.Unmarshal(run.output, &gensim); err != nil {
			return err
		}
	}
	for i, job := range jobs {
		row := []string{fmt.Sprintf("%d × %d", m.Len(), m.Dim()), job.name, milliseconds(ours[i].seconds), "", ""}
		if theirs, ok := gensim[job.key]; ok {
			row[3], row[4] = milliseconds(theirs), fmt.Sprintf("%.1f×", theirs/ours[i].seconds)
		}
		t.row(row...)
	}
	return nil
}

func milliseconds(seconds float64) string {
	if seconds < 0.01 {
		return fmt.Sprintf("%.2f", 1000*seconds)
	}
	return fmt.Sprintf("%.0f", 1000*seconds)
}

func timeSingle(m *embedding.Model, words []string) (seconds float64, err error) {
	if err := m.View(func(*embedding.Data) error { return nil }); err != nil { // computes the norms
		return 0, err
	}
	start := time.Now()
	for _, word := range words {
		if _, err := m.Similar(embedding.Like(word), embedding.Search{}); err != nil {
			return 0, err
		}
	}
	return time.Since(start).Seconds() / float64(len(words)), nil
}
