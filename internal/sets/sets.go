// Package sets treats slices as sets that keep their order.
package sets

import (
	"cmp"
	"slices"
)

// Without returns the items that are not among some others.
func Without[T cmp.Ordered](items, others []T) []T {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		_, found := slices.BinarySearch(others, item)
		return found
	})
}
