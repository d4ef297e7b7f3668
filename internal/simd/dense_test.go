package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomFloats(r *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = r.Float32() - 0.5
	}
	return values
}

func randomMatrix(r *rand.Rand, rows, dim int) *Matrix {
	m := NewMatrix(rows, dim)
	for i := range rows {
		copy(m.Row(uint32(i)), randomFloats(r, dim))
	}
	return m
}

// eachKernelSet runs test on every set of kernels, the twin included.
func eachKernelSet(t *testing.T, test func(t *testing.T)) {
	defer func(k kernels) { active = k }(active)
	for _, active = range supported {
		t.Run(active.name, test)
	}
}

func TestRowSumsMatchTheirDefinition(t *testing.T) {
	eachKernelSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for _, dim := range testDims {
			for _, rows := range []int{0, 1, 16, 17, 50} {
				a, x := Packed(randomFloats(r, rows*dim), dim), randomMatrix(r, 1, dim)
				dots, squares := make([]float32, rows), make([]float32, rows)
				for i, y := range a.Data {
					dots[i/dim] += y * x.Data[i%dim]
					squares[i/dim] += y * y
				}
				got := make([]float32, rows)
				MatVec(got, a, x)
				assertClose(t, fmt.Sprint("MatVec ", rows, dim), got, dots, 1e-5)
				SquaredNorms(got, a)
				assertClose(t, fmt.Sprint("SquaredNorms ", rows, dim), got, squares, 1e-5)
			}
		}
	})
}

func TestProductsMatchTheirDefinition(t *testing.T) {
	eachKernelSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(3, 4))
		for _, dim := range testDims {
			for _, a := range []Dense{Packed(randomFloats(r, 20*7), 7), Packed(randomFloats(r, 3*12), 12).T()} {
				b, c := randomMatrix(r, a.Cols, dim), randomMatrix(r, a.Rows+1, dim)
				want := NewMatrix(a.Rows+1, dim)
				copy(want.Data, c.Data)
				scales, wantMax := randomFloats(r, a.Rows), make([]float32, dim)
				for j := range dim {
					wantMax[j] = -math.MaxFloat32
					for i := range a.Rows {
						for k := range a.Cols {
							want.Row(uint32(i))[j] += a.Data[i*a.RowStep+k*a.ColStep] * b.Row(uint32(k))[j]
						}
						wantMax[j] = max(wantMax[j], scales[i]*want.Row(uint32(i))[j])
					}
				}
				MulAdd(c, a, b)
				assertClose(t, fmt.Sprint("MulAdd ", dim), c.Data, want.Data, 1e-5)
				gotMax := make([]float32, Stride(dim))
				c.ColumnMax(gotMax, scales)
				assertClose(t, fmt.Sprint("ColumnMax ", dim), gotMax, wantMax, 1e-5)
			}
		}
	})
}

func BenchmarkMulAdd(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 6))
	a, x, c := Packed(randomFloats(r, 96*100), 100), randomMatrix(r, 100, 64), NewMatrix(96, 64)
	for b.Loop() {
		MulAdd(c, a, x)
	}
	b.ReportMetric(2*96*100*64*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}

func TestCoarseDotsAreWithinWhatWasLost(t *testing.T) {
	defer Use("") //nolint:errcheck // "" is always there
	for _, name := range Names() {
		_ = Use(name)
		for _, dim := range testDims {
			m, c, dots := newProblem(dim, 0).m, NewCoarse(48, dim), make([]float32, 32)
			var steps, losses [48]float32
			for i := range steps {
				steps[i], losses[i] = c.Set(i, m.Row(uint32(i)))
			}
			c.Dots(dots, 16, m.Data)
			for i := 16; i < 48; i++ {
				var want, square float64
				for k, x := range m.Row(0) {
					want, square = want+float64(x*m.Row(uint32(i))[k]), square+float64(x*x)
				}
				bound := float64(losses[i]) * math.Sqrt(square)
				if got := float64(dots[i-16] * steps[i]); math.Abs(got-want) > bound+1e-5 || bound > 0.001*float64(dim) {
					t.Fatalf("%s, dimension %d: got %v, want %v ± %v", name, dim, got, want, bound)
				}
			}
		}
	}
}

func TestAddProductsMatchesItsDefinition(t *testing.T) {
	eachKernelSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for _, dim := range testDims {
			for _, pairs := range []int{0, 1, 5} {
				m, a, b := randomMatrix(r, 6, dim), []uint32{1, 2, 2, 5, 4}[:pairs], []uint32{3, 2, 1, 4, 3}
				want := slices.Clone(m.Data)
				for j := range a {
					for k := range dim {
						want[k] += 0.5 * m.Row(a[j])[k] * m.Row(b[j])[k]
					}
				}
				m.AddProducts(new(uint32(0)), a, b, 0.5, []uint32{5})
				assertClose(t, fmt.Sprint("AddProducts ", pairs, dim), m.Data, want, 1e-5)
			}
		}
	})
}
