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
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/derive"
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
	c.Dim = cmp.Or(c.Dim, Defaults.Dim)
	c.Epochs = cmp.Or(c.Epochs, Defaults.Epochs)
	c.Rate = cmp.Or(c.Rate, Defaults.Rate)
	c.XMax = cmp.Or(c.XMax, Defaults.XMax)
	c.Matrix = cmp.Or(c.Matrix, Defaults.Matrix)
	c.Vectors = cmp.Or(c.Vectors, Defaults.Vectors)
	return c
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	c = c.withDefaults()
	return cmp.Or(
		option.InRange("dim", c.Dim, 1, check.MaxDim), option.InRange("epochs", c.Epochs, 1, check.MaxEpochs),
		option.InRange("rate", c.Rate, 1e-6, 1e6), option.InRange("x_max", c.XMax, 1e-6, 1e9), c.PPMI.Validate(),
		option.OneOf("matrix", c.Matrix, count.RawCounts, count.PPMIMatrix), option.OneOf("vectors", c.Vectors, count.WordVectors, count.SumVectors),
	)
}

// Train returns the vectors of a model of counts; see [count.Contexts].
func Train(ctx context.Context, counts *embedding.Model, cfg Config) (*embedding.Model, error) {
	return Fit(ctx, count.FromModel(counts, 0, cfg.Threads), cfg)
}

// Fit returns the vectors of a source of counts.
func Fit(ctx context.Context, counts count.Source, cfg Config) (*embedding.Model, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	var (
		f = &fit{Config: cfg.withDefaults()}
		d embedding.Data
	)
	defer func() { f.spool.Close() }()
	// Only the blocks leave this step, so that the counts take no room beside the training.
	err := derive.Source(counts).LendCounts(ctx, func(t derive.Table) (err error) {
		d, err = f.prepare(ctx, t)
		return err
	})
	if err != nil {
		return nil, err
	}
	l := f.newLoop(&d)
	resumed, err := l.Resume()
	if err == nil && !resumed {
		err = f.fitBiases(ctx)
	}
	if err != nil {
		return nil, err
	}
	if d.Training.Loss, err = l.Run(ctx); err != nil {
		return nil, err
	}
	if err := f.export(&d); err != nil {
		return nil, err
	}
	return embedding.New(d)
}

// prepare makes the parameters and the blocks, and returns the model's words and record.
func (f *fit) prepare(ctx context.Context, t derive.Table) (d embedding.Data, err error) {
	n := t.Cells.Rows()
	// The parameters and their copy in the model, checked before the long SVD.
	parameterBytes := uint64(n) * uint64(8*simd.Stride(f.Dim)+128)
	if err := check.Memory(parameterBytes+uint64(n)*uint64(8*f.Dim), n, f.Dim); err != nil {
		return d, err
	}
	var first *embedding.Model
	source := count.Source(t.Source())
	if !f.Checkpoint.Resumes() {
		if first, err = firstVectors(ctx, source, f.Config); err != nil {
			return d, err
		}
	}
	machine.Release(parameterBytes)
	f.allocate(n)
	if err := f.start(first); err != nil {
		return d, err
	}
	machine.Release(parameterBytes)
	if f.Matrix == count.PPMIMatrix {
		source = source.PPMI(f.PPMI)
	}
	err = derive.Source(source).Lend(ctx, func(t derive.Table) error {
		d = t.Data
		d.Training = provenance.Extend(d.Training, "glove", f.Config)
		return f.cut(ctx, t)
	})
	return d, err
}

// newLoop takes the diagonals of blocks in a new order each epoch.
func (f *fit) newLoop(d *embedding.Data) *loop.Loop {
	byBlock := make([]sgd.Loss, f.bands)
	return &loop.Loop{
		Control: f.Control, Epochs: f.Epochs, Steps: f.bands, MaxLoss: 1e4, Rate: &f.Rate,
		State: [][]byte{raw.Bytes(f.matrix.Slice(0, len(f.states)).Data), raw.Memory(f.states)},
		Step: func(epoch, step int) (total sgd.Loss, err error) {
			shift := rand.New(rand.NewPCG(f.Seed, ^uint64(epoch))).Perm(f.bands)[step]
			err = parallel.Try(f.Threads, f.bands, func(core, column int) error {
				b, err := f.workers[core].load((column+shift)%f.bands, column)
				if err == nil {
					byBlock[column] = f.workers[core].train(b)
				}
				return err
			})
			for _, loss := range byBlock {
				total.Add(loss)
			}
			return total, err
		},
		Snapshot: func() (*embedding.Model, error) {
			snapshot := *d
			if err := f.export(&snapshot); err != nil {
				return nil, err
			}
			return embedding.New(snapshot)
		},
		Identify: func() (loop.Identity, error) {
			hash := func() (uint64, error) { return f.hashBlocks(d.Vocab.Hash()) }
			return loop.Identify(d.Training, map[string]loop.Hasher{"the corpus, or the way to count it,": hash})
		},
	}
}

func (f *fit) hashBlocks(hash uint64) (uint64, error) {
	for i := range f.blocks {
		b, err := f.workers[0].load(i/f.bands, i%f.bands)
		if err != nil {
			return 0, err
		}
		hash = xxh3.HashSeed(raw.Memory(b.cells), hash)
		hash = xxh3.HashSeed(raw.Memory(b.runs), hash)
	}
	return hash, nil
}

func (f *fit) export(d *embedding.Data) error {
	n := d.Vocab.Len()
	vectors, outputs := make([]float32, n*f.Dim), make([]float32, n*f.Dim)
	biases, outputBiases := make([]float32, n), make([]float32, n)
	parallel.Ranges(f.Threads, n, 512, func(_, from, to int) {
		for id := from; id < to; id++ {
			word, context := f.wordRow(id), f.contextRow(id)
			copy(vectors[id*f.Dim:], f.matrix.Row(word))
			copy(outputs[id*f.Dim:], f.matrix.Row(context))
			biases[id], outputBiases[id] = f.states[word].bias, f.states[context].bias
		}
		if f.Vectors == count.SumVectors {
			simd.Mix(vectors[from*f.Dim:to*f.Dim], outputs[from*f.Dim:], 1, 1)
		}
	})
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
