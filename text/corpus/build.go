package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// ErrEmpty is returned for a corpus without a single token.
var ErrEmpty = errors.New("there are no words to read")

// builder makes a corpus. Encoders write provisional ids and spill their counts.
// Then the tokenizer's later stages rewrite both. Last, the counts are merged
// into the vocabulary, and the ids are replaced by the vocabulary's.
type builder struct {
	cfg                 Config
	streamFile, runFile *fileio.Scratch
	documents           *documentFile // nil without Config.KeepDocuments

	mu      sync.Mutex
	batches []batch
	stats   Stats
}

func newBuilder(cfg Config) (b *builder, err error) {
	b = &builder{cfg: cfg}
	if b.runFile, err = fileio.NewScratch(); err != nil {
		return nil, err
	}
	if b.streamFile, err = fileio.NewScratch(); err != nil {
		_ = b.runFile.Close()
	}
	return b, err
}

// build makes a corpus from what encode feeds to the builder's encoders.
func build(ctx context.Context, name string, cfg Config, encode func(*builder) error) (c *Corpus, err error) {
	b, err := newBuilder(cfg)
	if err != nil {
		return nil, err
	}
	defer func() {
		_ = b.runFile.Close()
		if err != nil {
			_ = b.streamFile.Close()
			_ = b.documents.close()
		}
	}()
	if cfg.KeepDocuments {
		if b.documents, err = newDocumentFile(); err != nil {
			return nil, err
		}
	}
	if err := encode(b); err != nil {
		return nil, err
	}
	c, err = b.finish(ctx)
	return c, named(ctx, name, err)
}

