package lexicon

import (
	"context"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// splitter appends the words of a run. It need not be safe for concurrent use.
type splitter func(words []string, run string) []string

// tally is the words that a splitter finds in some runs.
type tally struct {
	words vocab.Vocabulary
	// uncut counts the runs that are one word.
	uncut uint64
}

// countWords cuts all runs, each core with a splitter of its own, and counts the words.
func countWords(ctx context.Context, runs *vocab.Vocabulary, threads int, newSplitter func() splitter) (*tally, error) {
	const runsPerTask = 1 << 11
	tallies := make([]tally, parallel.Cores(threads))
	parallel.Ranges(threads, runs.Len(), runsPerTask, func(core, from, to int) {
		split, t := newSplitter(), &tallies[core]
		var words []string
		for id := from; id < to && ctx.Err() == nil; id++ {
			words = split(words[:0], raw.String(runs.Bytes(id)))
			for _, word := range words {
				t.words.Add(word, runs.Counts[id])
			}
			if len(words) == 1 {
				t.uncut += runs.Counts[id]
			}
		}
	})
	all := &tallies[0]
	for _, t := range tallies[1:] {
		all.uncut += t.uncut
		for id, count := range t.words.Counts {
			all.words.Add(raw.String(t.words.Bytes(id)), count)
		}
	}
	all.words = *all.words.ByCount(all.words.Len()) // whichever core found them
	return all, ctx.Err()
}
