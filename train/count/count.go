// Package count makes the models that start from counting: context vectors,
// PPMI, their SVD, and LSA. One-hot vectors are here too, as the baseline.
//
// Each step takes a model and gives a model, so counts can be saved and built on:
//
//	counts, err := count.Contexts(ctx, corpus, count.ForSVD)
//	model, err := count.SVD(ctx, counts, count.SVDConfig{Factors: count.Factors{Dim: 300}})
package count

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/pairs"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// Weights says how much a context at distance d counts, in a window of w.
type Weights string

// The weights by distance.
const (
	Flat     Weights = "flat"     // 1
	Linear   Weights = "linear"   // (w − d + 1)/w
	Harmonic Weights = "harmonic" // 1/d
)

// Config says how to count contexts. A zero field takes its value from [Plain].
type Config struct {
	// Window is the greatest distance of a context, or [train.WholeSentence].
	Window  int     `json:"window"`
	Weights Weights `json:"weights"`
	// KeepGaps lets a rare word hold its place between the words around it.
	KeepGaps bool `json:"keep_gaps"`
	// Sample weighs a pair by the chance that subsampling would keep both its
	// words; see [train.NoSubsampling].
	Sample  float64 `json:"sample"`
	Threads int     `json:"-"`
}

// The ways to count that suit each use.
var (
	Plain  = Config{Window: 5, Weights: Linear, Sample: train.NoSubsampling}
	ForSVD = Config{Window: 15, Weights: Harmonic, Sample: 1e-4}
)

func (c Config) withDefaults() Config {
	if c.Window == train.WholeSentence {
		c.Weights = cmp.Or(c.Weights, Flat)
	}
	c.Window, c.Weights, c.Sample = cmp.Or(c.Window, Plain.Window), cmp.Or(c.Weights, Plain.Weights), cmp.Or(c.Sample, Plain.Sample)
	return c
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	if c = c.withDefaults(); c.Window == train.WholeSentence {
		if c.Window = 1; c.Weights == Linear {
			return &train.OptionError{Option: "weights", Value: c.Weights, Want: "flat or harmonic with --window all"}
		}
	}
	return cmp.Or(
		train.InRange("window", c.Window, 1, pairs.MaxWindow),
		train.OneOf("weights", c.Weights, Flat, Linear, Harmonic),
		train.InRange("sample", c.Sample, 0, 1),
	)
}

// countsKind is the kind of a model of counts.
const countsKind = "counts"

// Contexts returns the sparse model whose vector for a word counts the words
// around it. Counting stays within the corpus's memory budget by spilling to
// disk; the result, at 8 bytes a cell, is in memory. Neither the budget nor the
// threads change it.
func Contexts(ctx context.Context, c *corpus.Corpus, cfg Config) (*embedding.Model, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	if err := pairs.Check(ctx, c); err != nil {
		return nil, err
	}
	cfg = cfg.withDefaults()
	cells, err := countContexts(ctx, c, cfg)
	if err != nil {
		return nil, err
	}
	if len(cells.Values) == 0 {
		return nil, fmt.Errorf("%w: rare words fill every window; leave out --keep-gaps, or raise --window", train.ErrNoPairs)
	}
	return sparseModel(c, cells, provenance.Record(countsKind, c, cfg))
}

// OneHot returns the sparse model in which each word is its own dimension.
func OneHot(c *corpus.Corpus) (*embedding.Model, error) {
	identity := &matrix.Sparse{Width: c.Vocab.Len()}
	for id := range identity.Width {
		identity.Add(uint32(id), 1)
		identity.EndRow()
	}
	return sparseModel(c, identity, provenance.Record("onehot", c))
}

func sparseModel(c *corpus.Corpus, cells *matrix.Sparse, record embedding.Training) (*embedding.Model, error) {
	return embedding.New(embedding.Data{Vocab: c.Vocab, Dim: cells.Width, Sparse: cells, Tokenizer: c.Tokenizer, Training: record})
}

// Derive makes a model from a model of counts. build gets the counts, and data
// that has their words and record but no vectors.
func Derive(counts *embedding.Model, build func(cells *embedding.Sparse, d *embedding.Data) error) (*embedding.Model, error) {
	derived, err := derive(counts, build)
	if err != nil {
		return nil, err
	}
	return embedding.New(derived)
}

func derive(counts *embedding.Model, build func(*embedding.Sparse, *embedding.Data) error) (derived embedding.Data, err error) {
	err = counts.View(func(d *embedding.Data) error {
		if d.Sparse == nil || d.Training.Kind != countsKind {
			return fmt.Errorf("this is a model of kind %q, not counts; make counts with: wordloom train counts CORPUS -o counts.wl", d.Training.Kind)
		}
		if slices.ContainsFunc(d.Sparse.Values, func(x float32) bool { return x <= 0 }) {
			return errors.New("the counts are damaged: not all are above zero")
		}
		derived = embedding.Data{Vocab: d.Vocab.Clone(), Tokenizer: d.Tokenizer.Clone(), Training: d.Training}
		return build(d.Sparse, &derived)
	})
	return derived, err
}
