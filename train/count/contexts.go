package count

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/pairs"
)

// unit is a weight of 1. Weights are whole numbers, so that their sum is the
// same in any order; this one is divisible by every distance up to 16.
const unit = 720720

const smallerMatrix = "raise `min_count` or lower `window`"

// counter counts a stretch of the corpus at a time. It sorts the stretch's
// positions by word, and so finishes one row before it starts the next. If there
// are several stretches their rows are spilled, and summed at the end. A span of
// rows is a task for one core.
type counter struct {
	Config
	corpus  *corpus.Corpus
	weights []uint64  // by distance
	keep    []float32 // by word
	bounds  []int     // span i is the rows [bounds[i], bounds[i+1])
	sums    []*rowSum // by core

	ids       []uint32 // the stretch, with a window's worth on either side
	starts    []uint32 // word i is at positions[starts[i]:starts[i+1]]
	positions []uint32

	// spilled has, by span, what reads each of its spills.
	spilled [][]func() ([]uint64, error)

	mu            sync.Mutex
	finishedSpans int
	finishedBytes uint64
	growth        machine.Use
}

func countContexts(ctx context.Context, c *corpus.Corpus, cfg Config) (_ *matrix.Sparse, err error) {
	cfg.Window, err = pairs.Span(ctx, c, cfg.Window)
	if err != nil {
		return nil, err
	}
	k := newCounter(c, cfg)
	parts := make([]matrix.Sparse, len(k.bounds)-1)
	switch {
	case c.Cluster != nil:
		parts, err = k.onCluster(ctx)
	case c.Len() > k.stretch():
		err = k.countThroughFile(ctx, parts)
	default:
		err = k.count(ctx, 0, c.Len(), func(sum *rowSum, span int) error {
			parts[span] = k.finish(sum, span, func(word int) { k.addRow(sum, word) })
			return k.account(&parts[span])
		})
	}
	if err != nil {
		return nil, err
	}
	machine.Release(8 * uint64(c.Len()))
	return matrix.Stack(cfg.Threads, c.Vocab.Len(), parts), nil
}

// stretch is how many tokens are counted at a time: 8 bytes each, and room for the rest.
func (k *counter) stretch() int64 { return min(k.corpus.Memory/12, math.MaxInt32/2) }

// count calls do for each span of each stretch of the positions [start, stop).
func (k *counter) count(ctx context.Context, start, stop int64, do func(sum *rowSum, span int) error) error {
	defer func() { k.ids, k.positions = nil, nil }()
	before, err := k.margin(start, -1)
	if err != nil {
		return err
	}
	after, err := k.margin(stop, 1)
	if err != nil {
		return err
	}
	k.ids = raw.Grow(k.ids, int(min(stop-start, k.stretch()))+4*k.Window)
	k.ids = append(k.ids, before...)
	first := len(before) // ids[first:end] are counted, and the others are only their contexts
	for from := start; from < stop; from += k.stretch() {
		to := min(stop, from+k.stretch())
		if k.ids, err = k.read(k.ids, from, to); err != nil {
			return err
		}
		end := len(k.ids)
		if to < stop { // the last positions wait for their contexts
			end = max(first, end-k.Window)
		} else {
			k.ids = append(k.ids, after...)
		}
		k.sortPositions(first, end)
		if err := k.eachSpan(ctx, do); err != nil {
			return err
		}
		// Keep the positions that wait, and a window before them.
		first = min(end, k.Window)
		k.ids = k.ids[:copy(k.ids, k.ids[end-first:])]
	}
	return nil
}

// margin returns a window's worth of ids before or after a position, as far as there are any.
func (k *counter) margin(at, direction int64) (ids []uint32, err error) {
	for reach := int64(k.Window); ; reach *= 2 {
		far := max(0, min(k.corpus.Len(), at+direction*reach))
		ids, err = k.read(nil, min(at, far), max(at, far)) // without the rare words there may be too few
		atCorpusEnd := far != at+direction*reach
		if err != nil || len(ids) >= k.Window || atCorpusEnd {
			return ids, err
		}
	}
}

func (k *counter) countThroughFile(ctx context.Context, parts []matrix.Sparse) error {
	file, err := fileio.NewScratch()
	if err != nil {
		return err
	}
	defer file.Close()
	err = k.count(ctx, 0, k.corpus.Len(), func(sum *rowSum, span int) error {
		cells := k.spill(sum, span)
		offset, err := file.Append(raw.Bytes(cells))
		length := len(cells)
		k.spilled[span] = append(k.spilled[span], func() ([]uint64, error) {
			cells := make([]uint64, length)
			_, err := file.ReadAt(raw.Bytes(cells), offset)
			return cells, err
		})
		return err
	})
	if err != nil {
		return err
	}
	return k.eachSpan(ctx, func(sum *rowSum, span int) (err error) {
		parts[span], err = k.merge(sum, span)
		if err != nil {
			return err
		}
		return k.account(&parts[span])
	})
}

// account checks that the matrix still fits, with one more part finished.
func (k *counter) account(part *matrix.Sparse) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.finishedSpans++
	k.finishedBytes += part.Bytes()
	return k.growth.Grown(k.finishedBytes)
}

