package lm

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/train/internal/loop"
)

const (
	// Without a validation text, one token in heldOutShare is held out, up to maxHeldOut.
	heldOutShare, maxHeldOut = 40, 30_000
	// patience is the number of epochs without gain after which a run ends.
	patience = 3
)

// validator steers a run by the loss on text that it is not trained on. An epoch
// that does not lower that loss is undone, and halves the rate.
type validator struct {
	text    *text
	spans   []span // one for each lane
	heldOut int64
	// best is a copy of the parameters' memory, as it was at the lowest loss.
	parameters, best [][]byte
	validationHistory
}

// validationHistory goes into checkpoints, by the names of its fields.
type validationHistory struct {
	Losses   []float64
	Lowest   *float64
	Failures int
}

// newValidator may shorten the trainer's spans.
func (t *trainer) newValidator() (*validator, error) {
	v := &validator{text: t.text, parameters: t.memory()}
	for _, memory := range v.parameters {
		v.best = append(v.best, make([]byte, len(memory)))
	}
	lanes := int64(len(t.spans))
	if t.Validation != nil {
		v.text = newText(t.Validation, t.text.Vocab)
		if !v.text.hasKnownWord() {
			return nil, fmt.Errorf("`validation`: %w", errNoKnownWord)
		}
		v.spans = divide(v.text.Len(), lanes)
		return v, nil
	}
	if t.text.Len() < 4*lanes {
		return nil, errors.New("the corpus is too short to hold some of it out; add text, or give `validation`")
	}
	perLane := max(1, min(t.text.Len()/heldOutShare, maxHeldOut)/lanes)
	for lane, s := range t.spans {
		v.spans = append(v.spans, span{s.to - perLane, s.to})
		t.spans[lane].to -= perLane
	}
	v.heldOut = perLane * lanes
	return v, nil
}

// validate returns the mean loss on the validator's text.
func (t *trainer) validate(ctx context.Context) (float64, error) {
	if t.Kind == CW {
		return t.validateRanking()
	}
	v, panels := t.validator, t.panels()
	scorers, losses := make([]*scorer, parallel.Cores(t.Threads)), make([]sgd.Loss, len(v.spans))
	err := parallel.Try(t.Threads, len(v.spans), func(core, lane int) (err error) {
		if scorers[core] == nil {
			scorers[core] = t.scorerOf(panels, max(1, len(scorers)/len(v.spans)))
		}
		losses[lane], err = scorers[core].loss(ctx, v.text, v.spans[lane])
		return err
	})
	return totalOf(losses).Mean(), err
}

// validateRanking takes CW's training loss, since it has no other: without
// dropout, and with the same negatives each time.
func (t *trainer) validateRanking() (float64, error) {
	masks := t.masks
	t.masks = nil
	defer func() { t.masks = masks }()

	var total sgd.Loss
	v := t.validator
	for step := range stepsOf(v.spans, t.depth) {
		loss, err := t.gradients(random.New(t.Seed, validationStream, uint64(step)), t.fillStep(v.text, v.spans, step))
		if err != nil {
			return 0, err
		}
		total.Add(loss)
	}
	return total.Mean(), nil
}

// rateFactor is halved by each epoch that was undone.
func (v *validator) rateFactor() float64 { return math.Ldexp(1, -v.Failures) }

// keepOrUndo ends an epoch with this loss.
func (v *validator) keepOrUndo(loss float64) error {
	v.Losses = append(v.Losses, loss)
	if v.Lowest == nil || loss < *v.Lowest {
		v.Lowest = &loss
		copyAll(v.best, v.parameters)
		return nil
	}
	copyAll(v.parameters, v.best)
	v.Failures++
	if v.Failures == patience {
		return loop.ErrStopEarly
	}
	return nil
}

// startAgain ends an epoch after which the network is rebuilt, so that no earlier loss compares.
func (v *validator) startAgain(loss float64) {
	v.validationHistory = validationHistory{Losses: append(v.Losses, loss)}
}

func copyAll(dst, src [][]byte) {
	for i := range src {
		copy(dst[i], src[i])
	}
}
