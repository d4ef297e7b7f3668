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
	"github.com/wordloom/wordloom/train/internal/loop"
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
		d.Sample, d.Exponent = 4e-5, new(0.5)
		d.Window, d.Rate = 7, 0.06
		d.Dim = 160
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

// usualTokens is the size of corpus that [Recipe.Defaults] suits as it is.
const usualTokens = 17e6

func wholeEpochs(epochs float64) int { return int(max(3, min(30, math.Round(epochs)))) }

// wholeLines rounds a dimension to whole cache lines, of which 16 are enough.
func wholeLines(dim float64) int { return 16 * int(min(16, math.Round(dim/16))) }

// fitted returns the recipe's options for a corpus.
func (c Config) fitted(text *corpus.Corpus) Config {
	d, tokens := c.Recipe.Defaults(c.Kind, c.Objective), float64(text.Vocab.Total())
	// Measured at 50,000, 1 million and 17 million words.
	switch size := tokens / usualTokens; {
	case c.Recipe != Recommended:
	case c.OrderWindow > 0:
		d.Epochs = wholeEpochs(float64(d.Epochs) / min(math.Pow(size, 0.3), math.Pow(size, 0.15)))
		d.Dim = wholeLines(float64(d.Dim) * max(math.Pow(size, 0.05), math.Pow(size, 0.14)))
	default: // skip-gram alone needs more epochs, dimensions and negatives
		d = FastText.Defaults(c.Kind, c.Objective)
		d.Negative = 10
		d.Epochs = wholeEpochs(10 / max(math.Pow(size, 0.13), math.Pow(size, 0.3)))
		d.Dim = wholeLines(192 * math.Pow(size, 0.1))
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
	if c.OrderWindow > 0 { // the sample to fit is that of the order head
		d.Sample = train.FitSample(d.Sample*orderSampleFactor, text.Vocab.Total()) / orderSampleFactor
	} else {
		d.Sample = train.FitSample(d.Sample, text.Vocab.Total())
	}
	if text.Cluster != nil {
		d.Threads, d.Rounds = 1, c.defaultRounds(text.Partitions())
		if c.OrderWindow > 0 { // it has no epoch to spare for what the merges lose
			d.Epochs = wholeEpochs(1.5 * float64(d.Epochs))
		}
	}
	switch {
	case c.Recipe == FastText:
		d.MaxN = FastText.Defaults("", "").MaxN
	case d.MaxN > 0 && mostly(text.Vocab, hasDigit): // ids, whose spelling means nothing
		d.MaxN = NoSubwords
	}
	if d.MaxN > 0 && isKorean(text.Vocab) { // a syllable says as much as three letters
		d.MinN, d.MaxN = 1, 4
	}
	return d
}

// chooseOrderWindow returns the window of the order head, or 0 where that does not
// suit: without word order, words or negatives, and in a run that began without one.
func (c Config) chooseOrderWindow(text *corpus.Corpus, b *base) int {
	const (
		window = 3
		maxDim = 1024 // the time to join the views grows with its cube
	)
	switch {
	case cmp.Or(c.Kind, SkipGram) != SkipGram, cmp.Or(c.Objective, NegativeSampling) != NegativeSampling:
		return 0
	case b != nil:
		return b.orderWindow()
	case c.Recipe != Recommended, c.Window == train.WholeSentence, c.Dim > maxDim:
		return 0
	case text.Items, text.Vocab.Len() < minCentredWords, mostly(text.Vocab, hasDigit):
		return 0
	}
	if options := loop.Options(c.Checkpoint); options != nil && options["order_window"] == nil {
		return 0
	}
	return min(window, cmp.Or(c.Window, window))
}

func isKorean(words *vocab.Vocabulary) bool { return mostly(words, korean.HasSyllable) }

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
