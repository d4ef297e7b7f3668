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
	name                            string
	corpus                          corpus
	kernels                         string
	wrapped                         string // the extension of the format that wordloom gets the corpus in
	ours                            string // the kind and flags
	gensim                          string // the model and flags for tools/peers.py
	psgnscc, glove, fastText, spark bool
	mllib                           string // its partitions and epochs
}

const (
	textbookSVD = "svd --window 5 --weights linear --sample 0 --shift 1 --damp-rare 0 --exponent 0.5"
	logFlags    = "--column item --group-by user --order-by time"
)

var trainingCases = []trainingCase{
	{name: "skipgram", corpus: english, ours: "skipgram", gensim: "skipgram", psgnscc: true},
	{name: "skipgram-avx2", corpus: english, kernels: "avx2", ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-threads1", corpus: english, ours: "skipgram --threads 1"},
	{name: "skipgram-threads16", corpus: english, ours: "skipgram --threads 16"},
	{name: "skipgram-threads64", corpus: english, ours: "skipgram --threads 64"},
	{name: "skipgram-avx512", corpus: english, kernels: "avx512", ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-gzip", corpus: english, wrapped: ".gz", ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-zstd", corpus: english, wrapped: ".zst", ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-csv", corpus: english, wrapped: ".csv", ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-jsonl", corpus: english, wrapped: ".jsonl", ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-tiny", corpus: tiny, ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-wide", corpus: twoMillion, ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-dim50", corpus: english, ours: "skipgram --dim 50", gensim: "skipgram --dim 50"},
	{name: "skipgram-dim300", corpus: english, ours: "skipgram --dim 300", gensim: "skipgram --dim 300"},
	{name: "skipgram-window15", corpus: english, ours: "skipgram --window 15", gensim: "skipgram --window 15"},
	{name: "skipgram-five-words", corpus: fiveWords, ours: "skipgram", gensim: "skipgram"},
	{name: "skipgram-tenfold", corpus: tenfold, ours: "skipgram --min-count 50"},
	{name: "cbow", corpus: english, ours: "cbow", gensim: "cbow"},
	{name: "cbow-threads16", corpus: english, ours: "cbow --threads 16"},
	{name: "cbow-threads64", corpus: english, ours: "cbow --threads 64"},
	{name: "hierarchical", corpus: english, ours: "skipgram --loss hierarchical", gensim: "skipgram --hs"},
	{name: "fasttext", corpus: english, ours: "fasttext", fastText: true},
	{name: "default", corpus: english, gensim: "cbow"},
	{name: "default-million", corpus: million, fastText: true},
	{name: "default-tiny", corpus: tiny, gensim: "fasttext"},
	{name: "default-log", corpus: visits, wrapped: ".log.csv", ours: logFlags, gensim: "skipgram"},
	{name: "default-log-alone", corpus: visits, wrapped: ".log.csv", ours: logFlags + " --holdout=false", gensim: "skipgram"},
	{name: "default-korean", corpus: korean, gensim: "skipgram"},
	{name: "svd", corpus: english, ours: textbookSVD, gensim: "svd"},
	{name: "svd-dim300", corpus: english, ours: textbookSVD + " --dim 300", gensim: "svd --dim 300"},
	{name: "svd-tiny", corpus: tiny, ours: textbookSVD, gensim: "svd"},
	{name: "svd-default", corpus: english, ours: "svd"},
	{name: "glove", corpus: english, ours: "glove --window 15 --x-max 10 --epochs 15", glove: true},
	{name: "glove-default", corpus: english, ours: "glove"},
	{name: "glove-wide", corpus: twoMillion, ours: "glove --epochs 1 --memory 4GB"},
	{name: "spark", corpus: english, spark: true, ours: "skipgram --partitions 8"},
	{name: "spark-default", corpus: english, spark: true, ours: "--partitions 8"},
	{name: "spark-32", corpus: english, spark: true, ours: "skipgram --partitions 32"},
	{name: "spark-mllib", corpus: english, spark: true, ours: "skipgram --partitions 8 --epochs 1 --rounds 20", mllib: "8 1"},
	{name: "korean-skipgram", corpus: korean, ours: "skipgram"},
	{name: "korean-svd", corpus: korean, ours: "svd --window 3 --min-count 10 --dim 300"},
}

func (b *bench) training() error {
	t := &table{[]string{"case", "program", "seconds", "wordloom is", "peak MB", "score"}}
	for _, c := range trainingCases {
		if b.selected.MatchString(c.name) && (!c.spark || b.spark != "") {
			if err := b.train(t, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// train runs wordloom before and after each peer, since a machine's speed drifts.
func (b *bench) train(t *table, c trainingCase) error {
	text, err := b.prepare(c.corpus)
	if err != nil {
		return err
	}
	input, err := wrap(text, c.wrapped)
	if err != nil {
		return err
	}
	out, where := b.path("ours.bin"), []string{"--threads", "2"}
	if c.spark {
		where = []string{"--spark", b.spark}
	}
	if strings.Contains(c.ours, "--threads") {
		where = nil
	}
	command := slices.Concat([]string{"WORDLOOM_KERNELS=" + c.kernels, b.wordloom, "train"}, strings.Fields(c.ours), []string{input, "-o", out}, where)
	runs, err := b.repeated(nil, command...)
	if err != nil {
		return err
	}
	peers := b.peers(c, text)
	key := func(p peer) string { return p.name + text + c.gensim }
	for _, p := range peers {
		if _, done := b.peerRuns[key(p)]; done {
			continue
		}
		m, err := p.run()
		if err != nil {
			return err
		}
		more, err := b.repeated(nil, command...)
		if err == nil {
			m.quality, err = b.score(p.out, c.corpus)
		}
		if err != nil {
			return err
		}
		b.peerRuns[key(p)], runs = m, append(runs, more...)
	}
	ours := median(runs)
	if ours.quality, err = b.score(out, c.corpus); err != nil {
		return err
	}
	row := func(name, program, ratio string, m measurement) {
		t.row(name, program, fmt.Sprintf("%.2f", m.seconds), ratio, fmt.Sprintf("%.0f", m.megabytes), m.quality)
	}
	row(c.name, "wordloom", fmt.Sprintf("%.2f to %.2f s", runs[0].seconds, runs[len(runs)-1].seconds), ours)
	for _, p := range peers {
		row("", p.name, fmt.Sprintf("%.1f×", b.peerRuns[key(p)].seconds/ours.seconds), b.peerRuns[key(p)])
	}
	return nil
}

// score is the mean over six English sets, or Korean WS353: by the independent
// scorer, or without Python by wordloom's own, which agrees with it. The
// first adds the share of neighbours that only look like the query.
func (b *bench) score(vectors string, c corpus) (string, error) {
	scorer, field := []string{b.python, filepath.Join(b.shared, "tools", "score.py"), vectors}, "mean="
	sets := "en/google-analogy.txt en/msr-analogy.txt en/wordsim353.csv en/simlex999.txt en/men.txt en/rare-words.txt"
	if c.invent != nil {
		return "", nil
	}
	if c.name == korean.name {
		scorer, field, sets = append(scorer, "--ko"), "ws353=", "ko/wordsim353.csv"
	}
	if b.python != "" {
		m, err := measure(nil, scorer...)
		value := func(field string) string {
			return strings.TrimPrefix(string(regexp.MustCompile(field+`\S+`).Find(m.output)), field)
		}
		return value(field) + ", alike " + value("alike="), err
	}
	command := []string{b.wordloom, "eval", vectors, "--json"}
	for set := range strings.FieldsSeq(sets) {
		command = append(command, "--set", b.data("eval/"+set))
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
