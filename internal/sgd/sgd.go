// Package sgd runs stochastic gradient descent on many cores, repeatably.
//
// Training goes in rounds. In a round each worker trains on one batch, and no
// row is written by two of them; see [table]. What a worker computes depends
// only on its batch and on the matrix at the start of the round, so the result
// is the same bytes however the workers are scheduled.
package sgd

import (
	"cmp"
	"math/rand/v2"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Worker trains on batches.
type Worker interface {
	// Plan readies a batch without touching the matrix, and lists every row that
	// training on it will touch. The job renumbers the lists in place.
	Plan(epoch, batch int) ([]Use, error)
	// Train trains on the planned batch.
	Train(rate float32) Loss
}

// Loss is a sum of losses and the weight of the examples that it covers.
type Loss struct{ Sum, Weight float64 }

// Add adds other to l.
func (l *Loss) Add(other Loss) {
	l.Sum += other.Sum
	l.Weight += other.Weight
}

// Mean returns the loss per example, or 0 if there were none.
func (l Loss) Mean() float64 { return l.Sum / cmp.Or(l.Weight, 1) }

// Layout sizes the matrix.
type Layout struct {
	Rows, Dim int // of the parameters
	// Reserved is the number of rows after those, which no worker touches.
	Reserved int
	Workers  int
	// Touched bounds the distinct rows that one batch uses.
	Touched int
	// Scratch is the number of rows that each worker needs for itself.
	Scratch int
}

// maxCopies returns how many rows a worker may have to copy in a round.
func (l Layout) maxCopies() int {
	if l.Workers == 1 {
		return 0
	}
	return min(l.Rows, l.Touched)
}

func (l Layout) totalRows() int { return l.Rows + l.Reserved + l.Workers*(l.Scratch+l.maxCopies()) }

// Bytes returns the most memory that the matrix can take.
func (l Layout) Bytes() uint64 { return uint64(l.totalRows()) * uint64(simd.Stride(l.Dim)) * 4 }

// NewMatrix returns zeroed parameters, followed by room for the workers.
func (l Layout) NewMatrix() *simd.Matrix { return simd.NewMatrix(l.totalRows(), l.Dim) }

// scratchRow returns the first of a worker's scratch rows. Its copies follow them.
func (l Layout) scratchRow(worker int) uint32 {
	return uint32(l.Rows + l.Reserved + worker*(l.Scratch+l.maxCopies()))
}

// ShortRound is a round, in tokens, that even a run of one epoch bears.
const ShortRound = 1 << 16

// LongRound returns the longest round that a run bears. Workers do not see each other's
// changes within a round, but the longer it is, the fewer rows they copy for each token.
func LongRound(tokens int64, epochs, threads int) int64 {
	const minRounds, minBatches = 320, 2048 // in the run; in an epoch, which is shuffled by the batch
	return max(ShortRound, min(tokens*int64(epochs)/minRounds, tokens*int64(threads)/minBatches))
}

// Divide chooses the number of workers and the size of a batch, for a corpus of
// so many tokens and rounds of at most maxRound.
func Divide(tokens, maxRound int64, threads int) (workers int, batch int64) {
	const (
		minBatch          = 1 << 9
		maxBatch          = 1 << 14
		minRoundsPerEpoch = 64
	)
	round := min(maxRound, tokens/minRoundsPerEpoch)
	workers = int(max(1, min(int64(threads), round/minBatch)))
	return workers, max(minBatch/2, min(maxBatch, round/int64(workers)))
}

// Job is one training run.
type Job struct {
	Layout
	// Each epoch takes all batches, in an order drawn from Seed.
	Batches int
	Seed    uint64

	workers    []Worker
	table      *table
	mergers    []merger // for each core
	order      []int    // of the batches in orderEpoch
	orderEpoch int
	roundsDone int
}

// Start readies the job to train a matrix from [Layout.NewMatrix]. newWorker gets
// the first of a worker's scratch rows.
func (j *Job) Start(matrix *simd.Matrix, newWorker func(scratch uint32) Worker) {
	firstCopies := make([]uint32, j.Workers)
	for w := range j.Workers {
		j.workers = append(j.workers, newWorker(j.scratchRow(w)))
		firstCopies[w] = j.scratchRow(w) + uint32(j.Scratch)
	}
	j.table = newTable(matrix, j.Rows, j.maxCopies(), firstCopies)
	j.mergers = make([]merger, parallel.Cores(j.Workers))
}

// Rounds returns the number of rounds in an epoch.
func (j *Job) Rounds() int { return (j.Batches + j.Workers - 1) / j.Workers }

// Order returns the batches of an epoch.
func (j *Job) Order(epoch int) []int {
	if j.order == nil || j.orderEpoch != epoch {
		j.order = rand.New(rand.NewPCG(j.Seed, uint64(epoch))).Perm(j.Batches)
		j.orderEpoch = epoch
	}
	return j.order
}

// BatchesOf returns the batches of a round.
func (j *Job) BatchesOf(epoch, round int) []int {
	return j.Order(epoch)[round*j.Workers : min(j.Batches, (round+1)*j.Workers)]
}

// Round has each worker train on one batch.
func (j *Job) Round(epoch, round int, rate float32) (Loss, error) {
	return j.train(epoch, j.BatchesOf(epoch, round), rate)
}

func (j *Job) train(epoch int, batches []int, rate float32) (total Loss, err error) {
	t := j.table
	errs, losses := make([]error, j.Workers), make([]Loss, j.Workers)
	parallel.For(0, j.Workers, func(_, w int) {
		var uses []Use
		if w < len(batches) {
			uses, errs[w] = j.workers[w].Plan(epoch, batches[w])
		}
		if j.Workers > 1 {
			t.claim(w, uses)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return total, err
	}
	if j.Workers == 1 {
		losses[0] = j.workers[0].Train(rate)
	} else {
		parallel.For(0, j.Workers, func(_, part int) { t.findShared(part) })
		parallel.For(0, j.Workers, func(_, w int) {
			t.checkOut(w, rate)
			if w < len(batches) {
				losses[w] = j.workers[w].Train(rate)
			}
		})
		cuts := t.cutBlocks()
		parallel.For(len(j.mergers), len(cuts)-1, func(core, block int) { t.merge(&j.mergers[core], cuts[block], cuts[block+1]) })
	}
	// Rounds leave a little garbage, which the runtime would let grow as large as the matrix.
	j.roundsDone++
	if j.roundsDone%2048 == 0 {
		machine.Release(j.Bytes())
	}
	for _, loss := range losses {
		total.Add(loss)
	}
	return total, nil
}
