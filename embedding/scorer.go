package embedding

import (
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// scorer multiplies blocks of rows by the columns of one panel.
type scorer struct {
	*space
	single  []*simd.Matrix // each column alone, if they are few
	panel   *simd.Matrix   // or else all, side by side
	dots    *simd.Matrix
	highest []float32
}

func (s *space) newScorer(probes []*probe) *scorer {
	dim, sc := s.rows.Cols, &scorer{space: s}
	var (
		columns  [][]float32
		supports []support
	)
	for _, p := range probes {
		columns, supports = append(columns, p.columns...), append(supports, slices.Repeat([]support{p.support}, len(p.columns))...)
	}
	if len(columns) <= fewColumns {
		sc.dots = simd.NewMatrix(len(columns), blockRows)
		for c, column := range columns {
			x := simd.NewMatrix(1, dim)
			supports[c].spread(x.Data, 1, column)
			sc.single = append(sc.single, x)
		}
		return sc
	}
	stride := simd.Stride(len(columns))
	sc.panel, sc.dots, sc.highest = simd.NewMatrix(dim, len(columns)), simd.NewMatrix(blockRows, len(columns)), make([]float32, stride)
	for c, column := range columns {
		supports[c].spread(sc.panel.Data[c:], stride, column)
	}
	return sc
}

// score returns the dot products, a row for each column. It may also return
// each column's highest cosine, so that most blocks need no closer look.
func (s *scorer) score(from, to int) (dots simd.Dense, highest []float32) {
	rows := s.rows.Slice(from, to)
	if s.panel == nil {
		for c, x := range s.single {
			dots := s.dots.Row(uint32(c))
			if s.sparse == nil {
				simd.MatVec(dots, rows, x)
			}
			for i := 0; s.sparse != nil && i < rows.Rows; i++ {
				dots[i] = s.sparse.Dot(s.id(from+i), x.Data)
			}
		}
		dots = s.dots.Dense()
		dots.Cols = rows.Rows
		return dots, nil
	}
	if s.sparse == nil {
		clear(s.dots.Data)
		simd.MulAdd(s.dots, rows, s.panel)
	}
	for i := 0; s.sparse != nil && i < rows.Rows; i++ {
		s.sparse.MulRow(s.dots, i, s.id(from+i), s.panel)
	}
	s.dots.ColumnMax(s.highest, s.scales[from:to])
	return s.dots.Dense().Slice(0, rows.Rows).T(), s.highest
}
