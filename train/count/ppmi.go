package count

import (
	"cmp"
	"errors"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/train"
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
		train.InRange("min-pmi", c.MinPMI, 0, 100), train.InRange("shift", c.Shift, 1e-6, 1e6),
		train.InRange("add-smoothing", c.Additive, 0, 1), train.InRange("smoothing", c.Smoothing, 0.01, 2),
	)
}

// PPMI returns the sparse model of a model of counts' PPMI.
func PPMI(counts *embedding.Model, cfg PPMIConfig) (*embedding.Model, error) {
	return Derive(counts, func(cells *embedding.Sparse, d *embedding.Data) (err error) {
		d.Dim, d.Training = cells.Width, provenance.Extend(d.Training, "ppmi", cfg.WithDefaults())
		d.Sparse, err = cfg.Apply(cells)
		return err
	})
}

// Apply returns the PPMI of a matrix of counts.
func (c PPMIConfig) Apply(counts *embedding.Sparse) (*embedding.Sparse, error) {
	if err := cmp.Or(c.Validate(), machine.Need(counts.Bytes(), "the matrix of PPMI", smallerMatrix)); err != nil {
		return nil, err
	}
	c = c.WithDefaults()
	rows, columns := make([]float64, counts.Rows()), make([]float64, counts.Width)
	for i := range rows {
		cols, values := counts.Row(i)
		sum := 0.0
		for k, x := range values {
			sum += float64(x)
			columns[cols[k]] += float64(x)
		}
		rows[i] = 1 / sum
	}
	total := 0.0
	for j, sum := range columns {
		columns[j] = math.Pow(sum, c.Smoothing)
		total += columns[j]
	}
	for j, smoothed := range columns {
		columns[j] = 1 / ((smoothed/total + c.Additive) * c.Shift)
	}
	least := math.Exp(c.MinPMI) * (1 + 1e-9) // so that rounding keeps no cell of PMI 0
	ppmi := counts.Map(c.Threads, func(i int, j uint32, x float32) (float32, bool) {
		if ratio := float64(x) * rows[i] * columns[j]; ratio > least {
			return float32(math.Log(ratio)), true
		}
		return 0, false
	})
	if len(ppmi.Values) == 0 {
		return nil, errors.New("no pair of words has a PMI above the threshold; lower --shift, --min-pmi or --add-smoothing, or add text")
	}
	return ppmi, nil
}
