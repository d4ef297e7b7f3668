package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
)

// criticalCase is a command, from its input to its saved model, as the root package runs it.
type criticalCase struct {
	name    string
	corpus  corpus
	wrapped string // the extension of the format that the corpus is in
	file    string // in the shared data, in place of a corpus
	run     func(context.Context, wordloom.Source, wordloom.Options) (*wordloom.Model, error)
	options wordloom.Options
}

var criticalCases = []criticalCase{
	{name: "onehot", corpus: english, run: wordloom.Train, options: wordloom.Options{Kind: "onehot"}},
	{name: "onehot-tenfold", corpus: tenfold, run: wordloom.Train, options: wordloom.Options{Kind: "onehot", MinCount: 50}},
	{name: "onehot-gzip", corpus: english, wrapped: ".gz", run: wordloom.Train, options: wordloom.Options{Kind: "onehot"}},
	{name: "onehot-zstd", corpus: english, wrapped: ".zst", run: wordloom.Train, options: wordloom.Options{Kind: "onehot"}},
	{name: "onehot-csv", corpus: english, wrapped: ".csv", run: wordloom.Train, options: wordloom.Options{Kind: "onehot"}},
	{name: "onehot-korean", corpus: korean, run: wordloom.Train, options: wordloom.Options{Kind: "onehot"}},
	{name: "words", corpus: korean, run: listWords},
	{name: "skipgram", corpus: english, run: wordloom.Train, options: wordloom.Options{Kind: "skipgram"}},
	{name: "cbow", corpus: english, run: wordloom.Train, options: wordloom.Options{Kind: "cbow"}},
	{name: "default", corpus: english, run: wordloom.Train},
	{name: "counts", corpus: english, run: wordloom.Train, options: wordloom.Options{Kind: "counts"}},
	{name: "ppmi", corpus: english, run: wordloom.Train, options: wordloom.Options{Kind: "ppmi"}},
	{name: "svd", corpus: english, run: wordloom.Train, options: wordloom.Options{Kind: "svd"}},
	{name: "glove", corpus: english, run: wordloom.Train, options: wordloom.Options{Kind: "glove"}},
	{name: "rnnlm", corpus: treebank, run: wordloom.Train, options: wordloom.Options{Kind: "rnnlm", Epochs: 1}},
	{name: "index", corpus: rawParagraphs, run: wordloom.Index},
	{
		name: "classifier", file: "tasks/classify/ko-reviews-train.csv.gz", run: wordloom.Train,
		options: wordloom.Options{Kind: "classifier", Column: []string{"text"}, Label: "label"},
	},
	{
		name: "next-item", file: "tasks/logs/beauty.csv.gz", run: wordloom.Train,
		options: wordloom.Options{Column: []string{"item"}, GroupBy: "user", OrderBy: "step"},
	},
}

func listWords(ctx context.Context, s wordloom.Source, o wordloom.Options) (*wordloom.Model, error) {
	_, err := wordloom.Words(ctx, s, o, wordloom.Ranking{})
	return nil, err
}

// criticalPaths estimates each command's speed-up on many cores, as its time on one over its critical path; see [trace].
func (b *bench) criticalPaths() error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	machine.Confine() // as the command does
	t := &table{[]string{"case", "cores", "work s", "serial s", "barriers", "critical path s", "estimated speed-up", "most time lost, in ms"}}
	for _, c := range criticalCases {
		if !b.selected.MatchString("critical-path-" + c.name) {
			continue
		}
		input, err := b.criticalInput(c)
		if err != nil {
			return err
		}
		var alone time.Duration
		for count := range strings.SplitSeq("1,"+b.cores, ",") {
			cores, err := strconv.Atoi(count)
			if err != nil || cores < 1 {
				return fmt.Errorf("-cores has %q, which is no number of cores", count)
			}
			tr, err := b.trace(c, input, cores)
			if err != nil {
				return err
			}
			if cores == 1 {
				alone = tr.work
				t.row(c.name, count, seconds(alone), "", "", "", "", "")
				continue
			}
			t.row("", count, seconds(tr.work), seconds(tr.serial), strconv.Itoa(tr.barriers), seconds(tr.now),
				fmt.Sprintf("%.1f×", alone.Seconds()/tr.now.Seconds()), tr.worst(8))
		}
	}
	return nil
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

func (b *bench) criticalInput(c criticalCase) (string, error) {
	if c.file != "" {
		return b.data(c.file), nil
	}
	text, err := b.prepare(c.corpus)
	if err != nil {
		return "", err
	}
	return wrap(text, c.wrapped)
}

func (b *bench) trace(c criticalCase, input string, cores int) (*trace, error) {
	if err := os.RemoveAll(b.path("traced.wl")); err != nil { // or all runs but the first would pay for freeing it
		return nil, err
	}
	debug.FreeOSMemory() // as in a new process
	ctx, tr := context.Background(), newTrace(cores, processorTime)
	parallel.Trace = tr
	defer func() { parallel.Trace = nil }()
	m, err := c.run(ctx, wordloom.Files(input), c.options)
	if err == nil && m != nil {
		err = m.Save(ctx, b.path("traced.wl"))
	}
	tr.endSerial("the end")
	return tr, err
}
