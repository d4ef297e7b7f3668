package word2vec

import (
	"cmp"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/train"
)

// Kind is what predicts what.
type Kind string

const (
	// SkipGram predicts the words around each word.
	SkipGram Kind = "skipgram"
	// CBOW predicts each word from the mean of the words around it.
	CBOW Kind = "cbow"
)

// NoSubsampling is the [Config.Sample] that keeps every token.
const NoSubsampling = 1

// Limits on a [Config].
const (
	MaxWindow   = 10000
	MaxNegative = 1000
	MaxEpochs   = 1000000
	MaxThreads  = 1024
)

// Config holds the options. A zero field takes its value from [Defaults].
type Config struct {
	Kind Kind `json:"-"`
	Dim  int  `json:"dim"`
	// Window is the greatest distance between a word and its context. A context
	// at distance d counts (Window − d + 1)/Window on average.
	Window int `json:"window"`
	// Negative is the weight of random words against one real context.
	Negative int `json:"negative"`
	// Sample thins frequent words: one with the share f of the corpus is kept
	// with the chance √(Sample/f) + Sample/f. In a small corpus the default is
	// raised until it is worth 100 tokens.
	Sample float64 `json:"sample"`
	Epochs int     `json:"epochs"`
	// Rate is the learning rate at the start. It falls linearly to zero.
	Rate float64 `json:"rate"`
	// Threads is the number of workers. With the corpus, the other options and
	// the kind of processor, it fixes the result to the byte.
	Threads int    `json:"threads"`
	Seed    uint64 `json:"seed"`
	// Progress is called often, from the goroutine that called Train.
	Progress func(train.Progress) `json:"-"`
}

// Defaults returns the default options for a kind.
func Defaults(kind Kind) Config {
	c := Config{
		Kind: cmp.Or(kind, SkipGram), Dim: 100, Window: 5, Negative: 5, Sample: 1e-3, Epochs: 5, Rate: 0.05,
		Threads: parallel.Cores(0),
	}
	if kind == CBOW {
		c.Rate = 0.075
	}
	return c
}

// withDefaults fills the zero fields for a corpus of so many tokens.
func (c Config) withDefaults(tokens uint64) Config {
	d := Defaults(c.Kind)
	c.Kind, c.Dim, c.Window = d.Kind, cmp.Or(c.Dim, d.Dim), cmp.Or(c.Window, d.Window)
	c.Negative, c.Epochs = cmp.Or(c.Negative, d.Negative), cmp.Or(c.Epochs, d.Epochs)
	c.Rate, c.Threads = cmp.Or(c.Rate, d.Rate), cmp.Or(c.Threads, d.Threads)
	c.Sample = cmp.Or(c.Sample, min(NoSubsampling, max(d.Sample, 100/float64(tokens))))
	if c.Progress == nil {
		c.Progress = func(train.Progress) {}
	}
	return c
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	c = c.withDefaults(1)
	if c.Kind != SkipGram && c.Kind != CBOW {
		return &train.OptionError{Option: "kind", Value: c.Kind, Want: "skipgram or cbow"}
	}
	return cmp.Or(
		train.InRange("dim", c.Dim, 1, train.MaxDim),
		train.InRange("window", c.Window, 1, MaxWindow),
		train.InRange("negative", c.Negative, 1, MaxNegative),
		train.InRange("sample", c.Sample, 0, 1),
		train.InRange("epochs", c.Epochs, 1, MaxEpochs),
		train.InRange("rate", c.Rate, 1e-6, 1e6),
		train.InRange("threads", c.Threads, 1, MaxThreads),
	)
}
