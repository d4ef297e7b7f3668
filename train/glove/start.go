package glove

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/svd"
	"github.com/wordloom/wordloom/train/count"
)

// firstVectors returns a rough SVD of the counts' PPMI, of as high a dimension
// as they allow, or nil. From a random start each block would choose its own
// axes, and rare words, which move little, would never be brought to agree.
func firstVectors(ctx context.Context, counts *embedding.Model, cfg Config) (*embedding.Model, error) {
	const highest = 1024
	return svd.UpTo(min(cfg.Dim, highest), func(dim int) (*embedding.Model, error) {
		factors := count.Factors{Dim: dim, Exponent: new(0.5), Iterations: 2, Seed: cfg.Seed, Threads: cfg.Threads}
		return count.SVD(ctx, counts, count.SVDConfig{Factors: factors})
	})
}

// start adds the first vectors, at a usual length, to the small random ones.
func (f *fit) start(first *embedding.Model) error {
	const length = 2
	if f.fitBiases(); first == nil {
		return nil
	}
	return first.View(func(d *embedding.Data) error {
		for id := range d.Vocab.Len() {
			unit, word, context := slices.Clone(d.Row(id)), f.matrix.Row(f.wordRow(id)), f.matrix.Row(f.contextRow(id))
			embedding.Normalize(unit)
			simd.Mix(word[:len(unit)], unit, 1, length)
			simd.Mix(context[:len(unit)], unit, 1, length)
		}
		return nil
	})
}

// fitBiases starts the biases near their best for vectors of zero, by turns
// setting those of the words and of the contexts to their cells' mean error.
// Otherwise the vectors would first have to stand in for them.
func (f *fit) fitBiases() {
	sums := make([][2]float32, len(f.states))
	for turn := range 4 {
		byWord := turn%2 == 0
		clear(sums)
		parallel.For(f.Threads, f.side, func(_, band int) {
			for other := range f.side {
				b := &f.blocks[other*f.side+band]
				if byWord {
					b = &f.blocks[band*f.side+other]
				}
				for _, r := range b.runs {
					for _, c := range b.cells[r.from:r.to] {
						s := &sums[c.row]
						if byWord {
							s = &sums[r.row]
						}
						s[0] += c.weight * (c.target - f.states[r.row].bias - f.states[c.row].bias)
						s[1] += c.weight
					}
				}
			}
		})
		for row, s := range sums {
			if step := s[0] / s[1]; s[1] > 0 && turn == 0 {
				f.states[row].bias = step / 2 // the contexts take the other half
			} else if s[1] > 0 {
				f.states[row].bias += step
			}
		}
	}
}