func named(ctx context.Context, name string, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (b *builder) finish(ctx context.Context) (*Corpus, error) {
	if err := b.learn(ctx); err != nil {
		return nil, err
	}
	if err := b.splitWords(ctx); err != nil {
		return nil, err
	}
	if err := b.joinPhrases(ctx); err != nil {
		return nil, err
	}
	c, err := b.number(ctx, b.cfg.MaxWords, b.cfg.Tokenizer.IsStopWord)
	if err != nil {
		return nil, err
	}
	c.Tokenizer, c.Items, c.Memory = b.cfg.Tokenizer, b.cfg.Items, b.cfg.Memory
	if b.documents != nil {
		c.documents = b.documents
		if c.stream, err = b.documents.takeEnds(ctx, c.stream, b.streamFile); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (b *builder) mergeCounts(ctx context.Context, visit func(word []byte, count uint64) error) error {
	runs := make([]run, len(b.batches))
	for i, batch := range b.batches {
		runs[i] = batch.table
	}
	return mergeRuns(ctx, runs, b.cfg.Memory, visit)
}

// number turns the batches into a corpus of at most maxWords, if that is set,
// without the tokens that isStopped takes.
func (b *builder) number(ctx context.Context, maxWords int, isStopped func(string) bool) (*Corpus, error) {
	c := &Corpus{Stats: b.stats, file: b.streamFile}
	var err error
	if c.Vocab, err = b.count(ctx, &c.Stats, maxWords, isStopped); err != nil {
		return nil, err
	}
	c.stream, err = b.renumber(ctx, c.Vocab, isStopped, FileEnd)
	return c, err
}

// renumber gives the batches the ids of words, and joins them into a stream that follows the id last.
func (b *builder) renumber(ctx context.Context, words *vocab.Vocabulary, isStopped func(string) bool, last uint32) (*stream, error) {
	err := parallel.Try(b.cfg.Threads, len(b.batches), func(_, i int) error {
		return b.rewrite(ctx, &b.batches[i], func(ids []uint32, word string, _ uint64) []uint32 {
			id, known := words.ID(word)
			if !known && isStopped(word) {
				return ids
			}
			return append(ids, uint32(id)) // -1 is Rare
		})
	})
	var extents []extent
	for _, batch := range b.batches {
		extents = append(extents, batch.extents...)
	}
	return newStream(extents, last), err
}

// count adds to stats, which may already hold tokens that an earlier numbering dropped.
func (b *builder) count(ctx context.Context, stats *Stats, maxWords int, isStopped func(string) bool) (*vocab.Vocabulary, error) {
	var (
		kept            = &vocab.Vocabulary{}
		highest, tokens uint64
		growth          = machine.Use{What: "the vocabulary", Remedy: "raise --min-count or give --max-words"}
	)
	maxWords = cmp.Or(maxWords, vocab.MaxWords)
	if stats.MinCount = b.cfg.MinCount; b.cfg.FitMinCount {
		var total uint64
		if err := b.mergeCounts(ctx, func(_ []byte, count uint64) error { total += count; return nil }); err != nil {
			return nil, err
		}
		stats.MinCount = minCountFor(total)
	}
	err := b.mergeCounts(ctx, func(word []byte, count uint64) error {
		if count == 0 { // a word that was wholly joined into phrases
			return nil
		}
		stats.Distinct++
		stats.Tokens += int64(count)
		if isStopped(raw.String(word)) {
			stats.Stopped += int64(count)
			return nil
		}
		if tokens, highest = tokens+count, max(highest, count); count >= uint64(stats.MinCount) || b.keepsRare(raw.String(word)) {
			kept.Add(raw.String(word), count)
		}
		if kept.Len()/2 > maxWords+1000 {
			kept = kept.ByCount(maxWords)
		}
		return growth.Grown(uint64(kept.Size() + 24*kept.Len())) // with the keys to sort it by
	})
	switch {
	case err != nil:
		return nil, err
	case tokens == 0 && b.cfg.KeepDocuments:
		return kept, nil
	case tokens == 0 && stats.Stopped+stats.NotNouns > 0:
		return nil, errors.New("no word is left after --stop-words or --nouns")
	case tokens == 0:
		return nil, ErrEmpty
	case kept.Len() == 0:
		return nil, fmt.Errorf("no word occurs %d times (the highest count is %d); lower --min-count or add text", stats.MinCount, highest)
	case kept.Len() > vocab.MaxWords:
		return nil, fmt.Errorf("the vocabulary is past the limit of %d words; raise --min-count", vocab.MaxWords)
	}
	kept = kept.ByCount(maxWords)
	stats.Dropped += int64(tokens - kept.Total())
	return kept, nil
}

func (b *builder) keepsRare(word string) bool {
	if b.cfg.Known == nil {
		return b.cfg.KeepRare
	}
	_, known := b.cfg.Known.ID(word)
	return known || b.cfg.KeepRare
}

// rewrite replaces each id in a batch's extents by those that expand appends for its word.
func (b *builder) rewrite(ctx context.Context, batch *batch, expand func(ids []uint32, word string, count uint64) []uint32) error {
	// Most words become one id. For the others, becomes points into several,
	// at a count and then so many ids.
	const isSeveral = 1 << 31
	becomes := raw.Make[uint32](batch.table.words)
	var several, in, out []uint32
	c := batch.table.open(1 << 16)
	for c.next() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if out = expand(out[:0], raw.String(c.word), c.count); len(out) == 1 {
			becomes[c.id] = out[0]
		} else {
			becomes[c.id] = isSeveral | uint32(len(several))
			several = append(append(several, uint32(len(out))), out...)
		}
	}
	if c.err != nil {
		return c.err
	}
	extents := batch.extents
	batch.extents = batch.extents[:0]
	for _, e := range extents {
		in, out = slices.Grow(in[:0], e.length)[:e.length], out[:0]
		if _, err := b.streamFile.ReadAt(raw.Bytes(in), e.offset); err != nil {
			return err
		}
		for _, id := range in {
			if isWord(id) {
				id = becomes[id]
			}
			switch {
			case id < isSeveral || id == Rare || id == documentEnd:
				out = append(out, id)
			case IsBreak(id):
				out = appendBreak(out, id)
			default:
				list := several[id&^isSeveral:]
				out = append(out, list[1:1+list[0]]...)
			}
		}
		if len(out) > e.length {
			e.offset = b.streamFile.Reserve(4 * int64(len(out)))
		}
		if _, err := b.streamFile.WriteAt(raw.Bytes(out), e.offset); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if len(out) > 0 {
			batch.extents = append(batch.extents, newExtent(e.place, b.streamFile, e.offset, out))
		}
	}
	return nil
}
