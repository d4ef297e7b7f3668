package count

import (
	"cmp"
	"context"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/svd"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/derive"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// Matrix is what is made of counts before they are factorised.
type Matrix string

// The matrices.
const (
	PPMIMatrix Matrix = "ppmi"
	RawCounts  Matrix = "counts"
	// Normalized has each word's counts scaled to length 1.
	Normalized Matrix = "normalized"
)

// Vectors says which side of a factorisation makes the model.
type Vectors string

// A word's own vector, or that plus its vector as a context.
const (
	WordVectors Vectors = "word"
	SumVectors  Vectors = "sum"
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

// SVDConfig holds the options of [SVD]. A zero field takes its default.
type SVDConfig struct {
	Factors
	Matrix Matrix `json:"matrix"`
	// PPMI's Shift is [DefaultShift] here.
	PPMI PPMIConfig `json:"-"`
	// DampRare lets the PPMI of rare words, which is mostly noise, count for less:
	// where a word's count is the share s < 1 of this, its row is scaled by s^0.35
	// and its column by s^0.15. 1 scales nothing.
	DampRare int     `json:"damp_rare,omitempty"`
	Vectors  Vectors `json:"vectors"`
}

// Validate reports the first option that is out of range.
func (c SVDConfig) Validate() error {
	return cmp.Or(c.Factors.Validate(), c.PPMI.Validate(), option.InRange("damp_rare", c.DampRare, 0, math.MaxInt32),
		option.OneOf("matrix", cmp.Or(c.Matrix, PPMIMatrix), PPMIMatrix, RawCounts, Normalized),
		option.OneOf("vectors", cmp.Or(c.Vectors, WordVectors), WordVectors, SumVectors))
}

// SVD returns the dense model of a model of counts' truncated SVD.
func SVD(ctx context.Context, counts *embedding.Model, cfg SVDConfig) (*embedding.Model, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg.Matrix = cmp.Or(cfg.Matrix, PPMIMatrix)
	cfg.Vectors = cmp.Or(cfg.Vectors, WordVectors)
	cfg.PPMI.Threads = cfg.Threads
	// Only a copy leaves this step, so that counts that the caller no longer
	// needs are not in memory beside the SVD.
	var cells *matrix.Sparse
	d, err := derive.FromCounts(counts, func(counted *matrix.Sparse, d *embedding.Data) (err error) {
		machine.Release(counted.Bytes())
		if err := check.Memory(counted.Bytes(), counted.Rows(), cmp.Or(cfg.Dim, DefaultDim)); err != nil {
			return err
		}
		cells, err = cfg.weigh(counted, d)
		return err
	})
	if err != nil {
		return nil, err
	}
	machine.Release(cells.Bytes())
	if err := cfg.factorize(ctx, cells, cfg.Vectors, &d); err != nil {
		return nil, err
	}
	d.Training = provenance.Extend(d.Training, "svd", cfg)
	return embedding.New(d)
}

// weigh returns the matrix to factorise, and records how it was made.
func (c *SVDConfig) weigh(counts *matrix.Sparse, d *embedding.Data) (*matrix.Sparse, error) {
	switch c.Matrix {
	case RawCounts:
		return counts.Map(c.Threads, func(_ int, _ uint32, x float32) (float32, bool) { return x, true }), nil
	case Normalized:
		return unitRows(counts, c.Threads), nil
	default:
		c.PPMI.Shift = cmp.Or(c.PPMI.Shift, DefaultShift)
		c.DampRare = cmp.Or(c.DampRare, DefaultDampRare)
		d.Training = provenance.Extend(d.Training, "", c.PPMI.WithDefaults())
		ppmi, err := c.PPMI.apply(counts)
		if err != nil {
			return nil, err
		}
		dampRare(ppmi, d.Vocab.Counts, c.DampRare, c.Threads)
		return ppmi, nil
	}
}

func dampRare(m *matrix.Sparse, counts []uint64, full, threads int) {
	share := func(id int) float64 { return min(1, float64(counts[id])/float64(full)) }
	byColumn := make([]float32, len(counts))
	for id := range counts {
		byColumn[id] = float32(math.Pow(share(id), 0.15))
	}
	m.EachRow(threads, func(i int) {
		columns, values := m.Row(i)
		byRow := float32(math.Pow(share(i), 0.35))
		for k, column := range columns {
			values[k] *= byRow * byColumn[column]
		}
	})
}

func unitRows(m *matrix.Sparse, threads int) *matrix.Sparse {
	squares := make([]float64, m.Rows())
	m.EachRow(threads, func(i int) {
		_, values := m.Row(i)
		for _, x := range values {
			squares[i] += float64(x) * float64(x)
		}
	})
	return m.Map(threads, func(i int, _ uint32, x float32) (float32, bool) {
		return float32(float64(x) / math.Sqrt(squares[i])), x != 0
	})
}

// affordableIterations returns as many as a fixed amount of work allows, from 4 to 40.
func affordableIterations(m *matrix.Sparse, dim int) int {
	const budget = 4e9
	basis := svd.Basis(dim)
	// For each vector of the basis: a sparse product, and dense ones that run 8 times as fast.
	sparse, dense := float64(len(m.Values)), float64(basis)*float64(m.Rows()+m.Width+50*basis)
	work := float64(basis) * (sparse + dense/8)
	return int(max(4, min(40, budget/work)))
}

// factorize fills d's vectors from the rows of m, and f's zero fields.
func (f *Factors) factorize(ctx context.Context, m *matrix.Sparse, vectors Vectors, d *embedding.Data) error {
	f.Dim = cmp.Or(f.Dim, DefaultDim)
	f.Exponent = cmp.Or(f.Exponent, new(DefaultExponent))
	f.Iterations = cmp.Or(f.Iterations, affordableIterations(m, f.Dim))
	if err := check.Memory(svd.Bytes(m, f.Dim), m.Rows(), f.Dim); err != nil {
		return err
	}
	result, err := svd.Decompose(ctx, m, svd.Options{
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
	d.Dim, d.Vectors = f.Dim, result.U.Data[:m.Rows()*f.Dim] // packed in place
	for i := range m.Rows() {
		for k, x := range result.U.Row(uint32(i))[:f.Dim] {
			if vectors == SumVectors {
				x += result.V.Row(uint32(i))[k]
			}
			d.Vectors[i*f.Dim+k] = x * scales[k]
		}
	}
	d.Arrays = map[string]embedding.Array{embedding.SingularArray: embedding.ArrayOf(singular)}
	return nil
}
