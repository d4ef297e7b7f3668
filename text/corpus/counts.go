package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

var errEmpty = errors.New("there are no words to read")

// mergeCounts visits each distinct word of the batches with its total count.
func (b *builder) mergeCounts(ctx context.Context, visit func(word []byte, count uint64) error) error {
	runs := make([]run, len(b.batches))
	for i, batch := range b.batches {
		runs[i] = batch.table
	}
	return mergeRuns(ctx, runs, b.cfg.Memory, visit)
}

// countTokens returns the sum of all counts.
func (b *builder) countTokens(ctx context.Context) (total uint64, err error) {
	err = b.mergeCounts(ctx, func(_ []byte, count uint64) error {
		total += count
		return nil
	})
	return total, err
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
		kept                 = &vocab.Vocabulary{}
		tokens, highestCount uint64 // of words that are not stopped
		growth               = machine.Use{What: "the vocabulary", Remedy: "raise `min_count` or give `max_words`"}
	)
	err := b.mergeCounts(ctx, func(spelling []byte, count uint64) error {
		if count == 0 { // a word that was wholly joined into phrases
			return nil
		}
		word := raw.String(spelling)
		stats.Distinct++
		stats.Tokens += int64(count)
		if isStopped(word) {
			stats.Stopped += int64(count)
			return nil
		}
		tokens += count
		highestCount = max(highestCount, count)
		if least := uint64(stats.MinCount); count >= least || b.keepsRare(word) || rare.reaches(least, spelling, count) {
			kept.Add(word, count)
		}
		if kept.Len()/2 > maxWords+1000 { // pruning only so seldom keeps it cheap
			kept = kept.ByCount(maxWords)
		}
		const sortKeySize = 24
		return growth.Grown(uint64(kept.Size() + sortKeySize*kept.Len()))
	})
	switch {
	case err != nil:
		return nil, err
	case tokens == 0 && b.cfg.KeepDocuments:
		return kept, nil
	case tokens == 0 && stats.Stopped+stats.NotNouns > 0:
		return nil, errors.New("no word is left after `stop_words` or `nouns`")
	case tokens == 0:
		return nil, errEmpty
	case kept.Len() == 0:
		return nil, fmt.Errorf("no word occurs %d times (the highest count is %d); lower `min_count` or add text", stats.MinCount, highestCount)
	case kept.Len() > vocab.MaxWords:
		return nil, fmt.Errorf("the vocabulary is past the limit of %d words; raise `min_count`", vocab.MaxWords)
	}
	kept = kept.ByCount(maxWords)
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
