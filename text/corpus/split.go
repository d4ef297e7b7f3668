package corpus

import (
	"context"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/internal/lexicon"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// mostLearned is how many distinct words, the most frequent, a tokenizer learns from.
const mostLearned = 2_000_000

// learn lets the tokenizer learn from the words, if it has yet to.
func (b *builder) learn(ctx context.Context) error {
	tokenizer := &b.cfg.Tokenizer
	if !tokenizer.NeedsLearning() {
		return nil
	}
	words, floor := &vocab.Vocabulary{}, uint64(0)
	var runs lexicon.Sample
	growth := machine.Use{What: "learning to split words", Remedy: "give `tokenizer=words`, or less text"}
	err := b.mergeCounts(ctx, func(word []byte, count uint64) error {
		if count > floor && tokenizer.CanSplit(raw.String(word)) {
			words.Add(raw.String(word), count)
		}
		if words.Len() >= mostLearned*5/4 {
			words = words.ByCount(mostLearned)
			floor = words.Counts[mostLearned-1]
		}
		if tokenizer.IsAuto() {
			runs.Add(raw.String(word), count)
		}
		return growth.Grown(uint64(words.Size() + runs.Size()))
	})
	if err != nil {
		return err
	}
	if err := growth.Need(max(korean.BytesPerWord*uint64(words.Len()), uint64(runs.LearningSize()))); err != nil {
		return err
	}
	err = tokenizer.LearnUnspaced(func(kept []string) (table *vocab.Table, err error) {
		table, b.notes, err = runs.Learn(ctx, kept, b.cfg.Threads)
		return table, err
	})
	if err != nil {
		return err
	}
	if b.cfg.OnLearn != nil {
		b.cfg.OnLearn(words)
	}
	return tokenizer.Learn(ctx, words)
}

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
