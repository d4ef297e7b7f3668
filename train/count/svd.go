package count

import (
	"cmp"
	"context"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/svd"
	"github.com/wordloom/wordloom/option"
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
	return FromModel(counts, 0, cfg.Threads).SVD(ctx, cfg)
}

// SVD returns the dense model of a source of counts' truncated SVD.
func (s Source) SVD(ctx context.Context, cfg SVDConfig) (*embedding.Model, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg.Matrix = cmp.Or(cfg.Matrix, PPMIMatrix)
	cfg.Vectors = cmp.Or(cfg.Vectors, WordVectors)
	var (
		d embedding.Data
		a svd.Streams
	)
	defer a.Close()
	// Only copies leave this step, so that the counts take no room beside the SVD.
	err := derive.Source(s).LendCounts(ctx, func(counts derive.Table) (err error) {
		d = counts.Data
		if err := cfg.checkMemory(counts.Cells); err != nil {
			return err
		}
		a, err = cfg.weigh(ctx, counts, &d)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := cfg.factorize(ctx, a, cfg.Vectors, &d); err != nil {
		return nil, err
	}
	d.Training = provenance.Extend(d.Training, "svd", cfg)
	return embedding.New(d)
}

// weighting changes the cells of a matrix in place, by its rows or by its columns to the same effect.
type weighting struct {
	ofRow, ofColumn func(at int, others []uint32, values []float32)
}

// weigh returns the matrix to factorise, to be closed even after an error, and records how it was made.
func (c *SVDConfig) weigh(ctx context.Context, counts derive.Table, d *embedding.Data) (a svd.Streams, err error) {
	transposed, err := counts.Transpose(ctx)
	if err != nil {
		return a, err
	}
	defer transposed.Close()
	w, err := c.weighting(ctx, svd.Streams{Rows: counts.Cells, Columns: transposed}, d)
	if err != nil {
		return a, err
	}
	if a.Rows, err = counts.Cells.Map(ctx, w.ofRow); err != nil {
		return a, err
	}
	if a.Rows.Cells() == 0 {
		return a, errNoPMI
	}
	a.Columns, err = transposed.Map(ctx, w.ofColumn)
	return a, err
}

func (c *SVDConfig) weighting(ctx context.Context, counts svd.Streams, d *embedding.Data) (weighting, error) {
	switch c.Matrix {
	case RawCounts:
		unchanged := func(int, []uint32, []float32) {}
		return weighting{unchanged, unchanged}, nil
	case Normalized:
		lengths, err := byRows(ctx, counts.Rows, lengthOf)
		return weighting{
			ofRow: func(i int, _ []uint32, values []float32) { divide(values, lengths[i]) },
			ofColumn: func(_ int, rows []uint32, values []float32) {
				for k, i := range rows {
					divide(values[k:k+1], lengths[i])
				}
			},
		}, err
	default:
		c.PPMI.Shift = cmp.Or(c.PPMI.Shift, DefaultShift)
		c.DampRare = cmp.Or(c.DampRare, DefaultDampRare)
		d.Training = provenance.Extend(d.Training, "", c.PPMI.WithDefaults())
		p, err := c.PPMI.fit(ctx, counts.Rows, counts.Columns)
		return c.dampRare(p, d.Vocab.Counts), err
	}
}

// dampRare returns the weighting by PPMI, with the factors of [SVDConfig.DampRare].
func (c *SVDConfig) dampRare(p *pmi, counts []uint64) weighting {
	byRow, byColumn := make([]float32, len(counts)), make([]float32, len(counts))
	parallel.Ranges(c.Threads, len(counts), 1024, func(_, from, to int) {
		for id := from; id < to; id++ {
			share := min(1, float64(counts[id])/float64(c.DampRare))
			byRow[id], byColumn[id] = float32(math.Pow(share, 0.35)), float32(math.Pow(share, 0.15))
		}
	})
	return weighting{
		ofRow: func(i int, columns []uint32, values []float32) {
			p.ofRow(i, columns, values)
			for k, j := range columns {
				values[k] *= byRow[i] * byColumn[j]
			}
		},
		ofColumn: func(j int, rows []uint32, values []float32) {
			p.ofColumn(j, rows, values)
			for k, i := range rows {
				values[k] *= byRow[i] * byColumn[j]
			}
		},
	}
}

func lengthOf(values []float32) float64 {
	squares := 0.0
	for _, x := range values {
		squares += float64(x) * float64(x)
	}
	return math.Sqrt(squares)
}

func divide(values []float32, by float64) {
	for k, x := range values {
		values[k] = float32(float64(x) / by)
	}
}
