// Package count makes the models that start from counting: context vectors,
// PPMI, their SVD, and LSA. One-hot vectors are here too, as the baseline.
//
// Each step takes a model and gives a model, so counts can be saved and built on:
//
//	counts, err := count.Contexts(ctx, corpus, count.ForSVD)
//	model, err := count.SVD(ctx, counts, count.SVDConfig{Factors: count.Factors{Dim: 300}})
//
// A [Source] takes the same steps without the models between them:
//
//	model, err := count.FromCorpus(corpus, count.ForSVD).SVD(ctx, count.SVDConfig{})
package count

import (
	"cmp"
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/option"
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

func (w Weights) at(distance, window int) float64 {
	switch w {
	case Linear:
		return float64(window-distance+1) / float64(window)
	case Harmonic:
		return 1 / float64(distance)
	default:
		return 1
	}
}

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
	c.Window = cmp.Or(c.Window, Plain.Window)
	c.Weights = cmp.Or(c.Weights, Plain.Weights)
	c.Sample = cmp.Or(c.Sample, Plain.Sample)
	return c
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	c = c.withDefaults()
	if c.Window == train.WholeSentence {
		c.Window = 1 // any that is in range
		if c.Weights == Linear {
			return option.Errorf("weights", "is %v, but must be flat or harmonic with `window=all`", c.Weights)
		}
	}
	return cmp.Or(
		option.InRange("window", c.Window, 1, pairs.MaxWindow),
		option.OneOf("weights", c.Weights, Flat, Linear, Harmonic),
		option.InRange("sample", c.Sample, 0, 1),
	)
}

// Contexts returns the sparse model whose vector for a word counts the words around it.
func Contexts(ctx context.Context, c *corpus.Corpus, cfg Config) (*embedding.Model, error) {
	return FromCorpus(c, cfg).Model(ctx)
}

// OneHot returns the sparse model in which each word is its own dimension.
func OneHot(c *corpus.Corpus) (*embedding.Model, error) {
	identity := &matrix.Sparse{Width: c.Vocab.Len()}
	for id := range identity.Width {
		identity.Add(uint32(id), 1)
		identity.EndRow()
	}
	return sparseModel(embedding.Data{Vocab: c.Vocab, Tokenizer: c.Tokenizer, Training: provenance.Record("onehot", c)}, identity)
}
