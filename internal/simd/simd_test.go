package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// problem is one random call of every training kernel.
type problem struct {
	m       *Matrix
	x, sums [4]uint32
	rows    []uint32
	coef    []Quad
}

func newProblem(dim, rows int) *problem {
	r := rand.New(rand.NewPCG(uint64(dim), uint64(rows)))
	p := &problem{m: NewMatrix(48, dim), rows: make([]uint32, rows), coef: make([]Quad, rows)}
	for i := range uint32(48) {
		for k := range dim {
			p.m.Row(i)[k] = r.Float32() - 0.5
		}
	}
	for i := range 4 { // rows repeat, as words do
		p.x[i], p.sums[i] = r.Uint32N(4), 4+r.Uint32N(4)
	}
	for j := range p.rows {
		p.rows[j] = 8 + r.Uint32N(40)
		for i := range 4 {
			p.coef[j][i] = r.Float32() - 0.5
		}
	}
	return p
}

func assertClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if diff := math.Abs(float64(got[i] - want[i])); !(diff <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %g, want %g", what, i, got[i], want[i])
		}
	}
}

var testDims = []int{1, 3, 4, 7, 8, 9, 15, 16, 17, 31, 33, 48, 50, 64, 65, 100, 128, 129, 300, 1000}

func TestKernelsAgreeWithTheirTwin(t *testing.T) {
	calls := map[string]func(k kernels, p *problem){
		"dots":     func(k kernels, p *problem) { k.dots(p.m, &p.x, p.rows, p.coef) },
		"exchange": func(k kernels, p *problem) { k.exchange(p.m, &p.x, &p.sums, p.rows, p.coef, p.sums[:]) },
		"in place": func(k kernels, p *problem) { k.exchange(p.m, &p.x, &p.x, p.rows, p.coef, nil) },
		"gather":   func(k kernels, p *problem) { k.gather(p.m, &p.sums, p.rows[len(p.rows)/3:], p.coef, p.rows) },
		"scatter":  func(k kernels, p *problem) { k.scatter(p.m, &p.x, p.rows[len(p.rows)/3:], p.coef, p.x[:]) },
		"copy": func(k kernels, p *problem) {
			rows, squares := p.rows[:min(8, len(p.rows))], make([]float32, 8+Lanes)
			k.copyRows(p.m, &p.m.Data[0], rows, squares)
			copy(Floats(p.coef), squares[:len(rows)])
		},
		"blend": func(k kernels, p *problem) {
			var blends []Blend
			for j, row := range p.rows {
				blends = append(blends, Blend{To: p.x[j%4], From: row, Keep: p.coef[j][0], Scale: p.coef[j][1]})
			}
			k.blend(p.m, blends)
		},
		"combine": func(k kernels, p *problem) {
			k.combine(&p.m.Row(1)[0], p.m, p.rows, unsafe.SliceData(Floats(p.coef)), p.x[:])
		},
		"mix":   func(k kernels, p *problem) { k.mix(p.m.Line(1), p.m.Line(2), 0.5, -3) },
		"times": func(k kernels, p *problem) { k.times(p.m.Line(1), p.m.Line(2)) },
		"tanh":  func(k kernels, p *problem) { k.scale(p.m.Data, &Quad{1, 5, 10, 99}); k.tanh(p.m.Data, &tanhConstants) },
		"slope": func(k kernels, p *problem) { k.tanhSlope(p.m.Line(1), p.m.Line(2)) },
		"dot": func(k kernels, p *problem) {
			var sums [lineFloats]float32
			k.dot(p.m.Line(1), p.m.Line(2), &sums)
			p.m.Data[0] = sumOf(&sums)
		},
		"repel": func(k kernels, p *problem) {
			g := Group{X: [GroupSize]float32{1, 2, 15: -3}, Y: [GroupSize]float32{0.5, 7: 4}}
			k.repel(&g, p.coef, 1)
			copy(p.m.Data, slices.Concat(g.ForceX[:], g.ForceY[:], g.Sum[:]))
		},
		"prefetch": func(k kernels, p *problem) { k.prefetch(p.m, p.rows); k.acquire(p.m, p.rows) },
		"logistic": func(k kernels, p *problem) {
			scores := make([]Quad, len(p.rows))
			portable.dots(p.m, &p.x, p.rows, scores)
			k.logistic(p.coef, scores, slices.Clone(p.coef), &Quad{1, 2, 0, 0.5}, &logisticConstants, -1.5)
		},
	}
	t.Log("kernels:", Names())
	for _, k := range native() {
		for name, call := range calls {
			for _, dim := range testDims {
				for _, rows := range []int{0, 4, 28, 72} {
					got, want := newProblem(dim, rows), newProblem(dim, rows)
					call(k, got)
					call(portable, want)
					what := fmt.Sprintf("%s %s, %d × %d", k.name, name, rows, dim)
					assertClose(t, what, got.m.Data, want.m.Data, 2e-5)
					assertClose(t, what, Floats(got.coef), Floats(want.coef), 2e-5)
				}
			}
		}
	}
}

