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
	"os"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/parallel"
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
	DefaultMinCount = 5
	// MinMemory is the smallest [Config.Memory], and what each reading core needs.
	MinMemory = 8_000_000
	// MaxToken is the length of the longest token, in bytes.
	MaxToken = 16 << 20

	defaultMemoryPerCore = 128 << 20
)

// Config says how to read a corpus. A zero field takes its default.
type Config struct {
	Tokenizer tokenize.Tokenizer
	// MinCount is how often a word must occur to enter the vocabulary.
	MinCount int
	// Threads limits the cores used. It does not change the result.
	Threads int
	// Memory is the bytes that counting may use before it spills to disk,
	// 128 MiB a core by default. It does not change the result.
	Memory int64
	// Outputs lists the files that the run will write, to pass over in folders.
	Outputs []string
	// Stdin is read for the path "-". The default is [os.Stdin].
	Stdin io.Reader
	// Progress is called, from any goroutine, with the bytes read and their
	// total, which is 0 if it is not known.
	Progress func(read, total int64)
}

// Stats accounts for everything that was read.
type Stats struct {
	Files int `json:"files"`
	// Tokens counts all tokens, and Dropped those left out of the vocabulary.
	Tokens  int64 `json:"tokens"`
	Dropped int64 `json:"dropped"`
	// Distinct counts the different tokens, dropped ones included.
	Distinct int64 `json:"distinct"`
	MinCount int   `json:"min_count"`
}

// Corpus is text that has been counted and encoded. It is safe for concurrent
// use. Close it to free its temporary file.
type Corpus struct {
	// Vocab holds the words that were kept, most frequent first.
	Vocab     *vocab.Vocabulary
	Tokenizer tokenize.Tokenizer
	Stats     Stats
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

// Load reads files, folders and "-" for standard input, each plain or
// compressed with gzip, bzip2, xz or zstd. A line ends a sentence.
func Load(ctx context.Context, paths []string, cfg Config) (*Corpus, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	in, err := findSources(paths, cfg)
	if err != nil {
		return nil, err
	}
	c, err := build(ctx, describe(paths), cfg, func(b *builder) error { return in.encode(ctx, b) })
	if err != nil {
		return nil, in.explain(err)
	}
	c.Stats.Files, c.Notes = in.filesRead(), append(in.notes(), c.Notes...)
	return c, nil
}

func describe(paths []string) string {
	if len(paths) == 1 {
		return displayName(paths[0])
	}
	return fmt.Sprintf("%s and %d more", displayName(paths[0]), len(paths)-1)
}

// Validate reports a setting that cannot be used.
func (cfg Config) Validate() error {
	if cfg.MinCount < 0 || cfg.Threads < 0 {
		return errors.New("the min count and the number of threads cannot be negative")
	}
	if cfg.Memory != 0 && cfg.Memory < MinMemory {
		return fmt.Errorf("counting needs a --memory of at least %s", humanize.Bytes(MinMemory))
	}
	return cfg.Tokenizer.Validate()
}

func (cfg Config) withDefaults() (Config, error) {
	if err := cfg.Validate(); err != nil {
		return cfg, err
	}
	if cfg.Tokenizer.Kind == "" || cfg.Tokenizer.Kind == tokenize.Auto {
		cfg.Tokenizer.Kind = tokenize.Words
	}
	cfg.MinCount = cmp.Or(cfg.MinCount, DefaultMinCount)
	cfg.Threads = parallel.Cores(cfg.Threads)
	cfg.Memory = cmp.Or(cfg.Memory, int64(cfg.Threads)*defaultMemoryPerCore)
	cfg.Threads = int(min(int64(cfg.Threads), cfg.Memory/MinMemory))
	if cfg.Stdin == nil {
		cfg.Stdin = os.Stdin
	}
	if cfg.Progress == nil {
		cfg.Progress = func(int64, int64) {}
	}
	return cfg, nil
}
