package sgd

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
)

// Machines that train apart are workers with very long batches: each changes its
// own copy of the matrix, and the copies are merged by the same rule.

// recorder adds up how much a worker uses each row.
type recorder struct {
	Worker
	weights []float32
}

func (r *recorder) Plan(epoch, batch int) ([]Use, error) {
	uses, err := r.Worker.Plan(epoch, batch)
	for _, use := range uses {
		for _, row := range use.Rows {
			r.weights[row] += max(use.Weight, 1e-9) // a row that is listed has changed
		}
	}
	return uses, err
}

// TrainApart trains on some batches, and returns how much each row was used. The job must not be used again.
func (j *Job) TrainApart(epoch int, batches []int, rate float32) (total Loss, weights []float32, err error) {
	for w, worker := range j.workers {
		j.workers[w] = &recorder{worker, make([]float32, j.Rows)}
	}
	for round := range slices.Chunk(batches, j.Workers) {
		loss, err := j.train(epoch, round, rate)
		if err != nil {
			return total, nil, err
		}
		total.Add(loss)
	}
	weights = make([]float32, j.Rows)
	for _, worker := range j.workers {
		for row, weight := range worker.(*recorder).weights {
			weights[row] += weight
		}
	}
	return total, weights, nil
}

// PackChanges packs the rows of m that have a weight: for each its number and its
// weight, and after all those their values.
func PackChanges(m *simd.Matrix, weights []float32) (pieces [][]byte) {
	var heads []uint32
	pieces = append(pieces, nil) // for the heads
	for row, weight := range weights {
		if weight > 0 {
			heads = append(heads, uint32(row), math.Float32bits(weight))
			pieces = append(pieces, raw.Bytes(m.Row(uint32(row))))
		}
	}
	pieces[0] = raw.Bytes(heads)
	return pieces
}

// MergeChanges folds several machines' [PackChanges] into m.
func MergeChanges(m *simd.Matrix, changes [][]byte, rate float32) {
	type cursor struct {
		heads  []uint32
		values []float32
	}
	var cursors []cursor
	for _, packed := range changes {
		const headBytes = 8
		split := len(packed) / (headBytes + 4*m.Dim()) * headBytes
		cursors = append(cursors, cursor{raw.Values[uint32](packed[:split]), raw.Values[float32](packed[split:])})
	}
	var copies [][]float32
	for row := range uint32(m.Rows()) {
		var changed tally
		copies = copies[:0]
		line := m.Line(int(row))
		squaredLength := simd.Dot(line, line)
		for i := range cursors {
			if c := &cursors[i]; len(c.heads) > 0 && c.heads[0] == row {
				changed.add(convergence(math.Float32frombits(c.heads[1]), rate, squaredLength))
				copies = append(copies, c.values[:m.Dim()])
				c.heads, c.values = c.heads[2:], c.values[m.Dim():]
			}
		}
		for _, values := range copies {
			keep, scale := changed.next()
			simd.Mix(m.Row(row), values, keep, scale)
		}
	}
}
