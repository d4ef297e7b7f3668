package sgd

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"github.com/wordloom/wordloom/internal/simd"
)

func TestHalvesRoundToTheNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		x := float32(random.NormFloat64() * math.Exp(4*random.NormFloat64()))
		got, want := float16.Frombits(half(x)).Float32(), float16.Fromfloat32(x).Float32()
		if got != want && math.Abs(float64(got-x)) > max(0x1p-14, math.Abs(float64(want-x))) {
			t.Fatalf("%v gives %v, want %v", x, got, want)
		}
	}
}

// Row 0 has hardly converged, so its moves add up. Row 1 has wholly, so they are averaged. One machine moves row 3.
func TestChangesMergeAlikeHereAndByOtherTasks(t *testing.T) {
	a, b := newChanges(3, 3), newChanges(3, 2)
	for row := range uint32(2) {
		a.add(change{row: row, convergence: float32(row)}, []float32{1, -2, 0})
		b.add(change{row: row, convergence: float32(row)}, []float32{3, 1, 0.5})
	}
	a.add(change{row: 3, convergence: 0.5}, []float32{0, 0, -7})
	want := [][]float32{{4, -1, 0.5}, {2, -0.5, 0.25}, {0, 0, 0}, {0, 0, -7}}

	sent := func(c Changes) Changes { return UnpackChanges(bytes.Join(c.Pack(), nil), 3) }
	byTask := func(from, to int) Changes {
		return sent(MergeChanges([]Changes{sent(a.Rows(from, to)), sent(b.Rows(from, to))}, from, to))
	}
	for _, all := range [][]Changes{{sent(a), sent(b)}, {byTask(0, 2), byTask(2, 3), byTask(3, 4)}} {
		m := simd.NewMatrix(4, 3)
		ApplyChanges(m, all)
		for row := range want {
			for i, x := range m.Row(uint32(row)) {
				if math.Abs(float64(x-want[row][i])) > 0.03 {
					t.Errorf("row %d of %d changes is %v, want %v", row, len(all), m.Row(uint32(row)), want[row])
				}
			}
		}
	}
}
