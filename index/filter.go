package index

import (
	"iter"
	"math/bits"
	"slices"
)

// Filter is a set of ids, prepared for any number of searches.
type Filter struct {
	ids  []int    // ascending
	bits []uint64 // bit id%64 of bits[id/64] is set for each
}

// NewFilter returns the filter that lets the given rows of x through, and no
// other. Ids that x does not have are passed over.
func (x *Index) NewFilter(ids []int) *Filter {
	f := &Filter{bits: make([]uint64, (len(x.scales)+63)/64)}
	for _, id := range ids {
		if id >= 0 && id < len(x.scales) {
			f.bits[id/64] |= 1 << (id % 64)
		}
	}
	f.ids = make([]int, 0, min(len(ids), len(x.scales)))
	for i, set := range f.bits {
		for ; set != 0; set &= set - 1 {
			f.ids = append(f.ids, 64*i+bits.TrailingZeros64(set))
		}
	}
	return f
}

// Len returns the number of ids that the filter lets through.
func (f *Filter) Len() int { return len(f.ids) }

// All yields the ids that the filter lets through, in order.
func (f *Filter) All() iter.Seq[int] { return slices.Values(f.ids) }

// Allows reports whether a search looks at a row.
func (o Options) Allows(id int) bool {
	return (o.Top == 0 || id < o.Top) && (o.Filter == nil || o.Filter.has(id))
}

func (f *Filter) has(id int) bool { return id/64 < len(f.bits) && f.bits[id/64]>>(id%64)&1 != 0 }

// selection is the rows that a search looks at: those below end that pass the filter.
type selection struct {
	filter *Filter // nil lets all through
	end    int
	count  int
}

func newSelection(filter *Filter, end int) selection {
	s := selection{filter: filter, end: end, count: end}
	if filter != nil {
		s.count, _ = slices.BinarySearch(filter.ids, end)
	}
	return s
}

// id returns the id of the i-th row of the selection.
func (s selection) id(i int) int {
	if s.filter == nil {
		return i
	}
	return s.filter.ids[i]
}

func (s selection) has(id int) bool { return id < s.end && (s.filter == nil || s.filter.has(id)) }
