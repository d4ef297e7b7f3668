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
	// EndEpoch, if set, returns the loss on other text. It can end the run early with [Enough].
	EndEpoch func(epoch int) (validation float64, err error)
	// Snapshot returns the model for AfterEpoch.
	Snapshot func() (*embedding.Model, error)
	// An epoch whose mean loss is not below Ceiling has diverged, at this Rate.
	Ceiling float64
	Rate    *float64

	// State is the memory of the parameters, and Extra points to what else
	// changes, which must survive JSON.
	State [][]byte
	Extra any
	// Identify returns what the result depends on. It may be slow.
	Identify func() (Identity, error)

	at       position
	identity *Identity
	due      time.Time // of the next checkpoint
	saved    bool      // the checkpoint is this run's
}

// Enough is the error that ends a run early and well.
var Enough = errors.New("enough") //nolint:revive,staticcheck // as fs.SkipAll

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
	start, at := time.Now(), &l.at
	resumed := l.Done(at.Epoch, at.Step)
	l.schedule(0)
	for at.Epoch < l.Epochs {
		loss, err := l.Step(at.Epoch, at.Step)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		at.Loss.Add(loss)
		at.Step++
		done, mean, ended := l.Done(at.Epoch, at.Step), at.Loss.Mean(), at.Step == l.Steps
		var validation float64
		if ended && l.EndEpoch != nil {
			if validation, err = l.EndEpoch(at.Epoch); err != nil && !errors.Is(err, Enough) {
				return nil, err
			}
		}
		if sum := mean + validation; math.IsNaN(sum) || math.IsInf(sum, 0) || ended && mean >= l.Ceiling {
			return nil, check.Diverged(fmt.Sprintf("the loss of epoch %d is %.3g", at.Epoch+1, max(mean, validation)), *l.Rate)
		}
		if l.Progress != nil {
			l.Progress(train.Progress{
				Epoch: at.Epoch + 1, Epochs: l.Epochs, EpochEnded: ended, Done: done, Resumed: resumed,
				Tokens: int64((done - resumed) * float64(l.Epochs) * float64(l.Tokens)), Loss: mean, Validation: validation,
			})
		}
		if ended {
			*at = position{Epoch: at.Epoch + 1, Losses: append(at.Losses, mean)}
			if failure := l.show(at.Epoch); failure != nil && ctx.Err() == nil {
				return nil, failure
			}
		}
		if errors.Is(err, Enough) {
			at.Epoch = l.Epochs
		}
		left := time.Duration(float64(time.Since(start)) * (1 - done) / (done - resumed))
		if err := l.pause(ctx, left); err != nil {
			return nil, err
		}
	}
	return at.Losses, nil
}

// show gives AfterEpoch the model after so many epochs.
func (l *Loop) show(epochs int) error {
	if l.AfterEpoch == nil {
		return nil
	}
	m, err := l.Snapshot()
	if err != nil {
		return err
	}
	return l.AfterEpoch(epochs, m)
}
