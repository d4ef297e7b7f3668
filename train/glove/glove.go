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
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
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
	Matrix   count.Matrix         `json:"matrix"`
	PPMI     count.PPMIConfig     `json:"-"`
	Vectors  count.Vectors        `json:"vectors"`
	Seed     uint64               `json:"seed"`
	Threads  int                  `json:"-"`
	Progress func(train.Progress) `json:"-"`
}

// Defaults holds the default options.
var Defaults = Config{Dim: 100, Epochs: 5, Rate: 0.05, XMax: 10, Matrix: count.RawCounts, Vectors: count.SumVectors}

func (c Config) withDefaults() Config {
	d := Defaults
	c.Dim, c.Epochs, c.Rate, c.XMax = cmp.Or(c.Dim, d.Dim), cmp.Or(c.Epochs, d.Epochs), cmp.Or(c.Rate, d.Rate), cmp.Or(c.XMax, d.XMax)
	c.Matrix, c.Vectors, c.PPMI.Threads = cmp.Or(c.Matrix, d.Matrix), cmp.Or(c.Vectors, d.Vectors), c.Threads
	if c.Progress == nil {
		c.Progress = func(train.Progress) {}
	}
	return c
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	c = c.withDefaults()
	return cmp.Or(
		train.InRange("dim", c.Dim, 1, train.MaxDim), train.InRange("epochs", c.Epochs, 1, 1e6),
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
	first, err := firstVectors(ctx, counts, cfg)
	if err != nil {
		return nil, err
	}
	return count.Derive(counts, func(cells *embedding.Sparse, d *embedding.Data) (err error) {
		if cfg.Matrix == count.PPMIMatrix {
			d.Training = train.Extend(d.Training, "", cfg.PPMI.WithDefaults())
			if cells, err = cfg.PPMI.Apply(cells); err != nil {
				return err
			}
		}
		if err := train.CheckMemory(uint64(cells.Rows())*uint64(16*cfg.Dim+128)+20*uint64(len(cells.Values)), cells.Rows(), cfg.Dim); err != nil {
			return err
		}
		machine.Release(cells.Bytes())
		f := newFit(cells, cfg)
		if err := f.start(first); err != nil {
			return err
		}
		d.Training = train.Extend(d.Training, "glove", cfg)
		if d.Training.Loss, err = f.run(ctx); err != nil {
			return err
		}
		return f.export(d)
	})
}

// run takes the diagonals of blocks in a new order each epoch.
func (f *fit) run(ctx context.Context) (losses []float64, err error) {
	r := rand.New(rand.NewPCG(f.Seed, 1))
	for epoch := range f.Epochs {
		var total sgd.Loss
		byBlock := make([]sgd.Loss, f.side)
		for n, shift := range r.Perm(f.side) {
			parallel.For(f.Threads, f.side, func(core, column int) {
				byBlock[column] = f.workers[core].train(&f.blocks[(column+shift)%f.side*f.side+column])
			})
			for _, loss := range byBlock {
				total.Add(loss)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			done := (float64(epoch) + float64(n+1)/float64(f.side)) / float64(f.Epochs)
			f.Progress(train.Progress{Epoch: epoch + 1, Epochs: f.Epochs, EpochEnded: n+1 == f.side, Done: done, Loss: total.Mean()})
		}
		if losses = append(losses, total.Mean()); math.IsNaN(total.Sum) || total.Mean() > 1e4 {
			return nil, train.Diverged(fmt.Sprintf("the loss of epoch %d is %.3g", epoch+1, total.Mean()), f.Rate)
		}
	}
	return losses, nil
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
		for i, x := range outputs {
			vectors[i] += x
		}
	}
	if sign := cmp.Or(train.BlowUp(vectors, f.Dim), train.BlowUp(outputs, f.Dim), train.BlowUp(biases, 1), train.BlowUp(outputBiases, 1)); sign != "" {
		return train.Diverged(sign, f.Rate)
	}
	d.Dim, d.Vectors = f.Dim, vectors
	d.Arrays = map[string]embedding.Array{
		embedding.OutputArray: embedding.ArrayOf(outputs, n, f.Dim),
		embedding.BiasArray:   embedding.ArrayOf(biases), embedding.OutputBiasArray: embedding.ArrayOf(outputBiases),
	}
	return nil
}
