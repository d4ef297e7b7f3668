// Package glove fits GloVe (Pennington, Socher and Manning 2014) to counts. It minimises
//
//	Σ f(X)·(w·c + b_w + b_c − ln X)², with f(X) = min(1, (X/XMax)^0.75)
//
// by AdaGrad, with one sum of squares for each vector. The matrix is cut into
// blocks that fit the cache, and the blocks that run at once share no row and no
// column. So the result is the same bytes on any number of threads. The vectors
// start from an SVD; see firstVectors.
package glove

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/loop"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// Counting is the way to count that suits GloVe.
var Counting = count.Config{Window: 15, Weights: count.Harmonic, Sample: train.NoSubsampling}

// Config holds the options. A zero field takes its value from [Defaults].
type Config struct {
	Dim    int     `json:"dim"`
	Epochs int     `json:"epochs"`
	Rate   float64 `json:"rate"`
	XMax   float64 `json:"x_max"`
	// Matrix is the counts, or for [count.PPMIMatrix] X = exp(PPMI).
	Matrix        count.Matrix     `json:"matrix"`
	PPMI          count.PPMIConfig `json:"-"`
	Vectors       count.Vectors    `json:"vectors"`
	Seed          uint64           `json:"seed"`
	Threads       int              `json:"-"`
	train.Control `json:"-"`
}

// Defaults holds the default options.
var Defaults = Config{Dim: 100, Epochs: 5, Rate: 0.05, XMax: 10, Matrix: count.RawCounts, Vectors: count.SumVectors}

func (c Config) withDefaults() Config {
	d := Defaults
	c.Dim, c.Epochs, c.Rate, c.XMax = cmp.Or(c.Dim, d.Dim), cmp.Or(c.Epochs, d.Epochs), cmp.Or(c.Rate, d.Rate), cmp.Or(c.XMax, d.XMax)
	c.Matrix, c.Vectors, c.PPMI.Threads = cmp.Or(c.Matrix, d.Matrix), cmp.Or(c.Vectors, d.Vectors), c.Threads
	return c
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	c = c.withDefaults()
	return cmp.Or(
		train.InRange("dim", c.Dim, 1, check.MaxDim), train.InRange("epochs", c.Epochs, 1, check.MaxEpochs),
		train.InRange("rate", c.Rate, 1e-6, 1e6), train.InRange("x-max", c.XMax, 1e-6, 1e9), c.PPMI.Validate(),
		train.OneOf("matrix", c.Matrix, count.RawCounts, count.PPMIMatrix), train.OneOf("vectors", c.Vectors, count.WordVectors, count.SumVectors),
	)
}

// Train returns the vectors of a model of counts; see [count.Contexts].
func Train(ctx context.Context, counts *embedding.Model, cfg Config) (*embedding.Model, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg = cfg.withDefaults()
	err := counts.View(func(d *embedding.Data) error { return cfg.checkMemory(cmp.Or(d.Sparse, &embedding.Sparse{})) }) // before the long SVD
	var first *embedding.Model
	if err == nil && !cfg.Checkpoint.Resumes() {
		first, err = firstVectors(ctx, counts, cfg)
	}
	if err != nil {
		return nil, err
	}
	return count.Derive(counts, func(cells *embedding.Sparse, d *embedding.Data) (err error) {
		if cfg.Matrix == count.PPMIMatrix {
			d.Training = provenance.Extend(d.Training, "", cfg.PPMI.WithDefaults())
			if cells, err = cfg.PPMI.Apply(cells); err != nil {
				return err
			}
		}
		machine.Release(cells.Bytes())
		if err := cfg.checkMemory(cells); err != nil {
			return err
		}
		f := newFit(cells, cfg)
		d.Training = provenance.Extend(d.Training, "glove", cfg)
		l := f.newLoop(d)
		resumed, err := l.Resume()
		if err == nil && !resumed {
			err = f.start(first)
		}
		if err == nil {
			d.Training.Loss, err = l.Run(ctx)
		}
		if err != nil {
			return err
		}
		return f.export(d)
	})
}

// checkMemory allows for the blocks, the parameters and their copy in the model.
func (c Config) checkMemory(cells *embedding.Sparse) error {
	return check.Memory(2*cells.Bytes()+uint64(cells.Rows())*uint64(16*c.Dim+128), cells.Rows(), c.Dim)
}

// newLoop takes the diagonals of blocks in a new order each epoch.
func (f *fit) newLoop(d *embedding.Data) *loop.Loop {
	byBlock := make([]sgd.Loss, f.side)
	return &loop.Loop{
		Control: f.Control, Epochs: f.Epochs, Steps: f.side, MaxLoss: 1e4, Rate: &f.Rate,
		State: [][]byte{raw.Bytes(f.matrix.Slice(0, len(f.states)).Data), raw.Memory(f.states)},
		Step: func(epoch, step int) (total sgd.Loss, _ error) {
			shift := rand.New(rand.NewPCG(f.Seed, ^uint64(epoch))).Perm(f.side)[step]
			parallel.For(f.Threads, f.side, func(core, column int) {
				byBlock[column] = f.workers[core].train(&f.blocks[(column+shift)%f.side*f.side+column])
			})
			for _, loss := range byBlock {
				total.Add(loss)
			}
			return total, nil
		},
		Snapshot: func() (*embedding.Model, error) {
			snapshot := *d
			if err := f.export(&snapshot); err != nil {
				return nil, err
			}
			return embedding.New(snapshot)
		},
		Identify: func() (loop.Identity, error) {
			return loop.Identify(d.Training, map[string]loop.Hasher{"the corpus, or the way to count it,": func() (uint64, error) {
				hash := d.Vocab.Hash()
				for _, b := range f.blocks {
					hash = xxh3.HashSeed(raw.Memory(b.runs), xxh3.HashSeed(raw.Memory(b.cells), hash))
				}
				return hash, nil
			}})
		},
	}
}

func (f *fit) export(d *embedding.Data) error {
	n := d.Vocab.Len()
	vectors, outputs := make([]float32, 0, n*f.Dim), make([]float32, 0, n*f.Dim)
	biases, outputBiases := make([]float32, n), make([]float32, n)
	for id := range n {
		word, context := f.wordRow(id), f.contextRow(id)
		vectors, outputs = append(vectors, f.matrix.Row(word)...), append(outputs, f.matrix.Row(context)...)
		biases[id], outputBiases[id] = f.states[word].bias, f.states[context].bias
	}
	if f.Vectors == count.SumVectors {
		simd.Mix(vectors, outputs, 1, 1)
	}
	for _, rows := range []simd.Dense{simd.Packed(vectors, f.Dim), simd.Packed(outputs, f.Dim), simd.Packed(biases, 1), simd.Packed(outputBiases, 1)} {
		if err := check.Lengths(rows, f.Rate); err != nil {
			return err
		}
	}
	d.Dim, d.Vectors = f.Dim, vectors
	d.Arrays = map[string]embedding.Array{
		embedding.OutputArray: embedding.ArrayOf(outputs, n, f.Dim),
		embedding.BiasArray:   embedding.ArrayOf(biases), embedding.OutputBiasArray: embedding.ArrayOf(outputBiases),
	}
	return nil
}
