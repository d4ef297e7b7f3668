// Package loop takes an iterative trainer through its epochs. It reports
// progress, stops on cancellation or divergence, and keeps the checkpoint.
package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/check"
)

// Loop is one run.
type Loop struct {
	train.Control
	Epochs, Steps int
	Tokens        int64 // in an epoch
	// Step trains for a moment. Between steps State and Extra are all that a
	// trainer may remember.
	Step func(epoch, step int) (sgd.Loss, error)
	// EndEpoch, if set, returns the loss on other text. It can end the run early with [ErrStopEarly].
	EndEpoch func(epoch int) (validation float64, err error)
	// Snapshot returns the model for AfterEpoch.
	Snapshot func() (*embedding.Model, error)
	// An epoch whose mean loss is not below MaxLoss has diverged, at this Rate.
	MaxLoss float64
	Rate    *float64

	// State is the memory of the parameters, and Extra points to what else
	// changes, which must survive JSON.
	State [][]byte
	Extra any
	// Identify returns what the result depends on. It may be slow.
	Identify func() (Identity, error)

	at       position
	identity *Identity
	version  string    // of the checkpoint that was resumed, which later ones keep
	due      time.Time // of the next checkpoint
	saved    bool      // the checkpoint is this run's
}

// ErrStopEarly ends a run early and well.
var ErrStopEarly = errors.New("stop early")

// position is how far a run has come. Checkpoints hold its fields by name.
type position struct {
	Epoch, Step int
	Loss        sgd.Loss  // so far in this epoch
	Losses      []float64 // of those before
}

// Done returns the share of the run that is done at a step.
func (l *Loop) Done(epoch, step int) float64 {
	return (float64(epoch) + float64(step)/float64(l.Steps)) / float64(l.Epochs)
}

// Rewind goes back to the start, for another try.
func (l *Loop) Rewind() { l.at = position{} }

// Run returns the mean loss of each epoch. Call [Loop.Resume] first.
func (l *Loop) Run(ctx context.Context) (losses []float64, err error) {
	start := time.Now()
	resumed := l.Done(l.at.Epoch, l.at.Step)
	l.scheduleSave(0)
	for l.at.Epoch < l.Epochs {
		loss, err := l.Step(l.at.Epoch, l.at.Step)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		l.at.Loss.Add(loss)
		l.at.Step++

		p := l.progress(resumed)
		p.Spent = time.Since(start)
		if p.EpochEnded {
			err = l.endEpoch(ctx, p)
		} else {
			err = l.report(p)
		}
		if err != nil {
			return nil, err
		}
		if err := l.saveIfDue(ctx, p.Left()); err != nil {
			return nil, err
		}
	}
	return l.at.Losses, nil
}

func (l *Loop) progress(resumed float64) train.Progress {
	done := l.Done(l.at.Epoch, l.at.Step)
	return train.Progress{
		Epoch: l.at.Epoch + 1, Epochs: l.Epochs, EpochEnded: l.at.Step == l.Steps, Done: done, Resumed: resumed,
		Tokens: int64((done - resumed) * float64(l.Epochs) * float64(l.Tokens)), Loss: l.at.Loss.Mean(),
	}
}

// report passes p on, unless it shows that the run has diverged.
func (l *Loop) report(p train.Progress) error {
	sum := p.Loss + p.Validation
	if math.IsNaN(sum) || math.IsInf(sum, 0) || (p.EpochEnded && p.Loss >= l.MaxLoss) {
		return check.Diverged(fmt.Sprintf("the loss of epoch %d is %.3g", p.Epoch, max(p.Loss, p.Validation)), *l.Rate)
	}
	if l.Progress != nil {
		l.Progress(p)
	}
	return nil
}

// endEpoch validates and reports an epoch, and moves on to the next.
func (l *Loop) endEpoch(ctx context.Context, p train.Progress) (err error) {
	if l.EndEpoch != nil {
		p.Validation, err = l.EndEpoch(l.at.Epoch)
	}
	stop := errors.Is(err, ErrStopEarly)
	if err != nil && !stop {
		return err
	}
	if err := l.report(p); err != nil {
		return err
	}
	l.at = position{Epoch: p.Epoch, Losses: append(l.at.Losses, p.Loss)}
	if stop {
		l.at.Epoch = l.Epochs
	}
	if err := l.callAfterEpoch(p.Epoch); err != nil && ctx.Err() == nil { // a cancelled run goes on to its checkpoint
		return err
	}
	return nil
}

// callAfterEpoch gives AfterEpoch the model after so many epochs.
func (l *Loop) callAfterEpoch(epochs int) error {
	if l.AfterEpoch == nil {
		return nil
	}
	m, err := l.Snapshot()
	if err != nil {
		return err
	}
	return l.AfterEpoch(epochs, m)
}
