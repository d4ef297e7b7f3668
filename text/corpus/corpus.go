// Package corpus reads text once, counts its words exactly, and keeps it as a
// stream of word ids in a temporary file, where every trainer, epoch and worker
// reads it. Memory grows with the vocabulary and not with the text.
package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// Besides word ids, the stream holds marks. Each sentence is followed by exactly
// one break: the widest that applies, which is the lowest in value.
const (
	// Rare stands for a token that is not in the vocabulary.
	Rare uint32 = math.MaxUint32 - iota
	SentenceEnd
	LineEnd
	// BlankLine ends a line that one or more blank lines follow.
	BlankLine
	FileEnd
)

// IsBreak reports whether id ends a sentence.
func IsBreak(id uint32) bool { return id-FileEnd <= SentenceEnd-FileEnd }

// Defaults and limits.
const (
	DefaultMinCount        = 5
	DefaultPhraseThreshold = 0.5
	// MinMemory is the smallest [Config.Memory], and what each reading core needs.
	MinMemory = 8_000_000
	// MaxToken is the length of the longest token, in bytes.
	MaxToken = 16 << 20

	defaultMemoryPerCore = 128 << 20
	maxPhrasePasses      = 4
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
	// KeepRare keeps every token in the vocabulary. MinCount then only bounds phrases.
	KeepRare bool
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
	// 128 MiB a core by default. It does not change the result.
	Memory int64
	// Progress is called, from any goroutine, with the bytes read and their
	// total, which is 0 if it is not known.
	Progress func(read, total int64)
}

// Stats accounts for everything that was read.
type Stats struct {
	Files int `json:"files"`
	// Tokens counts all tokens. Of them, Stopped were stop words, and Dropped
	// were too rare for the vocabulary.
	Tokens  int64 `json:"tokens"`
	Stopped int64 `json:"stopped,omitempty"`
	Dropped int64 `json:"dropped"`
	// NotNouns counts the words that gave no token because only nouns were kept.
	NotNouns int64 `json:"not_nouns,omitempty"`
	// Distinct counts the different tokens, dropped ones included.
	Distinct int64 `json:"distinct"`
	MinCount int   `json:"min_count"`
	// Replaced counts invalid bytes.
	Replaced int64 `json:"replaced,omitempty"`
}

// Corpus is text that has been counted and encoded. It is safe for concurrent
// use. Close it to free its temporary file.
type Corpus struct {
	// Vocab holds the words that were kept, most frequent first.
	Vocab     *vocab.Vocabulary
	Tokenizer tokenize.Tokenizer
	Stats     Stats
	Items     bool
	// Memory is the budget that the corpus was read in, for trainers that count too.
	Memory int64
	// Notes tell the user what was skipped or assumed.
	Notes []string

	stream *stream
}

// Len returns the length of the stream: its tokens and marks.
func (c *Corpus) Len() int64 { return c.stream.length }

// ReadAt fills ids from the stream, starting at position from. The range must
// lie within the stream.
func (c *Corpus) ReadAt(ids []uint32, from int64) error { return c.stream.readAt(ids, from) }

// Close frees the stream. The vocabulary stays usable.
func (c *Corpus) Close() error { return c.stream.file.Close() }

// Sentences yields the stream a sentence at a time, each with the break that
// ends it. A very long sentence comes in pieces, and only the last has the
// break. The ids are valid until the next are yielded.
func (c *Corpus) Sentences(ctx context.Context, yield func(ids []uint32) error) error {
	ids := make([]uint32, 1<<16)
	for from := int64(0); from < c.Len(); {
		piece := ids[:min(int64(len(ids)), c.Len()-from)]
		if err := cmp.Or(ctx.Err(), c.ReadAt(piece, from)); err != nil {
			return err
		}
		for first := true; len(piece) > 0; first = false {
			n := slices.IndexFunc(piece, IsBreak) + 1
			if n == 0 && !first {
				break
			}
			n = cmp.Or(n, len(piece))
			if err := yield(piece[:n]); err != nil {
				return err
			}
			piece, from = piece[n:], from+int64(n)
		}
	}
	return nil
}

