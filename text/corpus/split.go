package corpus

import (
	"context"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/vocab"
)

// splitWords splits each distinct word.
func (b *builder) splitWords(ctx context.Context) error {
	tokenizer := &b.cfg.Tokenizer
	if splits, err := tokenizer.Splits(); !splits {
		return err
	}
	var notNouns atomic.Int64
	err := parallel.Try(b.cfg.Threads, len(b.batches), func(_, i int) (err error) {
		var (
			table vocab.Vocabulary
			parts []string
		)
		table.Reserve(b.batches[i].table.words / 2)
		err = b.rewrite(ctx, &b.batches[i], func(ids []uint32, word string, count uint64) []uint32 {
			if parts = tokenizer.AppendParts(parts[:0], word); len(parts) == 0 {
				notNouns.Add(int64(count))
			}
			for _, part := range parts {
				ids = append(ids, uint32(table.Add(part, count)))
			}
			return ids
		})
		if err == nil {
			b.batches[i].table, err = spill(b.runFile, &table)
		}
		return err
	})
	b.stats.NotNouns = notNouns.Load()
	return err
}
