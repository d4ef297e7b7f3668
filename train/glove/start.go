package glove

import (
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/svd"
	"github.com/wordloom/wordloom/train/count"
)

// firstVectors returns a rough SVD of the counts' PPMI, of as high a dimension
// as they allow, or nil. From a random start each block would choose its own
// axes, and rare words, which move little, would never be brought to agree.
func firstVectors(ctx context.Context, counts count.Source, cfg Config) (*embedding.Model, error) {
	const maxDim = 1024
	return svd.UpTo(min(cfg.Dim, maxDim), func(dim int) (*embedding.Model, error) {
		factors := count.Factors{Dim: dim, Exponent: new(0.5), Iterations: 2, Seed: cfg.Seed, Threads: cfg.Threads}
		return counts.SVD(ctx, count.SVDConfig{Factors: factors})
	})
}

// start adds the first vectors, at a usual length, to the small random ones.
func (f *fit) start(first *embedding.Model) error {
	const length = 2
	if first == nil {
		return nil
	}
	return first.View(func(d *embedding.Data) error {
		parallel.Ranges(f.Threads, d.Vocab.Len(), 512, func(_, from, to int) {
			unit := make([]float32, d.Dim)
			for id := from; id < to; id++ {
				copy(unit, d.Row(id))
				embedding.Normalize(unit)
				simd.Mix(f.matrix.Row(f.wordRow(id))[:d.Dim], unit, 1, length)
				simd.Mix(f.matrix.Row(f.contextRow(id))[:d.Dim], unit, 1, length)
			}
		})
		return nil
	})
}

// fitBiases starts the biases near their best for vectors of zero, by turns
// setting those of the words and of the contexts to their cells' mean error.
// Otherwise the vectors would first have to stand in for them.
func (f *fit) fitBiases(ctx context.Context) error {
	errs := make([]weightedError, len(f.states))
	for turn := range 4 {
		byWord := turn%2 == 0
		clear(errs)
		err := parallel.InOrder(ctx, f.Threads, f.bands, func(core, band int) error {
			for other := range f.bands {
				wordBand, contextBand := band, other
				if !byWord {
					wordBand, contextBand = other, band
				}
				b, err := f.workers[core].load(wordBand, contextBand)
				if err != nil {
					return err
				}
				f.addBiasErrors(errs, b, byWord)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for row, e := range errs {
			if e.weight == 0 {
				continue
			}
			mean := e.sum / e.weight
			if turn == 0 {
				mean /= 2 // the contexts take the other half
			}
			f.states[row].bias += mean
		}
	}
	return nil
}

type weightedError struct{ sum, weight float32 }

// addBiasErrors adds what the biases miss of each cell to the row of its word, or of its context.
func (f *fit) addBiasErrors(errs []weightedError, b block, byWord bool) {
	for _, r := range b.runs {
		for _, c := range b.cells[r.from:r.to] {
			e := &errs[c.row]
			if byWord {
				e = &errs[r.row]
			}
			e.sum += c.weight * (c.target - f.states[r.row].bias - f.states[c.row].bias)
			e.weight += c.weight
		}
	}
}
