package word2vec

import (
	"cmp"
	"math"
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train"
)

// Recipe is a set of defaults.
type Recipe string

const (
	// Word2vec has gensim's settings, and is the zero value.
	Word2vec Recipe = ""
	// FastText has fastText's, with character n-grams.
	FastText Recipe = "fasttext"
	// Recommended gives the best vectors that we know how to make.
	Recommended Recipe = "recommended"
)

// Defaults returns the recipe's options before they are fitted to a corpus.
func (r Recipe) Defaults(kind Kind, objective Objective) Config {
	d := Config{
		Recipe: r, Kind: cmp.Or(kind, SkipGram), Objective: cmp.Or(objective, NegativeSampling),
		Dim: 100, Window: 5, Negative: 5, Exponent: new(0.75), Sample: 1e-3, Epochs: 5, Rate: 0.05,
		MinN: 3, MaxN: 6, Buckets: 2_000_000, Threads: parallel.Cores(0),
	}
	switch r {
	case FastText:
		d.Sample, d.Exponent = 1e-4, new(0.5)
	case Recommended:
		d.Sample, d.Exponent = 1e-4, new(0.5)
		d.Negative = 10
		d.Dim = 192
		d.Epochs = 10
	default:
		d.MaxN = NoSubwords
	}
	if kind == CBOW {
		d.Rate = 0.075
	}
	if d.Objective != NegativeSampling {
		d.Rate /= 2
	}
	return d
}

// fitted returns the recipe's options for a corpus.
func (c Config) fitted(text *corpus.Corpus) Config {
	d, tokens := c.Recipe.Defaults(c.Kind, c.Objective), float64(text.Vocab.Total())
	if c.Recipe == Recommended {
		// Measured best at 50,000, 1 million and 17 million words. Dimensions fill whole cache lines.
		size := tokens / 17e6
		epochs := 10 / max(math.Pow(size, 0.13), math.Pow(size, 0.3)) // they fall faster above that size
		d.Epochs = int(max(3, min(30, math.Round(epochs))))
		d.Dim = 16 * int(min(16, math.Round(12*math.Pow(size, 0.1))))
	}
	if text.Items { // a log has few events for each item, and long vectors overfit them
		d = Word2vec.Defaults(c.Kind, c.Objective)
		d.Window = 10
		d.Epochs = int(max(5, min(15, 100e6/tokens)))
		switch {
		case tokens < 1e6:
			d.Dim = 32
		case tokens < 10e6:
			d.Dim = 64
		}
	}
	d.Sample = train.FitSample(d.Sample, text.Vocab.Total())
	if text.Cluster != nil {
		d.Threads, d.Rounds = 1, defaultRounds(text.Partitions())
	}
	switch {
	case c.Recipe == FastText:
		d.MaxN = FastText.Defaults("", "").MaxN
	case d.MaxN > 0 && mostly(text.Vocab, hasDigit): // ids, whose spelling means nothing
		d.MaxN = NoSubwords
	}
	if d.MaxN > 0 && mostly(text.Vocab, korean.HasSyllable) { // a syllable says as much as three letters
		d.MinN, d.MaxN = 1, 4
	}
	return d
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// mostly reports whether more than half of all tokens pass a test.
func mostly(words *vocab.Vocabulary, test func(string) bool) bool {
	var passed uint64
	for id, count := range words.Counts {
		if test(raw.String(words.Bytes(id))) {
			passed += count
		}
	}
	return 2*passed > words.Total()
}
