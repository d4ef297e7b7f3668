package lm

import (
	"cmp"
	"math"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/check"
)

// Kind is a network.
type Kind string

const (
	// NNLM predicts a word from a hidden layer over the words before it (Bengio et al. 2003).
	NNLM Kind = "nnlm"
	// RNNLM predicts it from a state that each word updates (Mikolov et al. 2010).
	RNNLM Kind = "rnnlm"
	// HLBL predicts its path down a learned tree, linearly from the words before it (Mnih and Hinton 2008).
	HLBL Kind = "hlbl"
	// CW ranks a window of text above one with a random middle word (Collobert
	// and Weston 2008). It gives no probabilities.
	CW Kind = "cw"
)

// Limits on a [Config].
const (
	maxSize   = 4096
	maxWindow = 256
)

// Config holds the options. A zero field takes its value from [Defaults].
type Config struct {
	Kind Kind `json:"-"`
	// Dim is the length of a word's vector, and for RNNLM and HLBL also of the hidden layer.
	Dim int `json:"dim"`
	// Hidden is the size of the hidden layer of NNLM and CW.
	Hidden int `json:"hidden,omitempty"`
	// Window is the number of words that NNLM and HLBL look back, that CW sees on
	// either side, and that RNNLM's gradient goes back at most.
	Window int `json:"window"`
	// Dropout is the share of the inputs and hidden units that a step leaves out.
	// By default it falls as the corpus grows.
	Dropout *float64 `json:"dropout"`
	// Epochs is the most passes; by default fewer for a large corpus.
	Epochs int     `json:"epochs"`
	Rate   float64 `json:"rate"`
	Seed   uint64  `json:"seed"`
	// Validation is the text that steers the rate and ends the run, read with the
	// corpus's tokenizer. Without it a little of the corpus is held out.
	Validation *corpus.Corpus `json:"-"`
	// Threads limits the cores used. It does not change the result.
	Threads       int `json:"-"`
	train.Control `json:"-"`
}

// Defaults returns a kind's options for a corpus of up to a million words.
func Defaults(kind Kind) Config {
	c := Config{Kind: kind, Epochs: 12, Rate: 0.003, Dropout: new(0.25)}
	switch kind {
	case NNLM:
		c.Dim, c.Hidden, c.Window = 96, 256, 6
	case RNNLM:
		c.Dim, c.Window = 256, 16
	case HLBL:
		c.Dim, c.Window = 128, 6
	case CW:
		c.Dim, c.Hidden, c.Window, c.Dropout = 64, 128, 2, new(0.0)
	}
	return c
}

// fitted fills the zero fields for a corpus of so many tokens.
func (c Config) fitted(tokens int64) Config {
	d, millions := Defaults(c.Kind), max(1, float64(tokens)/1e6)
	epochs := max(2, int(float64(d.Epochs)/math.Sqrt(millions)+0.5))
	dropoutPercent := math.Round(100 * *d.Dropout / math.Sqrt(millions))
	c.Dim = cmp.Or(c.Dim, d.Dim)
	c.Hidden = cmp.Or(c.Hidden, d.Hidden)
	c.Window = cmp.Or(c.Window, d.Window)
	c.Rate = cmp.Or(c.Rate, d.Rate)
	c.Epochs = cmp.Or(c.Epochs, epochs)
	c.Dropout = cmp.Or(c.Dropout, new(dropoutPercent/100))
	return c
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	if c.Hidden != 0 && Defaults(c.Kind).Hidden == 0 {
		return option.Errorf("hidden", "must be left out, since this kind's hidden layer has the size of `dim`")
	}
	c = c.fitted(0)
	return cmp.Or(
		option.OneOf("kind", c.Kind, NNLM, RNNLM, HLBL, CW),
		option.InRange("dim", c.Dim, 1, maxSize), option.InRange("hidden", c.width(), 1, maxSize),
		option.InRange("window", c.Window, 1, maxWindow), option.InRange("dropout", *c.Dropout, 0, 0.9),
		option.InRange("epochs", c.Epochs, 1, check.MaxEpochs), option.InRange("rate", c.Rate, 1e-9, 1e3),
	)
}

// width returns the size of the hidden layer.
func (c Config) width() int { return cmp.Or(c.Hidden, c.Dim) }

// offsets returns where the input words lie, counted from the word that is predicted.
func (c Config) offsets() (offsets []int) {
	if c.Kind == RNNLM {
		return []int{-1}
	}
	for d := 1; d <= c.Window; d++ {
		offsets = append(offsets, -d)
		if c.Kind == CW {
			offsets = append(offsets, d)
		}
	}
	return offsets
}
