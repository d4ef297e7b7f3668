package count

import (
	"cmp"
	"context"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/svd"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/check"
)

// Factors holds the options of a truncated SVD. A zero field takes its default.
type Factors struct {
	Dim int `json:"dim"`
	// Exponent is p in the vectors U·S^p.
	Exponent *float64 `json:"exponent"`
	// Iterations is the number of power iterations. By default a small matrix
	// gets more, which makes its singular values nearly exact.
	Iterations int                  `json:"iterations"`
	Seed       uint64               `json:"seed"`
	Threads    int                  `json:"-"`
	Progress   func(train.Progress) `json:"-"`
}

// Defaults of [Factors] and [SVDConfig].
const (
	DefaultDim      = 100
	DefaultShift    = 0.5
	DefaultDampRare = 1000
	DefaultExponent = 0.3
)

// Validate reports the first option that is out of range.
func (f Factors) Validate() error {
	const maxDim = 4096 // the small dense algebra is cubic in it
	return cmp.Or(
		option.InRange("dim", cmp.Or(f.Dim, DefaultDim), 1, maxDim), option.InRange("iterations", f.Iterations, 0, 1000),
		option.InRange("exponent", *cmp.Or(f.Exponent, new(DefaultExponent)), 0, 2),
	)
}

// affordableIterations returns as many as a fixed amount of work allows, from 4 to 40.
func affordableIterations(m *matrix.Stream, dim int) int {
	const budget = 4e9
	basis := svd.Basis(dim)
	// For each vector of the basis: a sparse product, and dense ones that run 8 times as fast.
	sparse, dense := float64(m.Cells()), float64(basis)*float64(m.Rows()+m.Width+50*basis)
	work := float64(basis) * (sparse + dense/8)
	return int(max(4, min(40, budget/work)))
}

// checkMemory refuses a matrix whose factors would not fit.
func (f *Factors) checkMemory(m *matrix.Stream) error {
	dim := cmp.Or(f.Dim, DefaultDim)
	return check.Memory(svd.DenseBytes(m.Rows(), m.Width, dim), m.Rows(), dim)
}

// factorize fills d's vectors from the rows of a, and f's zero fields.
func (f *Factors) factorize(ctx context.Context, a svd.Streams, vectors Vectors, d *embedding.Data) error {
	m := a.Rows
	f.Dim = cmp.Or(f.Dim, DefaultDim)
	f.Exponent = cmp.Or(f.Exponent, new(DefaultExponent))
	f.Iterations = cmp.Or(f.Iterations, affordableIterations(m, f.Dim))
	if err := f.checkMemory(m); err != nil {
		return err
	}
	result, err := a.Decompose(ctx, svd.Options{
		Dim: f.Dim, Iterations: f.Iterations, Threads: f.Threads, Seed: f.Seed,
		Progress: func(done int) {
			if f.Progress != nil {
				steps := f.Iterations + 1
				f.Progress(train.Progress{Epoch: done, Epochs: steps, EpochEnded: true, Done: float64(done) / float64(steps)})
			}
		},
	})
	if err != nil {
		return err
	}
	singular, scales := make([]float32, f.Dim), make([]float32, f.Dim)
	for k, s := range result.Values {
		singular[k], scales[k] = float32(s), float32(math.Pow(s, *f.Exponent))
	}
	parallel.Ranges(f.Threads, m.Rows(), 512, func(_, from, to int) {
		for i := uint32(from); i < uint32(to); i++ {
			row := result.U.Row(i)[:f.Dim]
			for k, x := range row {
				if vectors == SumVectors {
					x += result.V.Row(i)[k]
				}
				row[k] = x * scales[k]
			}
		}
	})
	d.Dim, d.Vectors = f.Dim, result.U.Data[:m.Rows()*f.Dim] // packed in place
	for i := range m.Rows() {
		copy(d.Row(i), result.U.Row(uint32(i)))
	}
	d.Arrays = map[string]embedding.Array{embedding.SingularArray: embedding.ArrayOf(singular)}
	return nil
}
