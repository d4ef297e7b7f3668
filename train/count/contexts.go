package count

import (
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/spool"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/derive"
	"github.com/wordloom/wordloom/train/internal/pairs"
)

// unit is a weight of 1. Weights are whole numbers, so that their sum is the
// same in any order; this one is divisible by every distance up to 16.
const unit = 720720

// counter counts a stretch of the corpus at a time. It sorts the stretch's
// positions by word, and so finishes one row before it starts the next. If there
// are several stretches their rows are spilled, and summed at the end. A span of
// rows is a task for one core.
type counter struct {
	Config
	corpus  *corpus.Corpus
	weights []uint64  // by distance − 1
	keep    []float32 // by word
	bounds  []int     // span i is the rows [bounds[i], bounds[i+1])
	sums    []*rowSum // by core
	pieces  []piece   // of the stretch

	// spilled has, by span, what reads each of its spills.
	spilled [][]func() ([]uint64, error)
}

// countContexts returns the counts, to be closed.
func countContexts(ctx context.Context, c *corpus.Corpus, cfg Config) (cells *matrix.Stream, err error) {
	cfg.Window, err = pairs.Span(ctx, c, cfg.Window)
	if err != nil {
		return nil, err
	}
	k := newCounter(c, cfg)
	cells = matrix.NewStream(c.Vocab.Len(), k.bounds, derive.Budget(c.Memory), cfg.Threads)
	switch {
	case c.Cluster != nil:
		err = k.onCluster(ctx, cells)
	case c.Len() > k.stretchLength():
		err = k.countThroughFile(ctx, cells)
	default:
		err = k.count(ctx, 0, c.Len(), func(sum *rowSum, span int) error {
			return cells.Set(span, k.finish(sum, span, func(word int) { k.addRow(sum, word) }))
		})
	}
	if err != nil {
		cells.Close()
		return nil, err
	}
	machine.Release(8 * uint64(c.Len()))
	return cells, nil
}

// stretchLength is how many tokens are counted at a time: 8 bytes each, and room for the rest.
func (k *counter) stretchLength() int64 { return min(k.corpus.Memory/12, math.MaxInt32/2) }

// count calls do for each span of each stretch of the positions [start, stop).
func (k *counter) count(ctx context.Context, start, stop int64, do func(sum *rowSum, span int) error) error {
	// Each core loads a piece, as long as their tables of words cost at most a byte a token.
	length := min(stop-start, k.stretchLength())
	pieces := max(1, min(int64(len(k.sums)), length/int64(4*k.corpus.Vocab.Len())))
	k.pieces = make([]piece, pieces)
	defer func() { k.pieces = nil }()
	for from := start; from < stop; from += length {
		bound := func(i int) int64 { return from + min(length, stop-from)*int64(i)/pieces }
		err := parallel.Try(k.Threads, len(k.pieces), func(_, i int) error { return k.load(&k.pieces[i], bound(i), bound(i+1)) })
		if err != nil {
			return err
		}
		if err := k.eachSpan(ctx, do); err != nil {
			return err
		}
	}
	return nil
}

// addRow adds the contexts of each occurrence of a word in the stretch.
func (k *counter) addRow(sum *rowSum, word int) {
	for i := range k.pieces {
		k.pieces[i].addRow(sum, word, k.weights)
	}
}

func (k *counter) countThroughFile(ctx context.Context, cells *matrix.Stream) error {
	spills := spool.New(spool.NewBudget(0))
	defer spills.Close()
	err := k.count(ctx, 0, k.corpus.Len(), func(sum *rowSum, span int) error {
		spill, err := spool.Put(spills, k.spill(sum, span))
		k.spilled[span] = append(k.spilled[span], func() ([]uint64, error) { return spill.Load(new([]uint64)) })
		return err
	})
	if err != nil {
		return err
	}
	return k.eachSpan(ctx, func(sum *rowSum, span int) error {
		part, err := k.merge(sum, span)
		if err != nil {
			return err
		}
		return cells.Set(span, &part)
	})
}

func newCounter(c *corpus.Corpus, cfg Config) *counter {
	k := &counter{Config: cfg, corpus: c, weights: make([]uint64, cfg.Window), sums: make([]*rowSum, parallel.Cores(cfg.Threads))}
	for d := 1; d <= cfg.Window; d++ {
		k.weights[d-1] = uint64(math.Round(unit * cfg.Weights.at(d, cfg.Window)))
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
	return parallel.InOrder(ctx, k.Threads, len(k.bounds)-1, func(core, span int) error {
		if k.sums[core] == nil {
			k.sums[core] = newRowSum(k.corpus.Vocab.Len())
		}
		return do(k.sums[core], span)
	})
}

// finish makes the rows of a span, each from what fill adds to sum. They are valid until sum is used again.
func (k *counter) finish(sum *rowSum, span int, fill func(word int)) *matrix.Sparse {
	part := &sum.part
	part.Reset()
	for word := k.bounds[span]; word < k.bounds[span+1]; word++ {
		fill(word)
		for column, total := range sum.drain {
			part.Add(column, float32(float64(total)/unit*float64(k.keep[word]*k.keep[column])))
		}
		part.EndRow()
	}
	return part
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
	return matrix.Sparse{Starts: slices.Clone(part.Starts), Columns: slices.Clone(part.Columns), Values: slices.Clone(part.Values)}, err
}
