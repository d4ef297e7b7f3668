// Package option reports options that cannot be used.
//
// Messages name an option in backquotes, as JSON spells it: `min_count`, or with
// a value `format=text`. The command line respells those as its flags.
package option

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/internal/lazy"
)

// Error is an option that cannot be used, alone or with the others.
type Error struct {
	// Option is the name in JSON, such as "min_count" for the field MinCount.
	Option  string
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an [Error] whose message is the option and then the formatted problem.
func Errorf(name, format string, args ...any) error {
	return &Error{name, fmt.Sprintf("`%s` ", name) + fmt.Sprintf(format, args...)}
}

// Blame makes an [Error] of err, for the first option that its message names. It keeps nil.
func Blame(err error) error {
	if _, typed := errors.AsType[*Error](err); typed || err == nil {
		return err
	}
	blamed := &Error{Message: err.Error()}
	if match := mention().FindStringSubmatch(blamed.Message); match != nil {
		blamed.Option = match[1]
	}
	return blamed
}

var mention = lazy.Regexp("`([a-z][a-z_]*)(?:=([^`]*))?`")

// Respell replaces each option in a message by what spell makes of its name and
// its value, which may be empty. Where spell returns "", the text stays.
func Respell(message string, spell func(name, value string) string) string {
	return mention().ReplaceAllStringFunc(message, func(text string) string {
		match := mention().FindStringSubmatch(text)
		return cmp.Or(spell(match[1], match[2]), text)
	})
}

// InRange returns an [Error] unless low ≤ value ≤ high.
func InRange[T int | float64](name string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return Errorf(name, "is %v, but must be from %v to %v", value, low, high)
}

// OneOf returns an [Error] unless value is one of the choices.
func OneOf[T ~string](name string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return Errorf(name, "is %q, but must be one of %s", value, choices)
}