func newCounter(c *corpus.Corpus, cfg Config) *counter {
	k := &counter{Config: cfg, corpus: c, weights: make([]uint64, cfg.Window+1), sums: make([]*rowSum, parallel.Cores(cfg.Threads))}
	k.growth = machine.Use{
		What: "the matrix of counts", Remedy: smallerMatrix,
		Done: func() float64 { return float64(k.finishedSpans) / float64(len(k.bounds)) },
	}
	for d := 1; d <= cfg.Window; d++ {
		k.weights[d] = uint64(math.Round(unit * cfg.Weights.at(d, cfg.Window)))
	}
	total := float64(c.Vocab.Total())
	for _, count := range c.Vocab.Counts {
		k.keep = append(k.keep, float32(pairs.KeepChance(cfg.Sample, float64(count)/total)))
	}
	const maxSpans, minPairsPerSpan = 1 << 14, 1 << 18
	contexts := uint64(2 * cfg.Window)
	pairsPerSpan := max(minPairsPerSpan, uint64(c.Len())*contexts/maxSpans)
	k.bounds = matrix.Spans(c.Vocab.Len(), pairsPerSpan, func(word int) uint64 { return c.Vocab.Counts[word] * contexts })
	k.spilled = make([][]func() ([]uint64, error), len(k.bounds))
	return k
}

func (k *counter) eachSpan(ctx context.Context, do func(sum *rowSum, span int) error) error {
	return parallel.Try(k.Threads, len(k.bounds)-1, func(core, span int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if k.sums[core] == nil {
			k.sums[core] = newRowSum(k.corpus.Vocab.Len())
		}
		return do(k.sums[core], span)
	})
}

// read appends a stretch of the corpus to ids.
func (k *counter) read(ids []uint32, from, to int64) ([]uint32, error) {
	have := len(ids)
	ids = slices.Grow(ids, int(to-from))[:have+int(to-from)]
	if err := k.corpus.ReadAt(ids[have:], from); err != nil || k.KeepGaps {
		return ids, err
	}
	return slices.DeleteFunc(ids, func(id uint32) bool { return id == corpus.Rare }), nil
}

// sortPositions sorts the positions [first, end) by their word. It is a counting sort
// in which starts[i+1] is the next place of word i, and so ends as the start of word i + 1.
func (k *counter) sortPositions(first, end int) {
	words := uint32(k.corpus.Vocab.Len())
	k.starts = append(k.starts[:0], make([]uint32, words+2)...)
	k.positions = raw.Grow(k.positions, end-first)[:end-first]
	for _, id := range k.ids[first:end] {
		if id < words {
			k.starts[id+2]++
		}
	}
	for i := range words {
		k.starts[i+2] += k.starts[i+1]
	}
	for p := first; p < end; p++ {
		if id := k.ids[p]; id < words {
			k.positions[k.starts[id+1]] = uint32(p)
			k.starts[id+1]++
		}
	}
}

// addRow adds the contexts of each occurrence of a word in the stretch.
func (k *counter) addRow(sum *rowSum, word int) {
	ids, weights := k.ids, k.weights
	for group := range slices.Chunk(k.positions[k.starts[word]:k.starts[word+1]], 32) {
		for _, p := range group { // reading ahead overlaps the cache misses
			sum.sink += ids[max(0, int(p)-len(weights)+1)] + ids[min(len(ids), int(p)+len(weights))-1]
		}
		for _, p := range group {
			for step := -1; step <= 1; step += 2 {
				for d, at := 1, int(p)+step; d < len(weights) && uint(at) < uint(len(ids)); d, at = d+1, at+step {
					if id := ids[at]; id < corpus.FileEnd { // a word
						sum.add(id, weights[d])
					} else if id != corpus.Rare {
						break
					}
				}
			}
		}
	}
}

// finish makes the rows of a span, each from what fill adds to sum.
func (k *counter) finish(sum *rowSum, span int, fill func(word int)) matrix.Sparse {
	part := &sum.part
	part.Starts, part.Columns, part.Values = nil, part.Columns[:0], part.Values[:0]
	for word := k.bounds[span]; word < k.bounds[span+1]; word++ {
		fill(word)
		for column, total := range sum.drain {
			part.Add(column, float32(float64(total)/unit*float64(k.keep[word]*k.keep[column])))
		}
		part.EndRow()
	}
	return matrix.Sparse{Starts: part.Starts, Columns: slices.Clone(part.Columns), Values: slices.Clone(part.Values)}
}

// spill returns, for each row of a span, the number of its cells and then each
// cell as a column and a sum.
func (k *counter) spill(sum *rowSum, span int) (cells []uint64) {
	for word := k.bounds[span]; word < k.bounds[span+1]; word++ {
		k.addRow(sum, word)
		head := len(cells)
		cells = append(cells, 0)
		for column, total := range sum.drain {
			cells = append(cells, uint64(column), total)
			cells[head]++
		}
	}
	return cells
}

// merge makes the rows of a span from its spills.
func (k *counter) merge(sum *rowSum, span int) (matrix.Sparse, error) {
	var err error
	// A span is a single frequent word, whose spills are read one by one, or
	// else has few cells in all.
	spills := make([][]uint64, len(k.spilled[span]))
	part := k.finish(sum, span, func(word int) {
		for i, cells := range spills {
			if word == k.bounds[span] && err == nil {
				cells, err = k.spilled[span][i]()
			}
			if err != nil {
				return
			}
			n := cells[0]
			for c := range n {
				sum.add(uint32(cells[1+2*c]), cells[2+2*c])
			}
			spills[i] = nil
			if word+1 < k.bounds[span+1] {
				spills[i] = cells[1+2*n:]
			}
		}
	})
	return part, err
}
