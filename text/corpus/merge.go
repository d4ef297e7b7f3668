package corpus

import (
	"bytes"
	"context"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// merge adds up the counts of runs on many cores. What it keeps of a shard is an S.
type merge[S any] struct {
	// wants, if set, picks the words to merge.
	wants func(word string) bool
	// sift is given a shard's totals, on any core. They are valid only during the call.
	sift func(totals *vocab.Vocabulary) S
	// collect is given what sift returned, a shard at a time and in order.
	collect func(S) error
}

func (m merge[S]) of(ctx context.Context, runs []run, threads int) error {
	if err := parallel.Try(threads, len(runs), func(_, i int) error { return runs[i].index() }); err != nil {
		return err
	}
	cores := make([]struct {
		runReader
		totals vocab.Vocabulary
		_      [64]byte // so that no two share a cache line
	}, parallel.Cores(threads))
	// Only a wave of shards is in memory at a time.
	wave := make([]S, 4*len(cores))
	for first := 0; first < shards; first += len(wave) {
		wave = wave[:min(len(wave), shards-first)]
		err := parallel.Try(threads, len(wave), func(core, i int) error {
			c, shard := &cores[core], first+i
			c.totals.Reset()
			add := func(e entry) error {
				if word := raw.String(e.word); m.wants == nil || m.wants(word) {
					c.totals.Add(word, e.count)
				}
				return nil
			}
			for j := range runs {
				if err := c.each(&runs[j], runs[j].starts[shard], runs[j].starts[shard+1], add); err != nil {
					return err
				}
			}
			wave[i] = m.sift(&c.totals)
			return ctx.Err()
		})
		for i := 0; i < len(wave) && err == nil; i++ {
			err = m.collect(wave[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mergeRuns visits each distinct word with its total count, in the order of [byHash]. The word is valid only during the visit.
func mergeRuns(ctx context.Context, runs []run, threads int, visit func(word []byte, count uint64) error) error {
	all := func(totals *vocab.Vocabulary) *vocab.Vocabulary {
		return byHash(totals, func(string, uint64) bool { return true })
	}
	return merge[*vocab.Vocabulary]{sift: all, collect: func(words *vocab.Vocabulary) error {
		for id, count := range words.Counts {
			if err := visit(words.Bytes(id), count); err != nil {
				return err
			}
		}
		return nil
	}}.of(ctx, runs, threads)
}

// byHash lists the wanted words by hash and then by spelling, an order that does not depend on the runs. The list has no index.
func byHash(words *vocab.Vocabulary, wants func(word string, count uint64) bool) *vocab.Vocabulary {
	var keys []uint64 // a hash above an id, since plain numbers sort fastest
	size := 0
	for id, count := range words.Counts {
		if word := words.Bytes(id); wants(raw.String(word), count) {
			keys = append(keys, uint64(hashOf(word))<<32|uint64(id))
			size += len(word)
		}
	}
	slices.Sort(keys)
	spelling := func(key uint64) []byte { return words.Bytes(int(uint32(key))) }
	for from, to := 0, 0; from < len(keys); from = to {
		for to < len(keys) && keys[to]>>32 == keys[from]>>32 {
			to++
		}
		if to-from > 1 {
			slices.SortFunc(keys[from:to], func(a, b uint64) int { return bytes.Compare(spelling(a), spelling(b)) })
		}
	}
	sorted := &vocab.Vocabulary{Text: make([]byte, 0, size), Ends: make([]uint64, 0, len(keys)), Counts: make([]uint64, 0, len(keys))}
	for _, key := range keys {
		sorted.Append(raw.String(spelling(key)), words.Counts[uint32(key)])
	}
	return sorted
}

// lists gathers the words of shards without copying them.
type lists struct {
	all         []*vocab.Vocabulary
	words, size int
}

func (l *lists) add(list *vocab.Vocabulary) {
	l.all = append(l.all, list)
	l.words += list.Len()
	l.size += list.Size()
}

// join returns all the words, without an index, and leaves no list.
func (l *lists) join() *vocab.Vocabulary {
	all := l.all
	*l = lists{}
	return vocab.Join(all...)
}

// prune keeps only the n most frequent words, and returns them.
func (l *lists) prune(n int) *vocab.Vocabulary {
	kept := l.join().ByCount(n)
	l.add(kept)
	return kept
}