// On numbers that bfloat16 holds, the rough kernels have nothing to cut. On others each factor loses under 2⁻⁷.
func TestRoughKernelsAgreeWithTheExactOnes(t *testing.T) {
	for _, k := range native() {
		for _, dim := range append(testDims, 192, 193, 400) {
			for mask, tolerance := range map[uint32]float64{0xffff0000: 2e-5, 0xffffffff: 0.03} {
				got, want := newProblem(dim, 28), newProblem(dim, 28)
				for _, p := range []*problem{got, want} {
					for _, floats := range [][]float32{p.m.Data, Floats(p.coef)} {
						for i, x := range floats {
							floats[i] = math.Float32frombits(math.Float32bits(x) & mask)
						}
					}
					for j := range p.rows { // a row that repeats would no longer be such a number
						p.rows[j] = uint32(47 - j)
					}
				}
				dots, exact := make([]Quad, 28), make([]Quad, 28)
				k.roughDots(got.m, &got.x, got.rows, dots)
				portable.dots(want.m, &want.x, want.rows, exact)
				k.roughExchange(got.m, &got.x, &got.x, got.rows, got.coef, got.sums[:])
				portable.exchange(want.m, &want.x, &want.x, want.rows, want.coef, nil)
				what := fmt.Sprintf("%s, dimension %d, mask %x", k.name, dim, mask)
				assertClose(t, what, Floats(dots), Floats(exact), tolerance*math.Sqrt(1+float64(dim)/100))
				assertClose(t, what, got.m.Data, want.m.Data, tolerance)
			}
		}
	}
}

func TestARowThatRepeatsGetsEveryStep(t *testing.T) {
	for _, k := range supported {
		m := NewMatrix(3, 1)
		m.Row(0)[0] = 1
		k.roughExchange(m, &[4]uint32{}, &[4]uint32{1, 1, 1, 1}, []uint32{2, 2, 2, 2}, []Quad{{1}, {0, 2}, {0, 0, 4}, {0, 0, 0, 8}}, nil)
		if got := m.Row(2)[0]; got != 15 {
			t.Errorf("%s: got %v, want 15", k.name, got)
		}
	}
}

func TestLogisticFollowsTheSigmoid(t *testing.T) {
	var scores, weights, want []Quad
	for n := range 1600 {
		s := float32(n-800) / 20
		if n < 2 {
			s = float32(n*2-1) * 1e30
		}
		sigmoid := float32(1 / (1 + math.Exp(-float64(s)-0.25)))
		scores = append(scores, Quad{s, s, s, s})
		weights = append(weights, Quad{1, -1, 0, 0.5})
		want = append(want, Quad{1 - sigmoid, -sigmoid, 0, (1 - sigmoid) / 2})
	}
	for _, k := range supported {
		got := make([]Quad, len(scores))
		k.logistic(got, scores, weights, &Quad{1, 1, 1, 1}, &logisticConstants, 0.25)
		assertClose(t, k.name, Floats(got), Floats(want), 1e-5)
	}
}

func TestSoftmaxAgreesWithItsDefinition(t *testing.T) {
	defer Use("") //nolint:errcheck // "" is always there
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range Names() {
		for _, joint := range []bool{false, true} {
			x, by := make([]float32, 320), Quad{1, -2, 3, 4}
			var sums [4]float64
			list := func(k int) int { return map[bool]int{false: k % 4}[joint] }
			for k := range x {
				x[k] = 100 + 30*r.Float32()
				sums[list(k)] += math.Exp(float64(x[k]))
			}
			got := slices.Clone(x)
			if err := Use(name); err != nil {
				t.Fatal(err)
			}
			logSums := Softmax(got, by, joint)
			for k := range x {
				want := float64(by[k%4]) * math.Exp(float64(x[k])) / sums[list(k)]
				if math.Abs(float64(got[k])/want-1) > 1e-5 || math.Abs(float64(logSums[list(k)])-math.Log(sums[list(k)])) > 2e-5 {
					t.Fatalf("%s, joint %v: element %d is %g, want %g", name, joint, k, got[k], want)
				}
			}
		}
	}
}

func TestUseRefusesUnknownKernels(t *testing.T) {
	before := Name()
	if err := Use("mmx"); err == nil || Name() != before {
		t.Fatalf("Use returned %v and left %s", err, Name())
	}
}

// BenchmarkStep times one skip-gram step on rows that are in the cache.
func BenchmarkStep(b *testing.B) {
	const dim, rows = 100, 24
	for _, k := range supported {
		p := newProblem(dim, rows)
		for j := range p.rows {
			p.rows[j] = uint32(8 + j)
		}
		clear(p.coef)
		scores, slopes, rates := make([]Quad, rows), make([]Quad, rows), &Quad{1, 1, 1, 1}
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				k.roughDots(p.m, &p.x, p.rows, scores)
				k.logistic(slopes, scores, p.coef, rates, &logisticConstants, 0)
				k.roughExchange(p.m, &p.x, &p.x, p.rows, slopes, nil)
			}
			b.ReportMetric(2*3*4*rows*dim*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
}
