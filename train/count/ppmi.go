package count

import (
	"cmp"
	"errors"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train/internal/derive"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// PPMIConfig shapes positive pointwise mutual information:
//
//	PMI(x, y) = ln( p(x,y) / (p(x)·(q(y) + Additive)) ) − ln Shift
//
// where q is the contexts' share raised to Smoothing and scaled to a sum of 1.
// Cells that are not above MinPMI are dropped. A zero field takes its default.
type PPMIConfig struct {
	MinPMI float64 `json:"min_pmi"`
	// Shift is Levy and Goldberg's k, 1 by default.
	Shift    float64 `json:"shift"`
	Additive float64 `json:"add_smoothing"`
	// Smoothing is 0.75 by default, and 1 for none.
	Smoothing float64 `json:"smoothing"`
	Threads   int     `json:"-"`
}

// WithDefaults fills the zero fields.
func (c PPMIConfig) WithDefaults() PPMIConfig {
	c.Shift, c.Smoothing = cmp.Or(c.Shift, 1), cmp.Or(c.Smoothing, 0.75)
	return c
}

// Validate reports the first option that is out of range.
func (c PPMIConfig) Validate() error {
	c = c.WithDefaults()
	return cmp.Or(
		option.InRange("min_pmi", c.MinPMI, 0, 100), option.InRange("shift", c.Shift, 1e-6, 1e6),
		option.InRange("add_smoothing", c.Additive, 0, 1), option.InRange("smoothing", c.Smoothing, 0.01, 2),
	)
}

// PPMI returns the sparse model of a model of counts' PPMI.
func PPMI(counts *embedding.Model, cfg PPMIConfig) (*embedding.Model, error) {
	d, err := derive.FromCounts(counts, func(cells *matrix.Sparse, d *embedding.Data) error {
		d.Dim = cells.Width
		d.Training = provenance.Extend(d.Training, "ppmi", cfg.WithDefaults())
		ppmi, err := cfg.apply(cells)
		d.Sparse = (*index.Sparse)(ppmi)
		return err
	})
	if err != nil {
		return nil, err
	}
	return embedding.New(d)
}

// apply returns the PPMI of a matrix of counts.
func (c PPMIConfig) apply(counts *matrix.Sparse) (*matrix.Sparse, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if err := machine.Need(counts.Bytes(), "the matrix of PPMI", smallerMatrix); err != nil {
		return nil, err
	}
	c = c.WithDefaults()
	byRow, byColumn := c.factors(counts)
	threshold := math.Exp(c.MinPMI) * (1 + 1e-9) // so that rounding keeps no cell of PMI 0
	ppmi := counts.Map(c.Threads, func(i int, j uint32, x float32) (float32, bool) {
		if ratio := float64(x) * byRow[i] * byColumn[j]; ratio > threshold {
			return float32(math.Log(ratio)), true
		}
		return 0, false
	})
	if len(ppmi.Values) == 0 {
		return nil, errors.New("no pair of words has a PMI above the threshold; lower `shift`, `min_pmi` or `add_smoothing`, or add text")
	}
	return ppmi, nil
}

// factors returns those in e^PMI(i, j) = count·byRow[i]·byColumn[j].
func (c PPMIConfig) factors(counts *matrix.Sparse) (byRow, byColumn []float64) {
	byRow = make([]float64, counts.Rows())
	columnSums := make([]float64, counts.Width)
	for i := range byRow {
		columns, values := counts.Row(i)
		rowSum := 0.0
		for k, x := range values {
			rowSum += float64(x)
			columnSums[columns[k]] += float64(x)
		}
		byRow[i] = 1 / rowSum
	}
	total := 0.0
	for j, sum := range columnSums {
		columnSums[j] = math.Pow(sum, c.Smoothing)
		total += columnSums[j]
	}
	byColumn = make([]float64, counts.Width)
	for j, smoothed := range columnSums {
		byColumn[j] = 1 / ((smoothed/total + c.Additive) * c.Shift)
	}
	return byRow, byColumn
}
