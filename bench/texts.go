package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wordloom/wordloom"
)

//go:embed model2vec_peer.py
var model2vecScript string

var (
	shortDocuments = corpus{name: "short.txt", source: english.source, copies: 1, lineWords: 15}
	rawParagraphs  = corpus{name: "raw.txt", source: "en-wiki-raw-2M.txt.gz", copies: 1}
	rawLines       = corpus{name: "raw-lines.txt", source: rawParagraphs.source, copies: 1, lineWords: 15}
)

func (b *bench) texts() error {
	for _, c := range []struct {
		name string
		run  func() error
	}{{"sentences", b.sentences}, {"search", b.search}, {"index", b.largeIndex}, {"model2vec", b.model2vec}} {
		if b.selected.MatchString(c.name) {
			if err := c.run(); err != nil {
				return err
			}
		}
	}
	return nil
}

// baseline returns the score that baselines.py prints, or "" without Python.
func (b *bench) baseline(args ...string) (string, error) {
	if b.python == "" {
		return "", nil
	}
	m, err := measure(nil, slices.Concat([]string{b.python, filepath.Join(b.shared, "tools", "baselines.py")}, args)...)
	score, _, _ := strings.Cut(strings.TrimPrefix(string(m.output), "score="), " ")
	return score, err
}

// sentences scores the default models of Wikipedia on rated sentences.
func (b *bench) sentences() error {
	ctx, t := context.Background(), &table{[]string{"set", "weighted", "plain mean", "character TF-IDF"}}
	for _, c := range []struct {
		set  string
		text corpus
	}{{"stsb", english}, {"korsts", korean}} {
		m, err := wordloom.Train(ctx, wordloom.Files(b.data("corpora/"+c.text.source)), wordloom.Options{})
		if err != nil {
			return err
		}
		pairs, cells := b.data("tasks/similarity/"+c.set+".csv.gz"), []string{c.set}
		for _, pooling := range []string{"weighted", "mean"} {
			scores, err := wordloom.Evaluate(ctx, wordloom.Evaluation{Set: []string{pairs}, Pooling: pooling}, m)
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprintf("%.2f", 100**scores[0].Value))
		}
		tfidf, err := b.baseline("similarity", pairs)
		if err != nil {
			return err
		}
		t.row(append(cells, tfidf)...)
	}
	return nil
}

func (b *bench) search() error {
	t := &table{[]string{"set", "nDCG@10", "BM25"}}
	for _, set := range []string{"cisi", "korquad"} {
		docs, queries := b.data("tasks/search/"+set+"-docs.csv.gz"), b.data("tasks/search/"+set+"-queries.csv.gz")
		index, found := b.path("docs.wl"), b.path("found.csv")
		if _, err := measure(nil, b.wordloom, "index", docs, "-o", index); err != nil {
			return err
		}
		if _, err := measure(nil, b.wordloom, "search", index, "--table", queries, "--column", "text", "-o", found); err != nil {
			return err
		}
		ours, err := b.baseline("ndcg", queries, found)
		if err != nil {
			return err
		}
		bm25, err := b.baseline("search", docs, queries)
		if err != nil {
			return err
		}
		t.row(set, ours, bm25)
	}
	return nil
}

func (b *bench) lines(c corpus) (path string, lines []string, err error) {
	if path, err = b.prepare(c); err != nil {
		return "", nil, err
	}
	text, err := os.ReadFile(path)
	return path, strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), err
}

// largeIndex indexes a million lines of 15 words, and searches for six words of each of 1,000 other lines.
func (b *bench) largeIndex() error {
	const documents, queries = 1_000_000, 1000
	_, lines, err := b.lines(shortDocuments)
	if err != nil {
		return err
	}
	index := b.path("million.wl")
	built, err := measure([]byte(strings.Join(lines[:documents], "\n")), b.wordloom, "index", "-", "-o", index)
	if err != nil {
		return err
	}
	whole, err := b.repeated(nil, b.wordloom, "search", index, "the first moon landing")
	if err != nil {
		return err
	}
	ctx := context.Background()
	m, err := wordloom.Open(ctx, index)
	if err != nil {
		return err
	}
	defer m.Close()
	times := make([]float64, queries)
	for i := range times {
		text, start := strings.Join(strings.Fields(lines[documents+100*i])[:6], " "), time.Now()
		if _, err := m.Search(ctx, wordloom.Search{Text: text}); err != nil {
			return err
		}
		times[i] = 1000 * time.Since(start).Seconds()
	}
	slices.Sort(times)
	t := &table{[]string{"seconds to index", "peak MB", "median ms a search", "99th percentile", "ms to open and search once"}}
	t.row(fmt.Sprintf("%.0f", built.seconds), fmt.Sprintf("%.0f", built.megabytes), fmt.Sprintf("%.1f", times[queries/2]),
		fmt.Sprintf("%.1f", times[queries*99/100]), fmt.Sprintf("%.0f", 1000*median(whole).seconds))
	return nil
}

// model2vec times a file of lines to a .npy file, and then the encoding alone.
func (b *bench) model2vec() error {
	if !b.pythonHas("model2vec") {
		return nil
	}
	folder, ours, theirs := b.path("static"), b.path("ours.npy"), b.path("theirs.npy")
	if _, err := measure(nil, b.python, "-c", model2vecScript, "widen", b.data("model2vec"), folder); err != nil {
		return err
	}
	t := &table{[]string{"texts", "whole process: seconds", "model2vec", "ratio", "encoding alone: seconds", "model2vec", "ratio", "largest difference"}}
	for _, c := range []corpus{rawLines, rawParagraphs} {
		path, lines, err := b.lines(c)
		if err != nil {
			return err
		}
		ourRuns, err := b.repeated(nil, b.wordloom, "vector", folder, "--table", path, "--format", "text", "-o", ours)
		if err != nil {
			return err
		}
		theirRuns, err := b.repeated(nil, b.python, "-c", model2vecScript, "encode", folder, path, theirs)
		if err != nil {
			return err
		}
		difference, err := measure(nil, b.python, "-c", model2vecScript, "compare", ours, theirs)
		if err != nil {
			return err
		}
		encoding, err := timeEncoding(folder, lines)
		if err != nil {
			return err
		}
		peer := median(theirRuns)
		peerEncoding, err := strconv.ParseFloat(string(peer.output), 64)
		if err != nil {
			return err
		}
		t.row(fmt.Sprint(len(lines), " lines"), sideBySide(median(ourRuns).seconds, peer.seconds), sideBySide(encoding, peerEncoding), string(difference.output))
	}
	return nil
}

func sideBySide(ours, theirs float64) string {
	return fmt.Sprintf("%.2f | %.2f | %.1f×", ours, theirs, theirs/ours)
}

func timeEncoding(folder string, texts []string) (seconds float64, err error) {
	ctx := context.Background()
	m, err := wordloom.Open(ctx, folder)
	if err != nil {
		return 0, err
	}
	defer m.Close()
	start := time.Now()
	for _, err := range m.Embed(ctx, wordloom.Texts(slices.Values(texts)), wordloom.Options{}) {
		if err != nil {
			return 0, err
		}
	}
	return time.Since(start).Seconds(), nil
}
