// Package corpus reads text once, counts its words exactly, and keeps it as a
// stream of word ids in a temporary file, where every trainer, epoch and worker
// reads it. Memory grows with the vocabulary and not with the text.
package corpus

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// Besides word ids, the stream holds marks. Each sentence is followed by exactly
// one break: the widest that applies, which is the lowest in value.
const (
	// Rare stands for a token that is not in the vocabulary.
	Rare uint32 = math.MaxUint32 - iota
	sentenceEnd
	lineEnd
	blankLine // ends a line that one or more blank lines follow
	// FileEnd is the widest break. Every id below it is a word's.
	FileEnd
	// documentEnd follows each document while a corpus is built with
	// [Config.KeepDocuments]. Unlike breaks, two of them never merge.
	documentEnd
)

// isWord reports whether id stands for a word, and is no mark.
func isWord(id uint32) bool { return id < documentEnd }

// IsBreak reports whether id ends a sentence.
func IsBreak(id uint32) bool { return FileEnd <= id && id <= sentenceEnd }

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
	// Pending is [Config.Pending] after this corpus.
	Pending *Pending
	// Memory is the budget that the corpus was read in, for trainers that count too.
	Memory int64
	// Notes tell the user what was skipped or assumed.
	Notes []string

	// Cluster is that of the Config.
	Cluster *Cluster

	stream    *stream
	file      *fileio.Scratch // nil if the ids are remote
	documents *documentFile   // nil without Config.KeepDocuments
	remote    *remoteIDs      // nil unless a cluster has read the text
}

// Len returns the length of the stream: its tokens and marks.
func (c *Corpus) Len() int64 { return c.stream.length }

// ReadAt fills ids from the stream, starting at position from. The range must
// lie within the stream.
func (c *Corpus) ReadAt(ids []uint32, from int64) error { return c.stream.readAt(ids, from) }

// Close frees the stream. The vocabulary stays usable.
func (c *Corpus) Close() error {
	if c.file == nil {
		return nil
	}
	return errors.Join(c.file.Close(), c.documents.close())
}

// Sentences yields the stream a sentence at a time, each with the break that
// ends it. A very long sentence comes in pieces, and only the last has the
// break. The ids are valid until the next are yielded.
func (c *Corpus) Sentences(ctx context.Context, yield func(ids []uint32) error) error {
	buffer := make([]uint32, pieceSize)
	for from := int64(0); from < c.Len(); {
		if err := ctx.Err(); err != nil {
			return err
		}
		piece := buffer[:min(pieceSize, c.Len()-from)]
		if err := c.ReadAt(piece, from); err != nil {
			return err
		}
		for rest := piece; len(rest) > 0; {
			length := slices.IndexFunc(rest, IsBreak) + 1
			if length == 0 && len(rest) < len(piece) {
				break // the next piece starts with this sentence
			}
			if length == 0 {
				length = len(rest)
			}
			if err := yield(rest[:length]); err != nil {
				return err
			}
			rest = rest[length:]
			from += int64(length)
		}
	}
	return nil
}

// Hash identifies the vocabulary and the stream, so that a checkpoint can tell its corpus.
func (c *Corpus) Hash() (sum uint64, err error) {
	sum = c.Vocab.Hash()
	if c.remote != nil {
		for _, hash := range c.remote.hashes {
			sum = xxh3.HashSeed(raw.Bytes([]uint64{hash}), sum)
		}
		return sum, nil
	}
	err = c.stream.eachPiece(func(_ int64, ids []uint32) error {
		sum = xxh3.HashSeed(raw.Bytes(ids), sum)
		return nil
	})
	return sum, err
}