// LongestSentence returns the length of the longest sentence, in tokens.
func (c *Corpus) LongestSentence(ctx context.Context) (longest int, err error) {
	length := 0
	err = c.Sentences(ctx, func(ids []uint32) error {
		if length += len(ids); IsBreak(ids[len(ids)-1]) {
			longest, length = max(longest, length-1), 0
		}
		return nil
	})
	return longest, err
}

// Load reads files, folders and "-" for standard input; see package source.
func Load(ctx context.Context, paths []string, cfg Config) (*Corpus, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	listing, err := source.List(paths, cfg.Options)
	if err != nil {
		return nil, err
	}
	in := &input{Listing: listing, cfg: cfg}
	c, err := build(ctx, describe(paths), cfg, func(b *builder) error { return in.encode(ctx, b) })
	if notes := in.Notes(); errors.Is(err, ErrEmpty) && len(notes) > 0 {
		return nil, fmt.Errorf("%w (%s)", err, strings.Join(notes, "; "))
	}
	if err != nil {
		return nil, err
	}
	c.Stats.Files, c.Stats.Replaced, c.Notes = int(in.opened.Load()), in.replaced.Load(), in.Notes()
	return c, nil
}

// Read is [Load] for one stream.
func Read(ctx context.Context, r io.Reader, cfg Config) (*Corpus, error) {
	cfg.Stdin = r
	return Load(ctx, []string{source.Stdin}, cfg)
}

func describe(paths []string) string {
	if len(paths) == 1 {
		return source.Entry{Path: paths[0]}.Name()
	}
	return fmt.Sprintf("%s and %d more", source.Entry{Path: paths[0]}.Name(), len(paths)-1)
}

// Validate reports a setting that cannot be used.
func (cfg Config) Validate() error {
	switch {
	case min(cfg.MinCount, cfg.MaxWords, cfg.Phrases, cfg.Threads) < 0:
		return errors.New("--min-count, --max-words, --phrases and --threads cannot be negative")
	case cfg.Phrases > maxPhrasePasses:
		return fmt.Errorf("--phrases is %d, but must be at most %d", cfg.Phrases, maxPhrasePasses)
	case !(cfg.PhraseThreshold >= 0 && cfg.PhraseThreshold <= 1):
		return fmt.Errorf("--phrase-threshold is %v, but must be from 0 to 1", cfg.PhraseThreshold)
	case cfg.Layout != "" && !slices.Contains(layouts, cfg.Layout):
		return fmt.Errorf("there is no layout %q; choose from %s", cfg.Layout, layouts)
	case cfg.Layout == Prose && cfg.Tokenizer.Kind == tokenize.Space:
		return errors.New("the space tokenizer knows no punctuation, so it cannot split prose; choose another --layout or --tokenizer")
	case cfg.Encoding == source.Bytes && (cfg.Tokenizer.Kind != tokenize.Space || cfg.ReplaceInvalid):
		return errors.New("--encoding bytes goes with --tokenizer space, and without --replace-invalid")
	}
	if cfg.Memory != 0 && cfg.Memory < MinMemory {
		return fmt.Errorf("counting needs a --memory of at least %s", humanize.Bytes(MinMemory))
	}
	return cmp.Or(cfg.Options.Validate(), cfg.Tokenizer.Validate())
}

func (cfg Config) withDefaults() (Config, error) {
	if err := cfg.Validate(); err != nil {
		return cfg, err
	}
	cfg.Layout, cfg.PhraseThreshold = cmp.Or(cfg.Layout, AutoLayout), cmp.Or(cfg.PhraseThreshold, DefaultPhraseThreshold)
	cfg.MinCount = cmp.Or(cfg.MinCount, DefaultMinCount)
	cfg.Threads = parallel.Cores(cfg.Threads)
	cfg.Memory = cmp.Or(cfg.Memory, int64(cfg.Threads)*defaultMemoryPerCore)
	cfg.Threads = int(min(int64(cfg.Threads), cfg.Memory/MinMemory))
	if cfg.Progress == nil {
		cfg.Progress = func(int64, int64) {}
	}
	return cfg, nil
}
