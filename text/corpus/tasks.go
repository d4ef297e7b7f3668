package corpus

import (
	"bytes"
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

// readShare tokenizes a map task's share, as far as the tokenizer has learned to.
// Then finish uses it, and completes the task's report.
func readShare(ctx context.Context, t *readingTask, finish func(context.Context, *readingTask, *builder, *part) error) error {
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
	if err := in.encode(ctx, b); err != nil {
		return err
	}
	if !cfg.Tokenizer.NeedsLearning() {
		if err := b.splitWords(ctx); err != nil {
			return err
		}
	}
	report := part{
		NotNouns: b.stats.NotNouns, Notes: in.NotesByKind(),
		Files: in.filesOpened.Load(), Tables: in.tablesOpened.Load(), Replaced: in.bytesReplaced.Load(),
	}
	if err := finish(ctx, t, b, &report); err != nil {
		return err
	}
	return gob.NewEncoder(t.Out).Encode(report)
}

// emitCounts sends each reduce task the run of an equal range of hashes.
func emitCounts(ctx context.Context, t *readingTask, b *builder, report *part) error {
	runs := make([][]byte, t.Reduces)
	err := b.mergeCounts(ctx, func(word []byte, count uint64) error {
		e := entry{hash: hashOf(word), count: count, word: word}
		reduce := uint64(e.hash) * uint64(t.Reduces) >> 32
		runs[reduce] = e.appendTo(runs[reduce])
		report.Tokens += int64(count)
		return nil
	})
	if err != nil {
		return err
	}
	for reduce, run := range runs {
		if err := t.Emit(reduce, run); err != nil {
			return err
		}
	}
	return nil
}

// sumCounts merges a reduce task's runs into one.
func sumCounts(ctx context.Context, t *readingTask) error {
	var runs []run
	for _, record := range t.Records {
		runs = append(runs, run{file: bytes.NewReader(record), size: int64(len(record))})
	}
	var encoded []byte
	return mergeRuns(ctx, runs, t.Args.Config.Threads, func(word []byte, count uint64) error {
		e := entry{hash: hashOf(word), count: count, word: word}
		encoded = e.appendTo(encoded[:0])
		_, err := t.Out.Write(encoded)
		return err
	})
}

// writeIDs writes the share's stream to the shared folder.
func writeIDs(ctx context.Context, t *readingTask, b *builder, report *part) error {
	tokens, err := b.countTokens(ctx)
	if err != nil {
		return err
	}
	// A break at the start must stay, so the stream is said to follow a token.
	s, err := b.renumber(ctx, t.Args.Words, b.cfg.Tokenizer.IsStopWord, Rare)
	if err != nil {
		return err
	}
	report.Tokens = int64(tokens)
	report.Path = filepath.Join(t.Dir, fmt.Sprint("ids", t.Index))
	report.Length = int(s.length)
	return cluster.WriteFile(report.Path, func(w io.Writer) error {
		hash := xxh3.New()
		err := s.eachPiece(func(from int64, ids []uint32) error {
			if from == 0 {
				report.First = ids[0]
			}
			report.Last = ids[len(ids)-1]
			_, err := io.MultiWriter(hash, w).Write(raw.Bytes(ids))
			return err
		})
		report.Hash = hash.Sum64()
		return err
	})
}
