package lm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/train/internal/loop"
)

const (
	// Without a validation text, one token in heldOutShare is held out, up to mostHeldOut.
	heldOutShare, mostHeldOut = 40, 30_000
	// patience is the number of epochs without gain after which a run ends.
	patience = 3
)

// judge steers a run by the loss on text that it is not trained on. An epoch
// that does not lower that loss is undone, and halves the rate.
type judge struct {
	text    *text
	spans   []span // one for each lane
	heldOut int64
	// best is a copy of memory, as it was at the lowest loss.
	memory, best [][]byte
	verdicts
}

type verdicts struct {
	Losses   []float64
	Lowest   *float64
	Failures int
}

// newJudge may shorten the trainer's spans.
func (t *trainer) newJudge() (*judge, error) {
	j, lanes := &judge{text: t.text, memory: t.memory()}, int64(len(t.spans))
	for _, memory := range j.memory {
		j.best = append(j.best, make([]byte, len(memory)))
	}
	if t.Validation != nil {
		if j.text = newText(t.Validation, t.text.Vocab); slices.Min(j.text.symbols) == j.text.unknown {
			return nil, fmt.Errorf("--validation: %w", errNoKnownWord)
		}
		j.spans = divide(j.text.Len(), lanes)
		return j, nil
	}
	each := max(1, min(t.text.Len()/heldOutShare, mostHeldOut)/lanes)
	if t.text.Len() < 4*lanes {
		return nil, errors.New("the corpus is too short to hold some of it out; add text, or give --validation")
	}
	for lane := range t.spans {
		s := &t.spans[lane]
		j.spans, s.to, j.heldOut = append(j.spans, span{s.to - each, s.to}), s.to-each, j.heldOut+each
	}
	return j, nil
}

// validate returns the mean loss on the judge's text.
func (t *trainer) validate(ctx context.Context) (float64, error) {
	var total sgd.Loss
	j := t.judge
	if t.Kind == CW { // it has only its training loss, here with the same rivals each time
		defer func(masks []float32) { t.masks = masks }(t.masks)
		t.masks = nil
		for step := range stepsOf(j.spans, t.depth) {
			loss, err := t.gradients(random.New(t.Seed, validationStream, uint64(step)), t.filler(j.text, j.spans, step))
			if total.Add(loss); err != nil {
				return 0, err
			}
		}
		return total.Mean(), nil
	}
	s := t.newScorer()
	for _, part := range j.spans {
		loss, err := s.loss(ctx, j.text, part)
		if total.Add(loss); err != nil {
			return 0, err
		}
	}
	return total.Mean(), nil
}

// pace returns the factor for the rate.
func (j *judge) pace() float64 { return 1 / float64(int(1)<<j.Failures) }

func (j *judge) decide(loss float64) error {
	if j.Losses = append(j.Losses, loss); j.Lowest == nil || loss < *j.Lowest {
		j.Lowest = &loss
		for i, memory := range j.memory {
			copy(j.best[i], memory)
		}
		return nil
	}
	j.recall()
	if j.Failures++; j.Failures == patience {
		return loop.ErrStopEarly
	}
	return nil
}

// startAgain is decide for an epoch after which the network is rebuilt.
func (j *judge) startAgain(loss float64) {
	j.verdicts = verdicts{Losses: append(j.Losses, loss)}
}

func (j *judge) recall() {
	for i := 0; i < len(j.memory) && j.Lowest != nil; i++ {
		copy(j.memory[i], j.best[i])
	}
}
