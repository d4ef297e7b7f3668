package nextitem

import (
	"cmp"
	"errors"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/check"
)

// Limits on a [Config].
const (
	maxWindow   = 1000
	maxNegative = 1 << 14
)

// Config holds the options. A zero field takes its value from the model in From,
// or else its default, fitted to the corpus.
type Config struct {
	Dim int `json:"dim"`
	// Window is how many of a history's last items make its query.
	Window int `json:"window"`
	// Negative is how many random items a target must be told from.
	Negative int `json:"negative"`
	Epochs   int `json:"epochs"`
	// Rate is AdaGrad's at the start. It falls linearly to zero.
	Rate float64 `json:"rate"`
	// Dropout is the share of a query's numbers that a step leaves out.
	Dropout *float64 `json:"dropout"`

	// From is any dense model to go on from. The result has all its items, in its
	// order, and then the new ones. Freeze keeps their vectors as they are.
	From   *embedding.Model `json:"-"`
	Freeze bool             `json:"freeze,omitempty"`

	Seed uint64 `json:"seed"`
	// Threads does not change the result.
	Threads       int `json:"-"`
	train.Control `json:"-"`
}

// Defaults returns the options for a small log.
func Defaults() Config { return fitted(0, 0) }

// fitted returns the options for so many events and items. A large log repeats its
// patterns, so it gets fewer passes and less work for each event.
func fitted(events, items int) Config {
	d := Config{Dim: 128, Window: 50, Negative: 511, Rate: 2, Dropout: new(0.2)}
	d.Epochs = int(max(1, math.Round(8/math.Pow(max(1, float64(events)/500e3), 0.6))))
	if events < 30*items { // after one pass most vectors would still be noise
		d.Epochs = max(2, d.Epochs)
	}
	switch { // the negatives and the target fill whole cache lines
	case events > 5e6:
		d.Dim, d.Window, d.Negative = 64, 20, 63
	case events > 2e6:
		d.Negative = 127
	case events > 500e3:
		d.Negative = 255
	}
	return d
}

// workingBytes bounds the memory of a step's batches, with their products and plans.
func (c Config) workingBytes() uint64 {
	dim, columns, events := simd.Stride(c.Dim), simd.Stride(c.Negative+1), runsPerBatch*(runLength+c.Window)
	gradients := dim * (columns + events)
	products := 2*dim*(columns+mostExamples) + columns*mostExamples
	plans := stepsAhead * (4*columns + 12*events)
	return 4 * uint64(mostPerStep*(gradients+products+plans))
}

// or fills the zero fields from d.
func (c Config) or(d Config) Config {
	c.Dim = cmp.Or(c.Dim, d.Dim)
	c.Window = cmp.Or(c.Window, d.Window)
	c.Negative = cmp.Or(c.Negative, d.Negative)
	c.Epochs = cmp.Or(c.Epochs, d.Epochs)
	c.Rate = cmp.Or(c.Rate, d.Rate)
	c.Dropout = cmp.Or(c.Dropout, d.Dropout)
	return c
}

// Validate reports the first option that is out of range, or at odds with From.
func (c Config) Validate() error {
	switch {
	case c.From == nil && c.Freeze:
		return option.Errorf("from", "is not set, but must be the model whose items `freeze` is to keep")
	case c.From != nil && c.From.Sparse():
		return errors.New("training cannot go on from a sparse model; train svd on it first")
	case c.From != nil && c.Dim != 0 && c.Dim != c.From.Dim():
		return option.Errorf("dim", "is %d, but must be %d, as in the model of `from`", c.Dim, c.From.Dim())
	case c.Window == train.WholeSentence:
		return option.Errorf("window", "is all, but must be from 1 to %d", maxWindow)
	case c.From != nil:
		c.Dim = c.From.Dim()
	}
	c = c.or(Defaults())
	return cmp.Or(
		option.InRange("dim", c.Dim, 1, check.MaxDim),
		option.InRange("window", c.Window, 1, maxWindow),
		option.InRange("negative", c.Negative, 1, maxNegative),
		option.InRange("epochs", c.Epochs, 1, check.MaxEpochs),
		option.InRange("rate", c.Rate, 1e-6, 1e3),
		option.InRange("dropout", *c.Dropout, 0, 0.9),
	)
}
