// Package classifier trains a linear support vector machine on labelled texts, for
// package linear to run. Rows that it holds out choose its settings, calibrate its
// probabilities and score it. It is then trained again on all rows.
package classifier

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
)

// DefaultMinCount is the [Config.MinCount] of manyRows or more. With fewer it is 1.
const DefaultMinCount = 2

const (
	manyRows     = 3000
	memoryRemedy = "train on a sample of the rows, or raise `min_count`"
)

// Config says how to train. A zero field takes its default.
type Config struct {
	// From gives each text a vector besides its features. The classifier keeps a copy of it.
	From *embedding.Model `json:"-"`
	// MinCount is how many rows must have a feature.
	MinCount int `json:"min_count"`
	// LabelSeparator is recorded, so that test sets can be read as the examples were.
	LabelSeparator string `json:"-"`
	// Seed chooses the held-out rows, and the order of learning.
	Seed uint64 `json:"seed,omitzero"`
	// Threads does not change the result.
	Threads int `json:"-"`
	// Progress is called from any goroutine, but never from two at once.
	Progress func(train.Progress) `json:"-"`
}

// Validate reports a setting that cannot be used.
func (cfg Config) Validate() error {
	switch {
	case cfg.From == nil:
	case cfg.From.Sparse():
		return option.Errorf("from", "is a sparse model; train svd on it first")
	case cfg.From.HasDocuments():
		return option.Errorf("from", "is an index of documents; give a model of words")
	}
	return nil
}

// run is one call of Train.
type run struct {
	Config
	*dataset
	folds   []fold
	path    []stage
	solvers []*solver // one for each core, once it has worked
	atOnce  int       // inputs

	mu              sync.Mutex
	epochs, planned int // over all blocks
}

// Train returns a model that holds a classifier, and its scores on the held-out rows.
// c is the corpus of the examples' texts, with every word, and gives the tokenizer.
func Train(ctx context.Context, examples []Example, c *corpus.Corpus, cfg Config) (*embedding.Model, classify.Report, error) {
	r, err := newRun(ctx, examples, c, cfg)
	if err != nil {
		return nil, classify.Report{}, err
	}
	best, err := r.search(ctx)
	if err != nil {
		return nil, classify.Report{}, err
	}
	parts, err := r.fit(ctx, best)
	if err != nil {
		return nil, classify.Report{}, err
	}
	m, err := r.export(parts, best, c)
	return m, r.report(best), err
}

func newRun(ctx context.Context, examples []Example, c *corpus.Corpus, cfg Config) (*run, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	if len(examples) == 0 {
		return nil, errors.New("there are no examples")
	}
	if cfg.MinCount == 0 {
		cfg.MinCount = 1
		if len(examples) >= manyRows {
			cfg.MinCount = DefaultMinCount
		}
	}
	d, err := newDataset(ctx, examples, &c.Tokenizer, cfg)
	if err != nil {
		return nil, err
	}
	if len(d.keys) < 2 { // one is the bias
		return nil, option.Errorf("min_count", "is %d, and no word is in that many rows; lower it", cfg.MinCount)
	}
	r := &run{Config: cfg, dataset: d, folds: d.folds(), path: costPath(len(d.names)), solvers: make([]*solver, parallel.Cores(cfg.Threads))}
	recipes, largestRound := 0, 0
	for _, round := range r.rounds() {
		recipes, largestRound = recipes+len(round), max(largestRound, len(round))
	}
	for _, s := range r.path {
		r.planned += s.epochs * r.blocks() * (len(r.folds)*recipes + 1)
	}
	// As many inputs are solved at once as keep the cores busy, and fit in memory.
	r.atOnce = min(largestRound*len(r.folds), (len(r.solvers)+r.blocks()-1)/r.blocks())
	for r.atOnce > 1 && !machine.Fits(r.workingBytes()) {
		r.atOnce--
	}
	return r, machine.Need(r.workingBytes(), "training the classifier", memoryRemedy)
}

// workingBytes is the memory of the solvers and their inputs.
func (r *run) workingBytes() uint64 {
	solvers := min(r.atOnce*r.blocks(), len(r.solvers))
	return 4 * uint64(solvers*lanes*(len(r.keys)+len(r.rows))+(1+r.atOnce)*r.size)
}

func (r *run) blocks() int { return (len(r.names) + lanes - 1) / lanes }

func (r *run) labelList() []string {
	labels := make([]string, r.labels.Len())
	for id := range labels {
		labels[id] = r.labels.Word(id)
	}
	return labels
}

// solve takes each block of labels of each input through some stages, and shows its solver to visit after each.
func (r *run) solve(ctx context.Context, inputs []*input, stages []stage, visit func(s *solver, input, step int)) error {
	return parallel.Try(r.Threads, len(inputs)*r.blocks(), func(core, task int) error {
		input, block := task/r.blocks(), task%r.blocks()
		if r.solvers[core] == nil {
			r.solvers[core] = newSolver(r.dataset)
		}
		s := r.solvers[core]
		s.start(inputs[input], block, r.Seed)
		defer func() { s.in = nil }() // or it would keep the input from being freed
		for step, stage := range stages {
			for epoch := range stage.epochs {
				if err := ctx.Err(); err != nil {
					return err
				}
				s.epoch(stage.cost, epoch == stage.epochs-1)
				r.advance()
			}
			visit(s, input, step)
		}
		return nil
	})
}

// advance reports that a block has ended an epoch.
func (r *run) advance() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.epochs++
	if r.Progress != nil {
		r.Progress(train.Progress{Done: min(1, float64(r.epochs)/float64(r.planned))})
	}
}

// fit trains on all rows as a trial did.
func (r *run) fit(ctx context.Context, t trial) (*linear.Parts, error) {
	all := make([]int, len(r.rows))
	for i := range all {
		all[i] = i
	}
	in := r.weigh(t.recipe, all, r.Threads)
	stages := slices.Concat(r.path[:t.stages], []stage{{r.path[t.stages-1].cost, 1}})
	blocks := make([][]cell, r.blocks())
	err := r.solve(ctx, []*input{in}, stages, func(s *solver, _, step int) {
		if step == len(stages)-1 {
			blocks[s.first/lanes] = s.cells()
		}
	})
	if err != nil {
		return nil, err
	}
	weights, err := gather(blocks, len(r.keys), len(r.names))
	return &linear.Parts{
		Labels: r.labelList(), Multilabel: r.multilabel, LabelSeparator: r.LabelSeparator,
		Keys: r.keys, Scales: in.Scales, Lengths: in.Lengths, Centre: r.centre, Weights: weights, Calibration: t.calibration,
	}, err
}
