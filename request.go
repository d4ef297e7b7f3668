package wordloom

import (
	"reflect"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/option"
)

// given returns the JSON names of the fields that are set in a request.
func given(request any) (names []string) {
	fields := reflect.ValueOf(request)
	for i := range fields.NumField() { // only those that are set are described, which is slow
		if value := fields.Field(i); !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
			name, _, _ := strings.Cut(fields.Type().Field(i).Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}

// reject refuses the named options of a request, where they would have no effect.
func reject(request any, where string, names ...string) error {
	for _, name := range given(request) {
		if slices.Contains(names, name) {
			return option.Errorf(name, "has no effect %s", where)
		}
	}
	return nil
}

// rejectIf is reject under a condition.
func rejectIf(applies bool, request any, where string, names ...string) error {
	if !applies {
		return nil
	}
	return reject(request, where, names...)
}

// allowOnly refuses all options of a request but the named ones.
func allowOnly(request any, where string, names ...string) error {
	others := slices.DeleteFunc(given(request), func(name string) bool { return slices.Contains(names, name) })
	return reject(request, where, others...)
}

// notNegative refuses a count below zero, which no default stands for.
func notNegative(name string, count int) error {
	if count < 0 {
		return option.Errorf(name, "is %d, but must be above 0", count)
	}
	return nil
}

// firstError returns the first fault that some independent checks have found.
func firstError(checks ...error) error {
	for _, err := range checks {
		if err != nil {
			return err
		}
	}
	return nil
}
