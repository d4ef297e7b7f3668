// Package lazy puts off work that would otherwise slow the start of every command.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles a pattern when it is first called.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Value is made once. Unlike [sync.OnceValues] it gets its maker from the
// operation, so that a program links only the operations that it calls.
type Value[T any] struct {
	once  sync.Once
	value T
	err   error
}

// Get returns what the first call's create returned.
func (v *Value[T]) Get(create func() (T, error)) (T, error) {
	v.once.Do(func() { v.value, v.err = create() })
	return v.value, v.err
}
