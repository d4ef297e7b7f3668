package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// trainingCase is one run of wordloom train, and the same job for the peers.
type trainingCase struct {
	name    string
	corpus  corpus
	kernels string
	ours    string // the kind and flags
	gensim  string // the model and flags for tools/peers.py
	psgnscc bool
}

var trainingCases = []trainingCase{
	{name: "skipgram", corpus: english, ours: "skipgram", gensim: "skipgram", psgnscc: true},
	{name: "skipgram-avx2", corpus: english, kernels: "avx2", ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-threads16", corpus: english, ours: "skipgram --threads 16"},
	{name: "skipgram-threads64", corpus: english, ours: "skipgram --threads 64"},
	{name: "skipgram-dim300", corpus: english, ours: "skipgram --dim 300", gensim: "skipgram --dim 300"},
	{name: "skipgram-window15", corpus: english, ours: "skipgram --window 15", gensim: "skipgram --window 15"},
	{name: "skipgram-five-words", corpus: fiveWords, ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-tenfold", corpus: tenfold, ours: "skipgram --min-count 50"},
	{name: "cbow", corpus: english, ours: "cbow", gensim: "cbow"},
	{name: "cbow-threads16", corpus: english, ours: "cbow --threads 16"},
	{name: "cbow-threads64", corpus: english, ours: "cbow --threads 64"},
}

func (b *bench) training() error {
	t := &table{[]string{"case", "program", "seconds", "wordloom is", "peak MB", "score"}}
	for _, c := range trainingCases {
		if b.selected.MatchString(c.name) {
			if err := b.train(t, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) train(t *table, c trainingCase) error {
	text, err := b.prepare(c.corpus)
	if err != nil {
		return err
	}
	out := b.path("out.bin")
	kind, flags, _ := strings.Cut(c.ours, " ")
	ours, err := b.median(nil, slices.Concat(
		[]string{"WORDLOOM_KERNELS=" + c.kernels, b.wordloom, "train", kind, text, "-o", out, "--threads", "2"}, strings.Fields(flags))...)
	if err != nil {
		return err
	}
	if ours.quality, err = b.score(out); err != nil {
		return err
	}
	t.row(c.name, "wordloom", fmt.Sprintf("%.2f", ours.seconds), "", fmt.Sprintf("%.0f", ours.megabytes), ours.quality)

	peer := func(name string, command ...string) (err error) {
		key := strings.Join(command, " ")
		m, done := b.peerRuns[key]
		if !done {
			if m, err = measure(nil, command...); err != nil {
				return err
			}
			if m.quality, err = b.score(out); err != nil {
				return err
			}
			b.peerRuns[key] = m
		}
		t.row("", name, fmt.Sprintf("%.1f", m.seconds), fmt.Sprintf("%.1f×", m.seconds/ours.seconds), fmt.Sprintf("%.0f", m.megabytes), m.quality)
		return nil
	}
	if c.psgnscc && b.psgnscc != "" {
		settings := "-binary 1 -size 100 -window 5 -negative 5 -sample 1e-3 -iter 5 -min-count 5 -threads 2 -T 500000 -C 8 -debug 0"
		command := []string{"OPENBLAS_NUM_THREADS=1", b.psgnscc, "-train", text, "-output", out}
		if err := peer("pSGNScc", append(command, strings.Fields(settings)...)...); err != nil {
			return err
		}
	}
	if c.gensim == "" || b.python == "" {
		return nil
	}
	model, flags, _ := strings.Cut(c.gensim, " ")
	return peer("gensim", append([]string{b.python, filepath.Join(b.shared, "tools", "peers.py"), model, text, out}, strings.Fields(flags)...)...)
}

// score is the mean over six English sets: by the independent scorer, or
// without Python by wordloom's own, which agrees with it.
func (b *bench) score(vectors string) (string, error) {
	if b.python != "" {
		m, err := measure(nil, b.python, filepath.Join(b.shared, "tools", "score.py"), vectors)
		return strings.TrimPrefix(string(regexp.MustCompile(`mean=\S+`).Find(m.output)), "mean="), err
	}
	command := []string{b.wordloom, "eval", vectors, "--json"}
	for set := range strings.FieldsSeq("google-analogy.txt msr-analogy.txt wordsim353.csv simlex999.txt men.txt rare-words.txt") {
		command = append(command, "--set", b.data("eval/en/"+set))
	}
	m, err := measure(nil, command...)
	if err != nil {
		return "", err
	}
	var results []struct{ Score float64 }
	err = json.Unmarshal(m.output, &results)
	mean := 0.0
	for _, r := range results {
		mean += 100 * r.Score / float64(len(results))
	}
	return fmt.Sprintf("%.1f", mean), err
}
