package word2vec

import (
	"cmp"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/pairs"
)

// Kind is what predicts what.
type Kind string

const (
	// SkipGram predicts the words around each word.
	SkipGram Kind = "skipgram"
	// CBOW predicts each word from the mean of the words around it.
	CBOW Kind = "cbow"
)

// Objective is how a prediction is scored.
type Objective string

const (
	// NegativeSampling tells the true word from a few random ones.
	NegativeSampling Objective = "negative"
	// Hierarchical is a softmax as a path of choices down a Huffman tree.
	Hierarchical Objective = "hierarchical"
	// Softmax scores every word, so its time grows with the vocabulary.
	Softmax Objective = "softmax"
)

// Limits on a [Config].
const (
	maxNegative = 1000
	maxThreads  = 1024
)

// NoSubwords is the MaxN of a model without character n-grams.
const NoSubwords = -1

// Config holds the options. A zero field takes its value from the model in
// From, or else from the Recipe, fitted to the corpus.
type Config struct {
	Recipe Recipe `json:"-"`
	Kind   Kind   `json:"model,omitempty"`
	Dim    int    `json:"dim"`
	// Window is the greatest distance between a word and its context. A context
	// at distance d counts (Window − d + 1)/Window on average. [train.WholeSentence]
	// counts all of a sentence alike.
	Window int `json:"window"`
	// OrderWindow is the window of the order head, a second objective that the
	// [Recommended] recipe adds where it suits. A model records it; leave it 0.
	OrderWindow int       `json:"order_window,omitempty"`
	Objective   Objective `json:"loss"`
	// Negative is the weight of random words against one real context.
	Negative int `json:"negative,omitempty"`
	// Exponent shapes the draw of negatives, which goes by count^Exponent.
	Exponent *float64 `json:"negative_exponent,omitempty"`
	// Sample thins frequent words; see [train.NoSubsampling] and [train.FitSample].
	Sample float64 `json:"sample"`
	Epochs int     `json:"epochs"`
	// Rate is the learning rate at the start. It falls linearly to zero.
	Rate float64 `json:"rate"`

	// Scheme gives the character n-grams.
	subword.Scheme

	// From is a model to go on from. The result has all its words, in its order,
	// and then the new ones. Read the corpus as [train.Continuing] says.
	From *embedding.Model `json:"-"`
	// Freeze keeps the vectors of From's words as they are.
	Freeze bool `json:"freeze,omitempty"`

	// Rounds is how often a cluster's machines merge their changes in the whole
	// run, at most. It needs a corpus on a cluster.
	Rounds int `json:"rounds,omitempty"`

	// Threads is the number of workers. With the corpus, the other options and
	// the kind of processor, it fixes the result to the byte. On a cluster it is
	// the workers of each task, by default 1.
	Threads       int    `json:"threads"`
	Seed          uint64 `json:"seed"`
	train.Control `json:"-"`
}

// or fills the zero fields from d.
func (c Config) or(d Config) Config {
	c.Kind = cmp.Or(c.Kind, d.Kind)
	c.Dim = cmp.Or(c.Dim, d.Dim)
	c.Window = cmp.Or(c.Window, d.Window)
	c.Objective = cmp.Or(c.Objective, d.Objective)
	c.Sample = cmp.Or(c.Sample, d.Sample)
	c.Epochs = cmp.Or(c.Epochs, d.Epochs)
	c.Rate = cmp.Or(c.Rate, d.Rate)
	c.Rounds = cmp.Or(c.Rounds, d.Rounds)
	c.Threads = cmp.Or(c.Threads, d.Threads)
	if c.Objective == NegativeSampling {
		c.Negative = cmp.Or(c.Negative, d.Negative)
		c.Exponent = cmp.Or(c.Exponent, d.Exponent)
	}
	// A default for one end of the n-grams' lengths gives way to the other end.
	if d.MaxN > 0 {
		d.MaxN = max(d.MaxN, c.MinN)
	}
	c.MaxN = cmp.Or(c.MaxN, d.MaxN)
	if c.MaxN > 0 {
		c.MinN = cmp.Or(c.MinN, min(c.MaxN, d.MinN))
		c.Buckets = cmp.Or(c.Buckets, d.Buckets)
		c.Jamo = c.Jamo || d.Jamo
	}
	return c
}

// settle fills the zero fields: from the base, if there is one, and else from the recipe.
func (c Config) settle(text *corpus.Corpus, b *base) (Config, error) {
	if b != nil {
		c = c.or(b.inheritedOptions(c.Recipe))
	}
	c.OrderWindow = c.chooseOrderWindow(text, b)
	c = c.or(c.fitted(text))
	if c.MaxN == NoSubwords { // the corpus or the base may have decided that
		return c, c.validateSubwords()
	}
	return c, nil
}

// Validate reports the first option that is out of range, or would have no effect.
func (c Config) Validate() error {
	if err := c.fitsBase(); err != nil {
		return err
	}
	c = c.or(c.Recipe.Defaults(c.Kind, c.Objective))
	if c.Window == train.WholeSentence {
		c.Window = 1
	}
	return cmp.Or(
		option.OneOf("recipe", c.Recipe, Word2vec, FastText, Recommended),
		option.OneOf("model", c.Kind, SkipGram, CBOW),
		option.InRange("dim", c.Dim, 1, check.MaxDim),
		option.InRange("window", c.Window, 1, pairs.MaxWindow),
		option.InRange("sample", c.Sample, 0, 1),
		option.InRange("epochs", c.Epochs, 1, check.MaxEpochs),
		option.InRange("rate", c.Rate, 1e-6, 1e6),
		option.InRange("threads", c.Threads, 1, maxThreads),
		option.InRange("rounds", c.Rounds, 0, check.MaxEpochs),
		c.validateObjective(), c.validateSubwords(),
	)
}

func (c Config) validateObjective() error {
	if c.Objective == NegativeSampling {
		return cmp.Or(option.InRange("negative", c.Negative, 1, maxNegative), option.InRange("negative_exponent", *c.Exponent, -4, 4))
	}
	if c.Negative != 0 || c.Exponent != nil {
		return option.Errorf("loss", "is %v, but must be negative for `negative` or `negative_exponent` to have an effect", c.Objective)
	}
	return option.OneOf("loss", c.Objective, NegativeSampling, Hierarchical, Softmax)
}

func (c Config) validateSubwords() error {
	if c.MaxN != NoSubwords {
		return cmp.Or(
			option.InRange("max_n", c.MaxN, 1, subword.MaxN), option.InRange("min_n", c.MinN, 1, c.MaxN),
			option.InRange("buckets", c.Buckets, 1, subword.MaxBuckets))
	}
	if c.Scheme != (subword.Scheme{MaxN: NoSubwords}) {
		return option.Errorf("max_n", "is 0, but must be above 0 for `min_n`, `buckets` or `jamo` to have an effect")
	}
	return nil
}
