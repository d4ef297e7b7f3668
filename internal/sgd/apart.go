package sgd

import (
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// Machines that train apart are workers with very long batches: each changes its
// own copy of the matrix, and the changes are merged by the same rule.

// Apart is a job that trains such a copy.
type Apart struct {
	job       *Job
	matrix    *simd.Matrix
	start     []uint16 // from [Halves]
	recorders []*recorder
}

// recorder adds up how much a worker uses each row.
type recorder struct {
	Worker
	weights []float32
}

func (r *recorder) Plan(epoch, batch int) ([]Use, error) {
	uses, err := r.Worker.Plan(epoch, batch)
	for _, use := range uses {
		weight := max(use.Weight, 1e-9) // a row that is listed has changed
		for _, row := range use.Rows {
			r.weights[row] += weight
		}
	}
	return uses, err
}

// Apart takes over a job that was started on matrix.
func (j *Job) Apart(matrix *simd.Matrix) *Apart {
	a := &Apart{job: j, matrix: matrix}
	for w, worker := range j.workers {
		a.recorders = append(a.recorders, &recorder{worker, make([]float32, j.Rows)})
		j.workers[w] = a.recorders[w]
	}
	return a
}

// StartFrom sets the matrix to what [Halves] made of another.
func (a *Apart) StartFrom(halves []uint16) {
	a.start = halves
	for row := range uint32(a.job.Rows) {
		a.restore(a.matrix.Row(row), row)
	}
}

func (a *Apart) restore(to []float32, row uint32) { simd.WidenHalves(to, a.start[int(row)*len(to):]) }

// Train trains on some batches, and returns the changes. It leaves the matrix as it started.
func (a *Apart) Train(epoch int, batches []int, rate float32) (total Loss, _ Changes, err error) {
	for round := range slices.Chunk(batches, a.job.Workers) {
		loss, err := a.job.train(epoch, round, rate)
		if err != nil {
			return total, Changes{}, err
		}
		total.Add(loss)
	}
	return total, a.takeChanges(rate), nil
}

func (a *Apart) takeChanges(rate float32) Changes {
	const caution = 2.0 / 3 // over so long a batch a row converges less than the rule supposes
	weights, changed := a.recorders[0].weights, 0
	for row := range weights {
		for _, other := range a.recorders[1:] {
			weights[row] += other.weights[row]
			other.weights[row] = 0
		}
		if weights[row] > 0 {
			changed++
		}
	}
	changes, scratch := newChanges(a.matrix.Dim(), changed), simd.NewMatrix(1, a.matrix.Dim())
	for row, weight := range weights {
		if weight == 0 {
			continue
		}
		trained, original := a.matrix.Line(row), scratch.Line(0)
		a.restore(scratch.Row(0), uint32(row))
		simd.Mix(trained, original, 1, -1)
		changes.add(change{row: uint32(row), convergence: convergence(caution*weight, rate, simd.Dot(original, original))}, a.matrix.Row(uint32(row)))
		copy(trained, original)
	}
	clear(weights)
	return changes
}
