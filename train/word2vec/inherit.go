package word2vec

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/train"
)

// This file says what a run takes over from its base, and what must agree with it.

// recorded returns the options that this package trained the base with, if it did.
func (b *base) recorded() (c Config) {
	if kind := b.Training.Kind; kind == string(SkipGram) || kind == string(CBOW) || kind == string(FastText) {
		err := b.Training.Decode(&c)
		if c.Freeze = false; err != nil || c.Validate() != nil {
			return Config{}
		}
		c.Kind = cmp.Or(c.Kind, Kind(kind))
	}
	return c
}

// takeOutputs keeps the base's output vectors, if they predict as those of cfg would.
func (b *base) takeOutputs(cfg Config) {
	if b == nil {
		return
	}
	if old := b.recorded(); b.Outputs() != nil && old.Kind == cfg.Kind && old.Objective == cfg.Objective {
		if b.outputs, b.centre = b.Outputs(), b.Floats(centreArray, b.Dim); b.centre != nil {
			b.scale = 1
		}
	}
}

// options returns what a run inherits: all that gives the vectors their meaning.
func (b *base) options(cfg Config) Config {
	if b == nil {
		return Config{}
	}
	c := b.recorded()
	c.Dim, c.Epochs, c.Rate, c.Sample, c.Threads, c.Rounds = b.Dim, 0, 0, 0, 0, 0
	if b.Subwords != nil {
		c.Scheme = b.Subwords.Scheme
	} else if cfg.Recipe != FastText {
		c.MaxN = NoSubwords
	}
	return c
}

// fitsBase reports an option that is at odds with From.
func (c Config) fitsBase() error {
	if c.From == nil {
		if c.Freeze {
			return &train.OptionError{Option: "from", Value: "not set", Want: "the model whose words --freeze is to keep"}
		}
		return nil
	}
	if c.From.Sparse() {
		return errors.New("training cannot go on from a sparse model; train svd on it first")
	}
	same := func(option string, given, base int) error {
		if given == 0 || given == base {
			return nil
		}
		return &train.OptionError{Option: option, Value: max(0, given), Want: fmt.Sprint(base, ", as in the model of --from")}
	}
	return c.From.View(func(d *embedding.Data) error {
		err := cmp.Or(same("dim", c.Dim, d.Dim), train.InRange("dim", d.Dim, 1, train.MaxDim))
		if s := d.Subwords; s != nil {
			err = cmp.Or(err, same("min-n", c.MinN, s.MinN), same("max-n", c.MaxN, s.MaxN), same("buckets", c.Buckets, s.Buckets))
			if c.Jamo && !s.Jamo {
				err = cmp.Or[error](err, &train.OptionError{Option: "jamo", Value: true, Want: "false, as in the model of --from"})
			}
		}
		return err
	})
}

func (b *base) hash() (uint64, error) {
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
