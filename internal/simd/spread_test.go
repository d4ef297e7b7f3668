package simd

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSpreadMatchesItsDefinition(t *testing.T) {
	eachKernelSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(7, 8))
		for _, dim := range testDims {
			m, x := randomMatrix(r, 5, dim), randomMatrix(r, 1, dim)
			rows, coef := []uint32{3, 0, 3, 4}, randomFloats(r, 4)
			want := slices.Clone(m.Data)
			for j, row := range rows {
				for k, y := range x.Row(0) {
					want[int(row)*Stride(dim)+k] += coef[j] * y
				}
			}
			m.Spread(x.Line(0), rows, coef)
			m.Spread(x.Line(0), nil, nil)
			assertClose(t, fmt.Sprint("Spread ", dim), m.Data, want, 1e-5)
		}
	})
}
