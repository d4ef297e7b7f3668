package corpus

import (
	"context"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/internal/lexicon"
	"github.com/wordloom/wordloom/text/internal/unspaced"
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
	growth := machine.Use{What: "learning to split words", Remedy: "give `tokenizer=words`, or less text"}
	words, runs, err := b.wordsToLearnFrom(ctx, &growth)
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

// wordsToLearnFrom returns the most frequent words that the tokenizer can split, and for Auto the runs of scripts without spaces.
func (b *builder) wordsToLearnFrom(ctx context.Context, growth *machine.Use) (*vocab.Vocabulary, *lexicon.Sample, error) {
	tokens, err := b.countTokens(ctx)
	if err != nil {
		return nil, nil, err
	}
	tokenizer := &b.cfg.Tokenizer
	words, runs, floor := &vocab.Vocabulary{}, &lexicon.Sample{Tokens: tokens}, uint64(0)
	hasRuns := func(word string) bool { return tokenizer.IsAuto() && unspaced.Has(word) }
	type shard struct {
		*vocab.Vocabulary
		splittable, withRuns []int // ids
	}
	err = merge[shard]{
		wants: func(word string) bool { return tokenizer.CanSplit(word) || hasRuns(word) },
		sift: func(totals *vocab.Vocabulary) shard {
			s := shard{Vocabulary: byHash(totals)}
			for id := range s.Len() {
				word := raw.String(s.Bytes(id))
				if tokenizer.CanSplit(word) {
					s.splittable = append(s.splittable, id)
				}
				if hasRuns(word) {
					s.withRuns = append(s.withRuns, id)
				}
			}
			return s
		},
		collect: func(s shard) error {
			for _, id := range s.splittable {
				if s.Counts[id] > floor {
					words.Append(s.Bytes(id), s.Counts[id])
				}
				if words.Len() >= mostLearned*5/4 {
					words = words.ByCount(mostLearned)
					floor = words.Counts[mostLearned-1]
				}
			}
			for _, id := range s.withRuns {
				runs.Add(raw.String(s.Bytes(id)), s.Counts[id])
			}
			return growth.Grown(uint64(words.Size() + runs.Size()))
		},
	}.of(ctx, b.runs(), b.cfg.Threads)
	if err == nil {
		words.Index()
	}
	return words, runs, err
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
