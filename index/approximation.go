package index

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/internal/simd"
)

// Approximation lets a search pass over most rows of a dense store. Its arrays may
// be a mapped file.
//
// It is an inverted file: k-means groups the rows into cells, and a query visits
// the cells whose centres are near it. A cell keeps each row as the signs of what
// the centre leaves unexplained, after a random rotation, from which a cosine can be
// estimated without bias (RaBitQ, Gao and Long 2024). Only the rows whose estimates
// come near the best so far are read, and scored exactly.
type Approximation struct {
	Tuning
	// Centres holds a unit vector for each cell.
	Centres []float32
	// Starts says that cell c has the blocks [Starts[c], Starts[c+1]), of 64 entries each.
	Starts []uint32
	// IDs holds each entry's row, or 2³² − 1 where it only fills a block.
	IDs []uint32
	// Signs and Factors describe each entry, as docs/formats.md lays out.
	Signs   []uint8
	Factors []float32
	// Flips defines the rotation, with ±1 for each sign in each of its two rounds.
	Flips []float32
}

// Tuning is how far an approximate search goes, and what it finds so.
type Tuning struct {
	// Reach is how distant a cell's centre may be, as a multiple of what a query finds near.
	Reach float32 `json:"reach"`
	// Margin is how many standard errors an estimate may fall short, for its row to be scored.
	Margin float32 `json:"margin"`
	// Recall is the share of their ten nearest rows that a sample of rows finds.
	Recall float64 `json:"recall"`
}

const (
	noRow = math.MaxUint32
	// Searching fewer rows than this exactly takes about as long as approximately.
	fewRows = 4096
	// narrowShare bounds the share of all rows that is selected, and of those that is asked
	// for, beyond which an exact search is the faster.
	narrowShare = 32
)

// approximator is an [Approximation] that is ready for searches.
type approximator struct {
	*Approximation
	signs simd.Signs
	// offsets holds each centre less the mean of all, in steps of a byte. So the
	// rounding stays small beside their differences, even if all are nearly parallel.
	offsets     *simd.Coarse
	steps, mean []float32
	searchers   sync.Pool
}

// With returns an index of the same rows that can search approximately, by what
// [Index.Approximate] has made of them.
func (x *Index) With(a *Approximation) (*Index, error) {
	if err := a.validate(&x.store); err != nil {
		return nil, err
	}
	near := newApproximator(a, x.store.Dim)
	with := &Index{store: x.store, scales: x.scales, approximator: near}
	near.searchers.New = func() any { return with.newSearcher() }
	return with, nil
}

func newApproximator(from *Approximation, dim int) *approximator {
	centres := simd.Packed(from.Centres, dim)
	a := &approximator{
		Approximation: from, signs: simd.Signs{Bits: signBits(dim), Codes: from.Signs, Factors: from.Factors},
		offsets: simd.NewCoarse(centres.Rows, dim), steps: make([]float32, centres.Rows), mean: make([]float32, dim),
	}
	for c := range centres.Rows {
		simd.Mix(a.mean, centres.Row(c), 1, 1/float32(centres.Rows))
	}
	offset := make([]float32, dim)
	for c := range centres.Rows {
		copy(offset, centres.Row(c))
		simd.Mix(offset, a.mean, 1, -1)
		a.steps[c], _ = a.offsets.Set(c, offset)
	}
	return a
}

func (a *Approximation) validate(s *Store) error {
	cells, entries, bits := len(a.Starts)-1, len(a.IDs), signBits(s.Dim)
	if s.Sparse != nil || bits > simd.MaxSigns || cells < 1 || len(a.Centres) != cells*s.Dim ||
		!slices.IsSorted(a.Starts) || int64(a.Starts[cells])*simd.SignBlock != int64(entries) || entries < s.Len() ||
		len(a.Signs) != entries/8*bits || len(a.Factors) != 2*entries || len(a.Flips) != rotationRounds*bits ||
		!(a.Reach > 0 && a.Margin > 0 && simd.Largest(a.Centres) < 2) {
		return errors.New("the approximate index does not fit the vectors")
	}
	return nil
}

// Approximates reports whether [Index.Search] looks for the highest cosines
// approximately. It does so only if it is allowed to, and where that is faster: a
// narrow selection is searched exactly.
func (x *Index) Approximates(o Options) bool {
	if !o.Approximate || x.approximator == nil {
		return false
	}
	count := x.selection(o).count
	return count >= max(fewRows, len(x.scales)/narrowShare) && o.N <= count/narrowShare
}

func (x *Index) selection(o Options) selection {
	return newSelection(o.Filter, min(cmp.Or(o.Top, len(x.scales)), len(x.scales)))
}

// signBits returns the number of signs in an entry: a power of two, for the rotation.
func signBits(dim int) int { return max(128, 1<<bits.Len(uint(dim-1))) }

// One round leaves copies of the same numbers, where a vector is much shorter than its signs.
const rotationRounds = 2

// rotate sets dst to v, filled up with zeros and turned so that its length is spread
// evenly over all numbers. A round flips signs and takes a Walsh-Hadamard transform.
func rotate(dst, v, flips []float32) {
	clear(dst[copy(dst, v):])
	for round := range slices.Chunk(flips, len(dst)) {
		simd.Times(dst, round)
		hadamard(dst)
	}
	simd.Mix(dst, dst, 0, 1/float32(len(dst))) // each of two rounds lengthens it by √len
}

// hadamard transforms v, whose length is a power of two from 8, without scaling it.
func hadamard(v []float32) {
	for i := 0; i < len(v); i += 8 {
		x := (*[8]float32)(v[i:])
		a, b, c, d := hadamard4(x[0], x[1], x[2], x[3])
		e, f, g, h := hadamard4(x[4], x[5], x[6], x[7])
		x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7] = a+e, b+f, c+g, d+h, a-e, b-f, c-g, d-h
	}
	gap := 8
	for ; 4*gap <= len(v); gap *= 4 {
		for i := 0; i < len(v); i += 4 * gap {
			a, b, c, d := v[i:][:gap], v[i+gap:][:gap], v[i+2*gap:][:gap], v[i+3*gap:][:gap]
			for k := range a {
				a[k], b[k], c[k], d[k] = hadamard4(a[k], b[k], c[k], d[k])
			}
		}
	}
	if gap < len(v) {
		a, b := v[:gap], v[gap:][:gap]
		for k := range a {
			a[k], b[k] = a[k]+b[k], a[k]-b[k]
		}
	}
}

func hadamard4(a, b, c, d float32) (_, _, _, _ float32) {
	a, b, c, d = a+b, a-b, c+d, c-d
	return a + c, b + d, a - c, b - d
}
