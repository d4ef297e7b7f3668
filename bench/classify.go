package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/text/source"
)

// classifierCase is a task in data/tasks/classify, with the settings that fastText was tuned to.
type classifierCase struct{ task, fastText string }

var classifierCases = []classifierCase{
	{"banking77", "-epoch 25 -lr 1.0 -wordNgrams 2"},
	{"cooking", "-epoch 25 -lr 1.0 -wordNgrams 2"},
	{"ko-reviews", "-epoch 10 -lr 0.2 -minn 1 -maxn 4"},
}

// predictedCopies is how often the test texts are repeated, so that loading a model is not all that is timed.
const predictedCopies = 20

// classifiers gives both tools the same lines in fastText's format.
func (b *bench) classifiers() error {
	t := &table{[]string{"task", "tool", "precision", "training s", "file MB", "predicting s"}}
	for _, c := range classifierCases {
		if !b.selected.MatchString("classify-" + c.task) {
			continue
		}
		train, _, err := b.labelledLines(c.task+"-train", -1)
		if err != nil {
			return err
		}
		test, texts, err := b.labelledLines(c.task+"-test", -1)
		if err != nil {
			return err
		}
		input := b.path("texts.txt")
		if err := os.WriteFile(input, []byte(strings.Repeat(texts, predictedCopies)), 0o600); err != nil {
			return err
		}
		if err := b.ourClassifier(t, c.task, test, input, train); err != nil {
			return err
		}
		if err := b.fastTextClassifier(t, c, train, test, input); err != nil {
			return err
		}
	}
	return b.fewReviews(t)
}

// fewReviews trains on the first 500 reviews, with the vectors of all.
func (b *bench) fewReviews(t *table) error {
	if !b.selected.MatchString("classify-500") {
		return nil
	}
	vectors := b.path("reviews.wl")
	if _, err := measure(nil, b.wordloom, "train", b.data("corpora/ko-reviews.csv.gz"), "--column", "review", "-o", vectors); err != nil {
		return err
	}
	train, _, err := b.labelledLines("ko-reviews-train", 500)
	if err != nil {
		return err
	}
	test, _, err := b.labelledLines("ko-reviews-test", -1)
	if err != nil {
		return err
	}
	return b.ourClassifier(t, "500 reviews", test, test, train, "--from", vectors)
}

func (b *bench) ourClassifier(t *table, task, test, input string, arguments ...string) error {
	model := b.path("classifier.wl")
	training, err := measure(nil, append([]string{b.wordloom, "train", "classifier", "-o", model}, arguments...)...)
	if err != nil {
		return err
	}
	predicting, err := measure(nil, b.wordloom, "predict", model, "--table", input)
	if err != nil {
		return err
	}
	scoring, err := measure(nil, b.wordloom, "eval", model, "--set", test, "--json")
	if err != nil {
		return err
	}
	var scores [1]struct{ Score float64 }
	if err := json.Unmarshal(scoring.output, &scores); err != nil {
		return err
	}
	return classifierRow(t, task, "wordloom", scores[0].Score, model, training, predicting)
}

func (b *bench) fastTextClassifier(t *table, c classifierCase, train, test, input string) error {
	if b.fastText == "" {
		return nil
	}
	model := b.path("supervised.bin")
	defer os.Remove(model)
	command := []string{b.fastText, "supervised", "-input", train, "-output", strings.TrimSuffix(model, ".bin"), "-thread", "2", "-verbose", "0"}
	training, err := measure(nil, append(command, strings.Fields(c.fastText)...)...)
	if err != nil {
		return err
	}
	predicting, err := measure(nil, b.fastText, "predict-prob", model, input)
	if err != nil {
		return err
	}
	scoring, err := measure(nil, b.fastText, "test", model, test)
	if err != nil {
		return err
	}
	_, after, _ := strings.Cut(string(scoring.output), "P@1\t")
	score, _, _ := strings.Cut(after, "\n")
	precision, err := strconv.ParseFloat(score, 64)
	if err != nil {
		return err
	}
	return classifierRow(t, c.task, "fastText", precision, model, training, predicting)
}

func classifierRow(t *table, task, tool string, precision float64, model string, training, predicting measurement) error {
	file, err := os.Stat(model)
	if err != nil {
		return err
	}
	t.row(task, tool, fmt.Sprintf("%.1f", 100*precision), fmt.Sprintf("%.2f", training.seconds),
		fmt.Sprintf("%.1f", float64(file.Size())/1e6), fmt.Sprintf("%.2f", predicting.seconds))
	return nil
}

// labelledLines writes a task's first rows, or for −1 all, as fastText wants them: shuffled, in
// lower case, with spaces around punctuation. It returns that file, and the lines without labels.
func (b *bench) labelledLines(name string, rows int) (path, texts string, err error) {
	opts := source.Options{Columns: []string{"text"}, Label: "label"}
	listing, err := source.List([]string{b.data("tasks/classify/" + name + ".csv.gz")}, opts)
	if err != nil {
		return "", "", err
	}
	var labelled, plain []string
	punctuation := regexp.MustCompile(`[.!?,'/()]`)
	for row, err := range listing.Documents(context.Background(), opts) {
		if err != nil {
			return "", "", err
		}
		if rows == 0 {
			break
		}
		rows--
		labels := "__label__" + strings.Join(strings.Fields(strings.Join(row.Labels, " ")), " __label__")
		line := strings.Join(strings.Fields(punctuation.ReplaceAllString(strings.ToLower(row.Text), " $0 ")), " ") + "\n"
		labelled, plain = append(labelled, labels+" "+line), append(plain, line)
	}
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(labelled), reflect.Swapper(labelled))
	path = b.path(name + ".txt")
	return path, strings.Join(plain, ""), os.WriteFile(path, []byte(strings.Join(labelled, "")), 0o600)
}
