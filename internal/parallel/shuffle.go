package parallel

import "slices"

// Bins is how many bins a [Shuffle] has.
const Bins = 128

// Binned holds items by their bin.
type Binned[T any] [Bins][]T

// Add puts an item in bin key % Bins.
func (b *Binned[T]) Add(key uint, item T) { b[key%Bins] = append(b[key%Bins], item) }

// Shuffle is a map and a reduce over [0, n), in pieces of the given size. deal puts a
// piece's items in bins, and take is given each bin's items in the order that one core
// would have made them. So sums of floats come out as in a plain loop. take
// is called many times for a bin, and for different bins at once.
func Shuffle[T any](n, size int, deal func(out *Binned[T], from, to int), take func(bin int, items []T)) {
	wave := make([]Binned[T], min(4*Cores(0), (n+size-1)/size))
	for first := 0; first < n; first += len(wave) * size {
		pieces := wave[:min(len(wave), (n-first+size-1)/size)]
		For(0, len(pieces), func(_, i int) {
			for bin := range pieces[i] {
				pieces[i][bin] = pieces[i][bin][:0]
			}
			deal(&pieces[i], first+i*size, min(n, first+(i+1)*size))
		})
		For(0, Bins, func(_, bin int) {
			for i := range pieces {
				take(bin, pieces[i][bin])
			}
		})
	}
}

// Group is [Shuffle] for work that needs a whole bin at once. It returns a function that joins a bin's items.
func Group[T any](n, size int, deal func(out *Binned[T], from, to int)) (items func(bin int) []T) {
	pieces := Map(n, size, func(from, to int) *Binned[T] {
		out := new(Binned[T])
		deal(out, from, to)
		return out
	})
	return func(bin int) []T {
		lists := make([][]T, len(pieces))
		for i, piece := range pieces {
			lists[i] = piece[bin]
		}
		return slices.Concat(lists...)
	}
}

// Map returns what do makes of each piece of [0, n), in order.
func Map[T any](n, size int, do func(from, to int) T) []T {
	results := make([]T, (n+size-1)/size)
	Ranges(0, n, size, func(_, from, to int) { results[from/size] = do(from, to) })
	return results
}

// SortFunc is [slices.SortFunc] on all cores, by sample sort. Its result does not depend on their number.
func SortFunc[T any](s []T, compare func(a, b T) int) {
	const samplesPerBin, piece = 8, 1 << 11
	if len(s) < 4*piece {
		slices.SortFunc(s, compare)
		return
	}
	sample := make([]T, Bins*samplesPerBin)
	for i := range sample {
		sample[i] = s[i*len(s)/len(sample)]
	}
	slices.SortFunc(sample, compare)
	bounds := make([]T, Bins-1)
	for i := range bounds {
		bounds[i] = sample[(i+1)*samplesPerBin]
	}

	// A counting sort by bin, and then each bin is sorted.
	bins, unsorted := make([]uint8, len(s)), make([]T, len(s))
	places := Map(len(s), piece, func(from, to int) (sizes [Bins]int) {
		copy(unsorted[from:to], s[from:to])
		for i := from; i < to; i++ {
			bin, _ := slices.BinarySearchFunc(bounds, s[i], compare)
			bins[i] = uint8(bin)
			sizes[bin]++
		}
		return sizes
	})
	var starts [Bins + 1]int
	for bin := range Bins {
		at := starts[bin]
		for i := range places {
			places[i][bin], at = at, at+places[i][bin]
		}
		starts[bin+1] = at
	}
	Ranges(0, len(s), piece, func(_, from, to int) {
		next := &places[from/piece]
		for i := from; i < to; i++ {
			s[next[bins[i]]] = unsorted[i]
			next[bins[i]]++
		}
	})
	For(0, Bins, func(_, bin int) { slices.SortFunc(s[starts[bin]:starts[bin+1]], compare) })
}
