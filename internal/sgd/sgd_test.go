package sgd

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
)

// adder adds 1 to three rows: one that all use heavily, one that all use
// lightly, and its batch's own.
type adder struct {
	matrix *simd.Matrix
	rows   []uint32
}

func (a *adder) Plan(_, batch int) ([]Use, error) {
	a.rows = []uint32{0, 70, uint32(100 + batch)}
	return []Use{{a.rows[:1], 1e9}, {a.rows[1:], 1e-4}}, nil
}

func (a *adder) Train(float32) Loss {
	for _, row := range a.rows {
		a.matrix.Row(row)[2]++
	}
	return Loss{3, 2}
}

func TestMergingAveragesHeavyRowsAndSumsLightOnes(t *testing.T) {
	j := Job{Rows: 200, Dim: 3, Workers: 4, Touched: 3, Batches: 10}
	matrix := j.NewMatrix()
	j.Start(matrix, func(uint32) Worker { return &adder{matrix: matrix} })
	var total Loss
	for round := range j.Rounds() {
		loss, err := j.Round(0, round, 0.1)
		if err != nil {
			t.Fatal(err)
		}
		total.Add(loss)
	}
	if total != (Loss{30, 20}) {
		t.Errorf("the loss is %v", total)
	}
	for row, want := range map[uint32]float64{0: 3, 70: 10, 100: 1, 109: 1, 110: 0, 1: 0} { // in 3 rounds
		if got := float64(matrix.Row(row)[2]); math.Abs(got-want) > 0.01 {
			t.Errorf("row %d is %v, want %v", row, got, want)
		}
	}
}

// mover adds its batch's number to random rows.
type mover struct {
	matrix *simd.Matrix
	rows   []uint32
	batch  int
}

const moverRows = 3*maxSpan + 5

func rowsOfBatch(batch int) (rows []uint32) {
	r := rand.New(rand.NewPCG(1, uint64(batch)))
	for range 3000 {
		rows = append(rows, r.Uint32N(1+r.Uint32N(moverRows)))
	}
	return append(rows, moverRows-1)
}

func (m *mover) Plan(_, batch int) ([]Use, error) {
	m.rows, m.batch = rowsOfBatch(batch), batch
	return []Use{{m.rows, 0}}, nil
}

func (m *mover) Train(float32) Loss {
	for _, row := range m.rows {
		m.matrix.Row(row)[0] += float32(m.batch)
	}
	return Loss{}
}

func TestMergingLosesNoChange(t *testing.T) {
	for _, workers := range []int{1, 2, 7, 40} {
		j := Job{Rows: moverRows, Dim: 1, Workers: workers, Touched: 3001, Batches: 45}
		matrix, want := j.NewMatrix(), make([]float32, moverRows)
		j.Start(matrix, func(uint32) Worker { return &mover{matrix: matrix} })
		for round := range j.Rounds() {
			testenv.Must(j.Round(0, round, 0.1))(t)
		}
		for batch := range j.Batches {
			for _, row := range rowsOfBatch(batch) {
				want[row] += float32(batch)
			}
		}
		for row := range uint32(moverRows) {
			if got := matrix.Row(row)[0]; got != want[row] {
				t.Fatalf("with %d workers row %d is %v, want %v", workers, row, got, want[row])
			}
		}
	}
}
