// Package random is randomness that does not depend on the order of its use.
package random

import (
	"math"
	"math/bits"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Stream is a stream of random numbers that can be entered anywhere: number n
// is a hash of n. What a batch draws so depends on no other batch.
type Stream uint64

// New returns an independent stream for each list of keys.
func New(keys ...uint64) Stream {
	var r Stream
	for _, key := range keys {
		r = Stream(r.At(key))
	}
	return r
}

// At returns number n, by the output function of wyrand.
func (r Stream) At(n uint64) uint64 {
	x := uint64(r) + (n+1)*0xa0761d6478bd642f
	hi, lo := bits.Mul64(x, x^0xe7037ed1a0b428db)
	return hi ^ lo
}

// Alias draws from a discrete distribution in constant time (Walker 1977).
// Each outcome owns a column of equal chance, and gives the part of it that it
// does not need to one other outcome.
type Alias []column

// column gives its own outcome for a coin below keep, and else the other.
type column struct{ keep, other uint32 }

func (c column) outcome(own, coin uint32) uint32 {
	outcome := c.other
	if coin < c.keep {
		outcome = own
	}
	return outcome
}

// newAlias returns a table that draws i in proportion to weights[i].
func newAlias(weights []float64) Alias {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	table := make(Alias, len(weights))
	need := make([]float64, len(weights)) // in columns
	var small, large []uint32
	for i, w := range weights {
		table[i].other = uint32(i)
		need[i] = w / total * float64(len(weights))
		if need[i] < 1 {
			small = append(small, uint32(i))
		} else {
			large = append(large, uint32(i))
		}
	}
	for len(small) > 0 && len(large) > 0 {
		s, l := small[len(small)-1], large[len(large)-1]
		small = small[:len(small)-1]
		table[s] = column{keep: uint32(need[s] * math.MaxUint32), other: l}
		need[l] = max(0, need[l]-(1-need[s]))
		if need[l] < 1 {
			large = large[:len(large)-1]
			small = append(small, l)
		}
	}
	return table
}

// ByCount returns a table that draws i in proportion to counts[i]^exponent.
func ByCount(counts []uint64, exponent float64) Alias {
	weights := make([]float64, len(counts))
	for i, count := range counts {
		weights[i] = math.Pow(float64(count), exponent)
	}
	return newAlias(weights)
}

// Draw turns 64 random bits into an outcome.
func (a Alias) Draw(x uint64) uint32 {
	place, coin := a.place(x)
	return a[place].outcome(place, coin)
}

func (a Alias) place(x uint64) (place, coin uint32) {
	whole, fraction := bits.Mul64(x, uint64(len(a)))
	return uint32(whole), uint32(fraction >> 32)
}

// DrawAll sets dst[i] to first + Draw(r.At(i)). It looks the columns up in a
// loop of their own, so short that many wait for memory at once.
func (a Alias) DrawAll(dst []uint32, first uint32, r Stream) {
	var (
		coins   [256]uint32
		columns [len(coins)]column
	)
	for from := 0; from < len(dst); from += len(coins) {
		some := dst[from:min(len(dst), from+len(coins))]
		for i := range some {
			some[i], coins[uint8(i)] = a.place(r.At(uint64(from + i)))
		}
		for i, place := range some {
			columns[uint8(i)] = a[place]
		}
		for i, place := range some {
			some[i] = first + columns[uint8(i)].outcome(place, coins[uint8(i)])
		}
	}
}

// Fill sets the first rows of m to numbers between −scale and scale.
func (r Stream) Fill(m *simd.Matrix, rows int, scale float32, threads int) {
	scale /= 1 << 31
	parallel.Ranges(threads, rows, 4096, func(_, from, to int) {
		for i := from; i < to; i++ {
			row := m.Row(uint32(i))
			for k := range row {
				row[k] = scale * float32(int32(r.At(uint64(i*len(row)+k))))
			}
		}
	})
}
