package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

var errEmpty = errors.New("there are no words to read")

// runs returns the batches' tables.
func (b *builder) runs() []run {
	runs := make([]run, len(b.batches))
	for i, batch := range b.batches {
		runs[i] = batch.table
	}
	return runs
}

// mergeCounts visits each distinct word of the batches with its total count.
func (b *builder) mergeCounts(ctx context.Context, visit func(word []byte, count uint64) error) error {
	return mergeRuns(ctx, b.runs(), b.cfg.Threads, visit)
}

// countTokens returns the sum of all counts.
func (b *builder) countTokens(ctx context.Context) (total uint64, err error) {
	err = parallel.Try(b.cfg.Threads, len(b.batches), func(_, i int) error { return cmp.Or(ctx.Err(), b.batches[i].table.index()) })
	for _, batch := range b.batches {
		total += batch.table.tokens
	}
	return total, err
}

// choice is what a shard of the counts adds to the vocabulary and its Stats.
type choice struct {
	kept                 vocab.Vocabulary // without an index
	pending              []pendingWord
	distinct, stopped    int64
	tokens, highestCount uint64 // of words that are not stopped
}

func (b *builder) choose(totals *vocab.Vocabulary, minCount uint64, rare *tally, isStopped func(string) bool) *choice {
	c := &choice{}
	for id, count := range totals.Counts {
		if count == 0 { // a word that was wholly joined into phrases
			continue
		}
		spelling := totals.Bytes(id)
		c.distinct++
		if isStopped(raw.String(spelling)) {
			c.stopped += int64(count)
			continue
		}
		c.tokens += count
		c.highestCount = max(c.highestCount, count)
		if count >= minCount || b.keepsRare(raw.String(spelling)) || rare.reaches(minCount, spelling, count, &c.pending) {
			c.kept.Append(raw.String(spelling), count)
		}
	}
	slices.SortFunc(c.pending, comparePending) // as the shards are, which spares sorting them all
	return c
}

// chooseWords returns the vocabulary, and sets what is pending in c. It adds to c's
// Stats, which may already hold tokens that an earlier numbering dropped.
func (b *builder) chooseWords(ctx context.Context, c *Corpus, maxWords int, isStopped func(string) bool) (*vocab.Vocabulary, error) {
	stats, rare := &c.Stats, newTally(b.cfg.Pending)
	stats.MinCount = b.cfg.MinCount
	if b.cfg.FitMinCount {
		total, err := b.countTokens(ctx)
		if err != nil {
			return nil, err
		}
		stats.MinCount = minCountFor(total)
	}
	maxWords = cmp.Or(maxWords, vocab.MaxWords)
	var (
		chosen               lists
		tokens, highestCount uint64 // of words that are not stopped
		growth               = machine.Use{What: "the vocabulary", Remedy: "raise `min_count` or give `max_words`"}
	)
	err := merge[*choice]{
		sift: func(totals *vocab.Vocabulary) *choice {
			return b.choose(totals, uint64(stats.MinCount), rare, isStopped)
		},
		collect: func(shard *choice) error {
			stats.Distinct += shard.distinct
			stats.Stopped += shard.stopped
			stats.Tokens += shard.stopped + int64(shard.tokens)
			tokens += shard.tokens
			highestCount = max(highestCount, shard.highestCount)
			rare.add(shard.pending)
			chosen.add(&shard.kept)
			if chosen.words/2 > maxWords+1000 { // pruning only so seldom keeps it cheap
				chosen.prune(maxWords)
			}
			const sortKeysSize = 2 * 24
			return growth.Grown(uint64(chosen.size + sortKeysSize*chosen.words))
		},
	}.of(ctx, b.runs(), b.cfg.Threads)
	switch {
	case err != nil:
		return nil, err
	case tokens == 0 && b.cfg.KeepDocuments:
		return &vocab.Vocabulary{}, nil
	case tokens == 0 && stats.Stopped+stats.NotNouns > 0:
		return nil, errors.New("no word is left after `stop_words` or `nouns`")
	case tokens == 0:
		return nil, errEmpty
	case chosen.words == 0:
		return nil, fmt.Errorf("no word occurs %d times (the highest count is %d); lower `min_count` or add text", stats.MinCount, highestCount)
	case chosen.words > vocab.MaxWords:
		return nil, fmt.Errorf("the vocabulary is past the limit of %d words; raise `min_count`", vocab.MaxWords)
	}
	kept := chosen.prune(maxWords)
	stats.Dropped += int64(tokens - kept.Total())
	c.Pending = rare.pending()
	return kept, nil
}

func (b *builder) keepsRare(word string) bool {
	if b.cfg.KeepRare || b.cfg.Known == nil {
		return b.cfg.KeepRare
	}
	_, known := b.cfg.Known.ID(word)
	return known
}

// minCountFor returns a min count that suits a corpus of so many tokens: a small
// one cannot spare its rare words, and those of a large one are mostly noise.
func minCountFor(tokens uint64) int {
	switch {
	case tokens < 100_000:
		return 2
	case tokens < 500_000:
		return 3
	case tokens < 100_000_000:
		return DefaultMinCount
	case tokens < 1_000_000_000:
		return 10
	}
	return 20
}
