package corpus

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/cluster"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/source"
)

type readingTask = cluster.Task[reading]

// withShare returns a task that tokenizes its share, as far as the tokenizer has
// learned to, and then lets finish use it.
func withShare(finish func(context.Context, *readingTask, *builder, *part) error) func(context.Context, *readingTask) error {
	return func(ctx context.Context, t *readingTask) error {
		entries := t.Args.Shares[t.Index]
		for _, e := range entries {
			if info, err := os.Stat(e.Path); err != nil || info.Size() != e.Size {
				return fmt.Errorf("%s is missing on an executor, or has another size there; put the corpus on storage that all machines share", e.Path)
			}
		}
		cfg, err := t.Args.Config.withDefaults()
		if err != nil {
			return err
		}
		b, err := newBuilder(cfg)
		if err != nil {
			return err
		}
		defer b.runFile.Close()
		defer b.streamFile.Close()
		in := &input{Listing: source.Of(entries), cfg: cfg, layouts: t.Args.Layouts}
		if err = in.encode(ctx, b); err == nil && !cfg.Tokenizer.NeedsLearning() {
			err = b.splitWords(ctx)
		}
		p := part{NotNouns: b.stats.NotNouns, Files: in.opened.Load(), Tables: in.tables.Load(), Replaced: in.replaced.Load(), Notes: in.NotesByKind()}
		if err == nil {
			err = finish(ctx, t, b, &p)
		}
		return cmp.Or(err, gob.NewEncoder(t.Out).Encode(p))
	}
}

// countShare sends each reduce task the run of a range of hashes.
func countShare(ctx context.Context, t *readingTask, b *builder, p *part) error {
	runs := make([][]byte, t.Reduces)
	err := b.mergeCounts(ctx, func(word []byte, count uint64) error {
		key := keyOf(word)
		r := key >> 32 * uint64(t.Reduces) >> 32
		runs[r], p.Tokens = appendEntry(runs[r], key, count, word), p.Tokens+int64(count)
		return nil
	})
	for r, run := range runs {
		err = cmp.Or(err, t.Emit(r, run))
	}
	return err
}

func sumCounts(ctx context.Context, t *readingTask) error {
	var (
		runs  []run
		entry []byte
	)
	for _, record := range t.Records {
		runs = append(runs, run{file: bytes.NewReader(record), size: int64(len(record))})
	}
	return mergeRuns(ctx, runs, t.Args.Config.Memory, func(word []byte, count uint64) error {
		entry = appendEntry(entry[:0], keyOf(word), count, word)
		_, err := t.Out.Write(entry)
		return err
	})
}

func encodeShare(ctx context.Context, t *readingTask, b *builder, p *part) error {
	if err := b.mergeCounts(ctx, func(_ []byte, count uint64) error { p.Tokens += int64(count); return nil }); err != nil {
		return err
	}
	s, err := b.renumber(ctx, t.Args.Words, b.cfg.Tokenizer.IsStopWord, Rare) // a break at the start must stay
	if err != nil {
		return err
	}
	p.Path, p.Length = filepath.Join(t.Dir, fmt.Sprint("ids", t.Index)), int(s.length)
	return cluster.WriteFile(p.Path, func(w io.Writer) error {
		hash := xxh3.New()
		err := s.eachPiece(func(from int64, ids []uint32) error {
			if p.Last = ids[len(ids)-1]; from == 0 {
				p.First = ids[0]
			}
			_, err := io.MultiWriter(hash, w).Write(raw.Bytes(ids))
			return err
		})
		p.Hash = hash.Sum64()
		return err
	})
}
