// Package train holds what all trainers share. Each trainer is a package below
// it with a function Train(ctx, corpus, Config) that returns an embedding.Model.
package train

import (
	"errors"
	"fmt"
	"slices"
)

// MaxDim is the largest dimension that can be trained.
const MaxDim = 16384

// MaxWindow is the widest window.
const MaxWindow = 10000

// WholeSentence is the window that spans each sentence, up to MaxWindow on either side.
const WholeSentence = -1

// NoSubsampling is the Sample that keeps every token.
const NoSubsampling = 1

// Progress is a report from a running trainer.
type Progress struct {
	// Epoch counts from 1.
	Epoch, Epochs int
	// EpochEnded is set in an epoch's last report.
	EpochEnded bool
	// Done is the share of the whole run that is done, from 0 to 1.
	Done float64
	// Tokens counts the corpus's tokens passed so far, over all epochs. It is 0
	// for a trainer that works on counts.
	Tokens int64
	// Loss is the mean loss so far in this epoch.
	Loss float64
}

// ErrNoPairs is returned for a corpus in which no word has a context.
var ErrNoPairs = errors.New("there was nothing to train on: no sentence kept two words; " +
	"put a sentence on each line, not a word, or lower --min-count, or raise --sample")

// ErrDiverged is returned when training blows up.
var ErrDiverged = errors.New("training diverged")

// Diverged returns [ErrDiverged] with the sign of it and the remedy.
func Diverged(sign string, rate float64) error {
	return fmt.Errorf("%w: %s; try a --rate below %g", ErrDiverged, sign, rate)
}

// OptionError is an option with a value that cannot be used.
type OptionError struct {
	// Option is spelled as the command line's flag is, without the dashes.
	Option string
	Value  any
	// Want describes the values that can be used.
	Want string
}

func (e *OptionError) Error() string {
	return fmt.Sprintf("--%s is %v, but must be %s", e.Option, e.Value, e.Want)
}

// InRange returns an [OptionError] unless low ≤ value ≤ high.
func InRange[T int | float64](option string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return &OptionError{option, value, fmt.Sprintf("from %v to %v", low, high)}
}

// OneOf returns an [OptionError] unless value is one of the choices.
func OneOf[T ~string](option string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return &OptionError{option, value, fmt.Sprint("one of ", choices)}
}
