// Package index finds the rows of a [Store] that are nearest to a query, by
// cosine. It knows rows only by their ids, which count from 0; package embedding
// gives them keys.
//
// [Index.Search] is exact, and on one machine a query gets the same bits however
// it is asked: alone or in any batch, with or without a filter. That is because
// every score is a sum taken in the order of the dimensions. Faster ways to sum
// only rule rows out.
//
// With an [Approximation] it can be asked to pass over most rows. It may then miss
// some, but gives those that it finds the same scores.
package index

import (
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Index searches one store. It is safe for concurrent use.
type Index struct {
	store Store
	// scales holds 1/|row|, which turns a dot product with a unit vector into a
	// cosine, or 0 for a row of zeros.
	scales []float32

	approximator *approximator // nil unless the index came from [Index.With]

	loneSearches atomic.Int64
	sketch       atomic.Pointer[sketch]

	invertOnce sync.Once
	postings   *Sparse
}

// RowError is returned for a row with a NaN or an infinity, or whose length overflows.
type RowError struct{ ID int }

func (e *RowError) Error() string { return fmt.Sprintf("row %d has no finite length", e.ID) }

// New checks and measures the rows of a store, which must not change afterwards.
func New(s Store) (*Index, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	const taskRows = 4096
	n := s.Len()
	x := &Index{store: s, scales: make([]float32, n)}
	readers := x.readers()
	err := parallel.Try(0, (n+taskRows-1)/taskRows, func(core, task int) error {
		end := min(n, (task+1)*taskRows)
		for from := task * taskRows; from < end; from += blockRows {
			if err := x.measure(&readers[core], from, min(end, from+blockRows)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return x, nil
}

// Store returns the rows that x searches.
func (x *Index) Store() *Store { return &x.store }

// readers returns a reader for each core.
func (x *Index) readers() []rowReader {
	readers := make([]rowReader, parallel.Cores(0))
	for core := range readers {
		readers[core].store = &x.store
	}
	return readers
}

// measure sets the scales of rows [from, to).
func (x *Index) measure(reader *rowReader, from, to int) error {
	var rows simd.Dense
	if x.store.Sparse == nil {
		rows = reader.span(from, to)
		simd.SquaredNorms(x.scales[from:to], rows)
	}
	for id := from; id < to; id++ {
		length := math.Sqrt(float64(x.scales[id]))
		if x.store.Sparse != nil {
			_, values := x.store.Sparse.Row(id)
			length = simd.Norm(values)
		} else if !(length > 1e-15 && length < 1e15) { // the square may have left float32's range
			length = simd.Norm(rows.Row(id - from))
		}
		switch {
		case !(length < math.MaxFloat32):
			return &RowError{id}
		case length < 1/math.MaxFloat32:
			x.scales[id] = 0
		default:
			x.scales[id] = float32(1 / length)
		}
	}
	return nil
}

// readUnit sets dst to a row at unit length.
func (x *Index) readUnit(dst []float32, id int) {
	x.store.Read(dst, id)
	simd.Mix(dst, dst, 0, x.scales[id])
}
