package word2vec

import (
	"cmp"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/corpus"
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

// Limits on a [Config].
const (
	MaxNegative = 1000
	MaxEpochs   = 1000000
	MaxThreads  = 1024
)

// Config holds the options. A zero field takes its value from [Defaults], or
// one that suits the corpus better.
type Config struct {
	Kind Kind `json:"-"`
	Dim  int  `json:"dim"`
	// Window is the greatest distance between a word and its context. A context
	// at distance d counts (Window − d + 1)/Window on average. [train.WholeSentence]
	// counts all of a sentence alike.
	Window int `json:"window"`
	// Negative is the weight of random words against one real context.
	Negative int `json:"negative"`
	// Exponent shapes the draw of negatives, which goes by count^Exponent.
	Exponent *float64 `json:"negative_exponent"`
	// Sample thins frequent words; see [train.KeepChance] and [train.FitSample].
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
		Exponent: new(0.75), Threads: parallel.Cores(0),
	}
	if kind == CBOW {
		c.Rate = 0.075
	}
	return c
}

// defaultsFor fits the defaults to a corpus.
func defaultsFor(kind Kind, c *corpus.Corpus) Config {
	d, tokens := Defaults(kind), float64(c.Vocab.Total())
	d.Sample = train.FitSample(d.Sample, c.Vocab.Total())
	if c.Items { // a log has few events for each item, and long vectors overfit them
		d.Window, d.Epochs = 10, int(max(5, min(15, 100e6/tokens)))
		switch {
		case tokens < 1e6:
			d.Dim = 32
		case tokens < 10e6:
			d.Dim = 64
		}
	}
	return d
}

// or fills the zero fields from d.
func (c Config) or(d Config) Config {
	c.Kind, c.Dim, c.Window = d.Kind, cmp.Or(c.Dim, d.Dim), cmp.Or(c.Window, d.Window)
	c.Negative, c.Epochs = cmp.Or(c.Negative, d.Negative), cmp.Or(c.Epochs, d.Epochs)
	c.Rate, c.Threads = cmp.Or(c.Rate, d.Rate), cmp.Or(c.Threads, d.Threads)
	c.Sample = cmp.Or(c.Sample, d.Sample)
	c.Exponent = cmp.Or(c.Exponent, d.Exponent)
	if c.Progress == nil {
		c.Progress = func(train.Progress) {}
	}
	return c
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	c = c.or(Defaults(c.Kind))
	if c.Window == train.WholeSentence {
		c.Window = 1
	}
	return cmp.Or(
		train.OneOf("kind", c.Kind, SkipGram, CBOW),
		train.InRange("dim", c.Dim, 1, train.MaxDim),
		train.InRange("window", c.Window, 1, train.MaxWindow),
		train.InRange("negative", c.Negative, 1, MaxNegative),
		train.InRange("negative-exponent", *c.Exponent, -4, 4),
		train.InRange("sample", c.Sample, 0, 1),
		train.InRange("epochs", c.Epochs, 1, MaxEpochs),
		train.InRange("rate", c.Rate, 1e-6, 1e6),
		train.InRange("threads", c.Threads, 1, MaxThreads),
	)
}
