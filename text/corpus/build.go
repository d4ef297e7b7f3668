package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// ErrEmpty is returned for a corpus without a single token.
var ErrEmpty = errors.New("there are no words to read")

// builder makes a corpus in three steps: encoders write provisional ids and
// spill their counts, the counts are merged into the vocabulary, and the ids
// are replaced by the vocabulary's.
type builder struct {
	cfg                 Config
	streamFile, runFile *fileio.Scratch

	mu      sync.Mutex
	batches []batch
}

// build makes a corpus from what encode feeds to the builder's encoders.
func build(ctx context.Context, name string, cfg Config, encode func(*builder) error) (c *Corpus, err error) {
	b := &builder{cfg: cfg}
	if b.runFile, err = fileio.NewScratch(); err != nil {
		return nil, err
	}
	defer b.runFile.Close()
	if b.streamFile, err = fileio.NewScratch(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = b.streamFile.Close()
		}
	}()
	if err := encode(b); err != nil {
		return nil, err
	}
	c = &Corpus{Tokenizer: cfg.Tokenizer}
	if c.Vocab, c.Stats, err = b.count(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if c.stream, err = b.renumber(ctx, c.Vocab); err != nil {
		return nil, err
	}
	return c, nil
}

func (b *builder) count(ctx context.Context) (*vocab.Vocabulary, Stats, error) {
	runs := make([]run, len(b.batches))
	for i, batch := range b.batches {
		runs[i] = batch.table
	}
	var (
		kept    vocab.Vocabulary
		stats   = Stats{MinCount: b.cfg.MinCount}
		highest uint64
	)
	err := mergeRuns(ctx, runs, b.cfg.Memory, func(word []byte, count uint64) {
		stats.Distinct++
		stats.Tokens += int64(count)
		highest = max(highest, count)
		if count >= uint64(b.cfg.MinCount) && kept.Len() < vocab.MaxWords {
			kept.Add(raw.String(word), count)
		}
	})
	switch {
	case err != nil:
		return nil, stats, err
	case stats.Tokens == 0:
		return nil, stats, ErrEmpty
	case kept.Len() == 0:
		return nil, stats, fmt.Errorf("no word occurs %d times (the highest count is %d); lower --min-count or add text",
			b.cfg.MinCount, highest)
	case kept.Len() == vocab.MaxWords:
		return nil, stats, fmt.Errorf("the vocabulary reaches the limit of %d words; raise --min-count", vocab.MaxWords)
	}
	stats.Dropped = stats.Tokens - int64(kept.Total())
	return kept.ByCount(), stats, nil
}

// renumber rewrites every extent with the ids of words.
func (b *builder) renumber(ctx context.Context, words *vocab.Vocabulary) (*stream, error) {
	err := parallel.Try(b.cfg.Threads, len(b.batches), func(_, i int) error {
		batch := b.batches[i]
		final := make([]uint32, batch.table.words)
		c := batch.table.open(1 << 16)
		for c.next() {
			id, _ := words.ID(raw.String(c.word))
			final[c.id] = uint32(id) // -1 is Rare
		}
		if c.err != nil {
			return c.err
		}
		var ids []uint32
		for _, e := range batch.extents {
			ids = slices.Grow(ids[:0], e.length)[:e.length]
			if _, err := b.streamFile.ReadAt(raw.Bytes(ids), e.offset); err != nil {
				return err
			}
			for k, id := range ids {
				if id < FileEnd {
					ids[k] = final[id]
				}
			}
			if _, err := b.streamFile.WriteAt(raw.Bytes(ids), e.offset); err != nil {
				return err
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return nil
	})
	var extents []extent
	for _, batch := range b.batches {
		extents = append(extents, batch.extents...)
	}
	return newStream(b.streamFile, extents), err
}
