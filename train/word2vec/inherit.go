package word2vec

import (
	"cmp"
	"errors"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/join"
)

// This file says what a run takes over from its base, and what must agree with it.

// recordedOptions returns the options that this package trained the base with, if it did.
func (b *base) recordedOptions() (c Config) {
	kind := Kind(b.Training.Kind)
	if kind != SkipGram && kind != CBOW && kind != Kind(FastText) {
		return Config{}
	}
	err := b.Training.Decode(&c)
	c.Freeze = false
	if err != nil || c.Validate() != nil {
		return Config{}
	}
	c.Kind = cmp.Or(c.Kind, kind)
	return c
}

// takeOutputs keeps the base's output vectors, if they predict as those of cfg would.
func (b *base) takeOutputs(cfg Config) {
	old := b.recordedOptions()
	if old.Kind != cfg.Kind || old.Objective != cfg.Objective {
		return
	}
	if b.outputs = b.Outputs(); b.outputs == nil {
		return
	}
	b.centre = b.Floats(centreArray, b.Dim)
	if cfg.OrderWindow > 0 {
		b.join = b.joinMap()
		b.orderOutputs = b.Floats(orderOutputArray, len(b.Vectors))
		b.centre = b.join.Means[:b.Dim]
	}
	if b.centre != nil {
		b.scale = 1
	}
}

// orderWindow returns the window of the base's order head, or 0 unless it has all that goes with one.
func (b *base) orderWindow() int {
	old := b.recordedOptions()
	m := b.joinMap()
	if old.Kind != SkipGram || old.Objective != NegativeSampling || b.orderWeights(old.OrderWindow) == nil ||
		m.Means == nil || m.Blocks == nil || b.Outputs() == nil || b.Floats(orderOutputArray, len(b.Vectors)) == nil {
		return 0
	}
	return old.OrderWindow
}

func (b *base) orderWeights(window int) []float32 {
	return b.Floats(orderWeightsArray, (2*window+1)*b.Dim)
}

func (b *base) joinMap() *join.Map {
	columns := viewCount * b.Dim
	return &join.Map{Means: b.Floats(joinMeansArray, columns), Blocks: b.Floats(joinBlocksArray, columns*b.Dim)}
}

// inheritedOptions returns all that gives the vectors their meaning, and nothing that fits a corpus or a machine.
func (b *base) inheritedOptions(recipe Recipe) Config {
	c := b.recordedOptions()
	c.Dim = b.Dim
	c.Epochs, c.Rate, c.Sample, c.Threads, c.Rounds = 0, 0, 0, 0, 0
	if b.Subwords != nil {
		c.Scheme = b.Subwords.Scheme
	} else if recipe != FastText {
		c.MaxN = NoSubwords
	}
	return c
}

// fitsBase reports an option that is at odds with From.
func (c Config) fitsBase() error {
	if c.From == nil {
		if c.Freeze {
			return option.Errorf("from", "must name the model whose words `freeze` is to keep")
		}
		return nil
	}
	if c.From.Sparse() {
		return errors.New("training cannot go on from a sparse model; train svd on it first")
	}
	same := func(name string, given, base int) error {
		if given == 0 || given == base {
			return nil
		}
		return option.Errorf(name, "is %d, but must be %d, as in the model of `from`", max(0, given), base)
	}
	return c.From.View(func(d *embedding.Data) error {
		err := cmp.Or(same("dim", c.Dim, d.Dim), option.InRange("dim", d.Dim, 1, check.MaxDim))
		s := d.Subwords
		if err != nil || s == nil {
			return err
		}
		if c.Jamo && !s.Jamo {
			return option.Errorf("jamo", "must be left out, as it was for the model of `from`")
		}
		return cmp.Or(same("min_n", c.MinN, s.MinN), same("max_n", c.MaxN, s.MaxN), same("buckets", c.Buckets, s.Buckets))
	})
}

// hashVectors is 0 without a base.
func (b *base) hashVectors() (uint64, error) {
	if b == nil {
		return 0, nil
	}
	return xxh3.HashSeed(raw.Bytes(b.Vectors), b.Vocab.Hash()), nil
}

// hashRest covers what else of the base goes into the result.
func (b *base) hashRest() (sum uint64, _ error) {
	if b == nil {
		return 0, nil
	}
	s := cmp.Or(b.Subwords, &embedding.Subwords{})
	for _, part := range [][]byte{
		raw.Bytes(b.Vocab.Counts), raw.Bytes(b.outputs), raw.Bytes(b.centre), raw.Bytes(s.Trained), raw.Bytes(s.Used), raw.Bytes(s.Rows), raw.Bytes(s.Vectors),
	} {
		sum = xxh3.HashSeed(part, sum)
	}
	if b.join != nil {
		for _, name := range []string{orderOutputArray, orderWeightsArray, joinMeansArray, joinBlocksArray} {
			sum = xxh3.HashSeed(b.Arrays[name].Bytes, sum)
		}
	}
	return sum, nil
}
