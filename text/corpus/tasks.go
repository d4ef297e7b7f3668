package corpus

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/source"
)

// readShare tokenizes a task's share, as far as the tokenizer has learned to.
// Then finish uses it, and completes the task's report.
func (r *reading) readShare(ctx context.Context, t *cluster.Task, finish func(*builder, *shareReport) error) error {
	if path := firstUnseen(r.Shares[t.Index].Mounted); path != "" {
		return fmt.Errorf("%s has changed, or only some executors can read it; give a copy that all or none of them can", path)
	}
	cfg, err := r.Config.withDefaults()
	if err != nil {
		return err
	}
	b, err := newBuilder(cfg)
	if err != nil {
		return err
	}
	defer b.runFile.Close()
	defer b.streamFile.Close()
	store := &source.Store{Context: ctx, ReadAt: t.Host.ReadAt}
	in := &input{Listing: source.In(store, r.Shares[t.Index].Entries), cfg: cfg, layouts: r.Layouts}
	if r.Frame != nil {
		err = in.encodeRows(ctx, b, t, r.Frame)
	} else {
		err = in.encode(ctx, b)
	}
	if err == nil && !cfg.Tokenizer.NeedsLearning() {
		err = b.splitWords(ctx)
	}
	if err != nil {
		return err
	}
	for layer, words := range r.Layers {
		s, err := b.renumber(ctx, words, noneStopped, Rare)
		if err == nil {
			err = b.applyLayer(ctx, &Corpus{Vocab: words, stream: s}, layer)
		}
		if err != nil {
			return err
		}
	}
	report := shareReport{
		NotNouns: b.stats.NotNouns, Notes: in.NotesByKind(),
		Files: in.filesOpened.Load(), Tables: in.tablesOpened.Load(), Replaced: in.bytesReplaced.Load(),
	}
	tokens, err := b.countTokens(ctx)
	if err != nil {
		return err
	}
	report.Tokens = int64(tokens)
	if err := finish(b, &report); err != nil {
		return err
	}
	return gob.NewEncoder(&t.Result).Encode(report)
}

func emitCounts(ctx context.Context, t *cluster.Task, r *reading) error {
	return r.readShare(ctx, t, func(b *builder, _ *shareReport) error { return b.emitTotals(ctx, t) })
}

func emitPairs(ctx context.Context, t *cluster.Task, r *reading) error {
	return r.readShare(ctx, t, func(b *builder, _ *shareReport) error {
		s, err := b.renumber(ctx, r.Words, noneStopped, Rare)
		if err != nil {
			return err
		}
		runs, err := b.countPairs(ctx, &Corpus{Vocab: r.Words, stream: s})
		if err != nil {
			return err
		}
		return builderOf(runs, b.cfg.Memory).emitTotals(ctx, t)
	})
}

// builderOf returns a builder that has only counts.
func builderOf(runs []run, memory int64) *builder {
	b := &builder{cfg: Config{Threads: 1, Memory: memory}}
	for _, r := range runs {
		b.batches = append(b.batches, batch{table: r})
	}
	return b
}

// emitTotals sends each partition the run of an equal range of hashes.
func (b *builder) emitTotals(ctx context.Context, t *cluster.Task) error {
	runs := make([][]byte, t.Outputs)
	err := b.mergeCounts(ctx, func(word []byte, count uint64) error {
		e := entry{hash: hashOf(word), count: count, word: word}
		partition := uint64(e.hash) * uint64(t.Outputs) >> 32
		runs[partition] = e.appendTo(runs[partition])
		return nil
	})
	for partition := 0; partition < len(runs) && err == nil; partition++ {
		err = t.Emit(partition, runs[partition])
	}
	return err
}

type summing struct {
	Memory int64
	Least  uint64 // of the totals that are kept
}

// sumCounts merges a partition's runs into one.
func sumCounts(ctx context.Context, t *cluster.Task, args *summing) error {
	records, err := t.Records()
	if err != nil {
		return err
	}
	var runs []run
	for _, record := range records {
		runs = append(runs, run{file: bytes.NewReader(record), size: int64(len(record))})
	}
	return builderOf(runs, args.Memory).mergeCounts(ctx, func(word []byte, count uint64) error {
		if e := (entry{hash: hashOf(word), count: count, word: word}); count >= args.Least {
			t.Result.Write(e.appendTo(t.Result.AvailableBuffer()))
		}
		return nil
	})
}

// emitIDs cuts the share's stream into its parts.
func emitIDs(ctx context.Context, t *cluster.Task, r *reading) error {
	return r.readShare(ctx, t, func(b *builder, report *shareReport) error {
		// A break at the start must stay, so the stream is said to follow a token.
		s, err := b.renumber(ctx, r.Words, b.cfg.Tokenizer.IsStopWord, Rare)
		if err != nil {
			return err
		}
		first := r.FirstParts[t.Index]
		parts := int64(r.FirstParts[t.Index+1] - first)
		whole := xxh3.New()
		for i := range parts {
			from, to := s.length*i/parts, s.length*(i+1)/parts
			ids := make([]uint32, to-from)
			if err := s.readAt(ids, from); err != nil {
				return err
			}
			p := part{Length: len(ids)}
			if len(ids) > 0 {
				if last := &ids[len(ids)-1]; r.Frame != nil && t.Index < t.Tasks-1 && *last == FileEnd {
					*last = lineEnd // a frame is one file
				}
				p.First, p.Last = ids[0], ids[len(ids)-1]
			}
			p.Hash = xxh3.Hash(raw.Bytes(ids))
			_, _ = whole.Write(raw.Bytes(ids)) // it cannot fail
			report.Hash = whole.Sum64()
			report.Parts = append(report.Parts, p)
			if err := t.Emit(first+int(i), raw.Bytes(ids)); err != nil {
				return err
			}
		}
		return nil
	})
}
