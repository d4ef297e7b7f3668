package count

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/wordloom/wordloom/embedding"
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
	// Threads is for [PPMI]. A [Source] has its own.
	Threads int `json:"-"`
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
	return FromModel(counts, 0, cfg.Threads).PPMI(cfg).Model(context.Background())
}

// PPMI is the PPMI of a source of counts.
func (s Source) PPMI(cfg PPMIConfig) Source {
	return Source(derive.NewSource(func(ctx context.Context, use func(derive.Table) error) error {
		if err := cfg.Validate(); err != nil {
			return err
		}
		return derive.Source(s).LendCounts(ctx, func(t derive.Table) error {
			transposed, err := t.Transpose(ctx)
			if err != nil {
				return err
			}
			p, err := cfg.fit(ctx, t.Cells, transposed)
			transposed.Close()
			if err != nil {
				return err
			}
			if t.Cells, err = t.Cells.Map(ctx, p.ofRow); err != nil {
				return err
			}
			defer t.Cells.Close()
			if t.Cells.Cells() == 0 {
				return errNoPMI
			}
			t.Symmetric, t.Data.Training = false, provenance.Extend(t.Data.Training, "ppmi", cfg.WithDefaults())
			return use(t)
		})
	}))
}

var errNoPMI = errors.New("no pair of words has a PMI above the threshold; lower `shift`, `min_pmi` or `add_smoothing`, or add text")

// pmi turns counts into PPMI, by e^PMI(i, j) = count·byRow[i]·byColumn[j].
type pmi struct {
	byRow, byColumn []float64
	threshold       float64 // of e^PMI
}

// fit returns the pmi of some counts, given with their transpose.
func (c PPMIConfig) fit(ctx context.Context, counts, transposed *matrix.Stream) (*pmi, error) {
	c = c.WithDefaults()
	byRow, err := byRows(ctx, counts, func(values []float32) float64 { return 1 / sumOf(values) })
	if err != nil {
		return nil, err
	}
	byColumn, err := byRows(ctx, transposed, func(values []float32) float64 { return math.Pow(sumOf(values), c.Smoothing) })
	if err != nil {
		return nil, err
	}
	total := sumOf(byColumn)
	for j, smoothed := range byColumn {
		byColumn[j] = 1 / ((smoothed/total + c.Additive) * c.Shift)
	}
	return &pmi{byRow, byColumn, math.Exp(c.MinPMI) * (1 + 1e-9)}, nil // so that rounding keeps no cell of PMI 0
}

// ofRow turns the counts of row i into their PPMI.
func (p *pmi) ofRow(i int, columns []uint32, values []float32) {
	for k, j := range columns {
		values[k] = p.positive(float64(values[k]) * p.byRow[i] * p.byColumn[j])
	}
}

// ofColumn turns the counts of column j into their PPMI.
func (p *pmi) ofColumn(j int, rows []uint32, values []float32) {
	for k, i := range rows {
		values[k] = p.positive(float64(values[k]) * p.byRow[i] * p.byColumn[j])
	}
}

func (p *pmi) positive(ratio float64) float32 {
	if ratio > p.threshold {
		return float32(math.Log(ratio))
	}
	return 0
}

// byRows returns a figure for each row.
func byRows(ctx context.Context, m *matrix.Stream, figure func(values []float32) float64) ([]float64, error) {
	figures := make([]float64, m.Rows())
	return figures, m.EachRow(ctx, func(i int, _ []uint32, values []float32) { figures[i] = figure(values) })
}

func sumOf[T float32 | float64](values []T) (sum float64) {
	for _, x := range values {
		sum += float64(x)
	}
	return sum
}
