package train

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/option"
)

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

// Unwrap returns the fault as the root package reports it.
func (e *OptionError) Unwrap() error {
	return option.Errorf(strings.ReplaceAll(e.Option, "-", "_"), "is %v, but must be %s", e.Value, e.Want)
}

// InRange returns an [OptionError] unless low ≤ value ≤ high.
func InRange[T int | float64](name string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return &OptionError{name, value, fmt.Sprintf("from %v to %v", low, high)}
}

// OneOf returns an [OptionError] unless value is one of the choices.
func OneOf[T ~string](name string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return &OptionError{name, value, fmt.Sprint("one of ", choices)}
}
