package word2vec

import (
	"cmp"
	"errors"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train/internal/check"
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
	if b.Outputs() == nil || old.Kind != cfg.Kind || old.Objective != cfg.Objective {
		return
	}
	b.outputs = b.Outputs()
	b.centre = b.Floats(centreArray, b.Dim)
	if b.centre != nil {
		b.scale = 1
	}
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
	return sum, nil
}
