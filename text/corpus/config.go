package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// The defaults of [Config.MinCount] and [Config.PhraseThreshold].
const (
	DefaultMinCount        = 5
	DefaultPhraseThreshold = 0.5
)

const (
	// minMemory is the smallest Config.Memory, and what each reading core needs.
	minMemory = 8_000_000
	// maxToken is the length of the longest token, in bytes.
	maxToken = 16 << 20

	maxPhrasePasses = 4
)

// Layout says what ends a sentence.
type Layout string

const (
	// AutoLayout is Prose, or DoubleSpace for a file that is laid out so. With
	// the Space tokenizer, which knows no punctuation, it is Lines.
	AutoLayout Layout = "auto"
	// Lines has a sentence on each line.
	Lines Layout = "lines"
	// Prose ends a sentence at a line end, and at punctuation.
	Prose Layout = "prose"
	// Wrapped is Prose with paragraphs broken into lines, and blank lines between them.
	Wrapped Layout = "wrapped"
	// DoubleSpace has a document on each line, and two spaces between its sentences.
	DoubleSpace Layout = "doublespace"
)

var layouts = []Layout{AutoLayout, Lines, Prose, Wrapped, DoubleSpace}

// Config says how to read a corpus. A zero field takes its default.
type Config struct {
	source.Options
	Layout Layout
	// Tokenizer learns from the corpus, unless it already has.
	Tokenizer tokenize.Tokenizer
	// Items says that the tokens are ids of items, not words. Trainers then choose other defaults.
	Items bool
	// MinCount is how often a word must occur to enter the vocabulary.
	MinCount int
	// FitMinCount takes a MinCount that suits the size of the corpus instead, from 2 to 20.
	FitMinCount bool
	// Known, if set, holds words that are kept however rare they are.
	Known *vocab.Vocabulary
	// Pending, if set, has earlier counts that go towards MinCount.
	Pending *Pending
	// KeepRare keeps every token in the vocabulary. MinCount then only bounds phrases.
	KeepRare bool
	// KeepDocuments keeps each document's identity, for [Corpus.EachDocument].
	KeepDocuments bool
	// MaxWords, if set, keeps only so many of the most frequent words.
	MaxWords int
	// Phrases is how many times to join pairs of tokens that belong together.
	// Once gives new_york, and twice new_york_times.
	Phrases int
	// PhraseThreshold is the least normalised PMI of such a pair, from 0 to 1.
	PhraseThreshold float64
	// Threads limits the cores used. It does not change the result.
	Threads int
	// Memory is the bytes that counting may use before it spills to disk,
	// by default 128 MiB a core, up to a quarter of all. It must be at least 8 MB,
	// and does not change the result.
	Memory int64
	// Cluster, if set, has other machines read the files if they can, and later count
	// and train on the corpus; see package spark. The corpus is the same as without.
	Cluster *Cluster
	// Progress is called, from any goroutine, with the bytes read and their
	// total, which is 0 if it is not known.
	Progress func(read, total int64)
	// OnLearn, if set, is shown the unsplit words that the tokenizer learns from.
	OnLearn func(words *vocab.Vocabulary)
}

// Validate reports a setting that cannot be used.
func (cfg Config) Validate() error {
	if cfg.Format == source.Baskets {
		if err := cfg.validateBaskets(); err != nil {
			return err
		}
	}
	switch {
	case min(cfg.MinCount, cfg.MaxWords, cfg.Phrases, cfg.Threads) < 0:
		return errors.New("`min_count`, `max_words`, `phrases` and `threads` cannot be negative")
	case cfg.Phrases > maxPhrasePasses:
		return fmt.Errorf("`phrases` is %d, but must be at most %d", cfg.Phrases, maxPhrasePasses)
	case !(cfg.PhraseThreshold >= 0 && cfg.PhraseThreshold <= 1):
		return fmt.Errorf("`phrase_threshold` is %v, but must be from 0 to 1", cfg.PhraseThreshold)
	case cfg.Layout != "" && !slices.Contains(layouts, cfg.Layout):
		return fmt.Errorf("there is no layout %q; choose from %s", cfg.Layout, layouts)
	case cfg.Layout == Prose && cfg.Tokenizer.Kind == tokenize.Space:
		return errors.New("the space tokenizer knows no punctuation, so it cannot split prose; choose another `layout` or `tokenizer`")
	case cfg.Cluster != nil && cfg.KeepDocuments:
		return errors.New("a cluster cannot keep the documents' ids; read them without `spark`")
	case cfg.Encoding == source.Bytes && (cfg.Tokenizer.Kind != tokenize.Space || cfg.ReplaceInvalid):
		return errors.New("`encoding=bytes` goes with `tokenizer=space`, and without `replace_invalid`")
	case cfg.Memory != 0 && cfg.Memory < minMemory:
		return fmt.Errorf("counting needs a `memory` of at least %s", humanize.Bytes(minMemory))
	}
	return cmp.Or(cfg.Options.Validate(), cfg.Tokenizer.Validate())
}

func (cfg Config) withDefaults() (Config, error) {
	if err := cfg.Validate(); err != nil {
		return cfg, err
	}
	cfg.Layout = cmp.Or(cfg.Layout, AutoLayout)
	cfg.PhraseThreshold = cmp.Or(cfg.PhraseThreshold, DefaultPhraseThreshold)
	cfg.MinCount = cmp.Or(cfg.MinCount, DefaultMinCount)
	cfg.Threads = parallel.Cores(cfg.Threads)
	if cfg.Memory == 0 {
		cfg.Memory = max(minMemory, machine.Budget(cfg.Threads))
	}
	cfg.Threads = int(min(int64(cfg.Threads), cfg.Memory/minMemory))
	if cfg.Progress == nil {
		cfg.Progress = func(int64, int64) {}
	}
	return cfg, nil
}
