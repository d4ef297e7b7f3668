package index

import (
	"errors"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
)

// Store is rows of Dim numbers in one of four forms. Its arrays may be a mapped
// file: they are only read, and are widened to float32 a few rows at a time.
type Store struct {
	Dim     int
	Float32 []float32
	// Float16 holds the bits of IEEE 754 half-precision numbers.
	Float16 []uint16
	// Int8 holds whole numbers, each to be multiplied by its row's entry in Scales.
	Int8   []int8
	Scales []float32
	Sparse *Sparse
}

// Sparse is a matrix in compressed rows: the cells of row i are at
// [Starts[i], Starts[i+1]) in Columns and Values, in the order of their columns.
type Sparse struct {
	Width   int
	Starts  []uint64
	Columns []uint32
	Values  []float32
}

// Row returns the cells of row i.
func (s *Sparse) Row(i int) (columns []uint32, values []float32) { return s.matrix().Row(i) }

func (s *Sparse) matrix() *matrix.Sparse { return (*matrix.Sparse)(s) }

// Len returns the number of rows.
func (s *Store) Len() int {
	if s.Sparse != nil {
		return s.Sparse.matrix().Rows()
	}
	return max(len(s.Float32), len(s.Float16), len(s.Int8)) / max(1, s.Dim)
}

// Read fills dst, whose length is a multiple of Dim, with the rows from first on.
func (s *Store) Read(dst []float32, first int) {
	switch {
	case s.Float32 != nil:
		copy(dst, s.Float32[first*s.Dim:][:len(dst)])
	case s.Float16 != nil:
		simd.WidenHalves(dst, s.Float16[first*s.Dim:])
	case s.Int8 != nil:
		for id := first; len(dst) > 0; id, dst = id+1, dst[s.Dim:] {
			simd.WidenBytes(dst[:s.Dim], s.Int8[id*s.Dim:], s.Scales[id])
		}
	default:
		clear(dst)
		for id := first; len(dst) > 0; id, dst = id+1, dst[s.Dim:] {
			columns, values := s.Sparse.Row(id)
			for k, column := range columns {
				dst[column] = values[k]
			}
		}
	}
}

// bytes returns the memory of a dense row.
func (s *Store) bytes(id int) []byte {
	switch {
	case s.Float16 != nil:
		return raw.Bytes(s.Float16[id*s.Dim:][:s.Dim])
	case s.Int8 != nil:
		return raw.Bytes(s.Int8[id*s.Dim:][:s.Dim])
	}
	return raw.Bytes(s.Float32[id*s.Dim:][:s.Dim])
}

func (s *Store) validate() error {
	numbers := len(s.Float32) + len(s.Float16) + len(s.Int8)
	switch {
	case s.Sparse != nil && numbers == 0 && s.Sparse.Width == s.Dim:
		return s.Sparse.matrix().Validate()
	case s.Sparse != nil || numbers == 0 || numbers != s.Len()*s.Dim || len(s.Scales)*s.Dim != len(s.Int8):
		return errors.New("a store needs whole rows, in just one form")
	}
	return nil
}

// rowReader gives a few rows of a dense store at a time as float32. They are
// valid until its next call.
type rowReader struct {
	store  *Store
	buffer []float32
}

// span returns rows [from, to), without copying if they are float32.
func (r *rowReader) span(from, to int) simd.Dense {
	if r.store.Float32 != nil {
		return simd.Packed(r.store.Float32, r.store.Dim).Slice(from, to)
	}
	rows := r.room(to - from)
	r.store.Read(rows.Data[:rows.Rows*rows.Cols], from)
	return rows
}

// row is span for one row.
func (r *rowReader) row(id int) []float32 {
	if dim := r.store.Dim; r.store.Float32 != nil {
		return r.store.Float32[id*dim:][:dim]
	}
	return r.span(id, id+1).Row(0)
}

// wholeNumbers returns rows [from, to) of an int8 store, without their scales.
func (r *rowReader) wholeNumbers(from, to int) simd.Dense {
	rows := r.room(to - from)
	simd.WidenBytes(rows.Data[:rows.Rows*rows.Cols], r.store.Int8[from*rows.Cols:], 1)
	return rows
}

// gather returns the rows of some ascending ids, perhaps with a few more of no meaning.
func (r *rowReader) gather(ids []int) simd.Dense {
	if first, last := ids[0], ids[len(ids)-1]; last-first == len(ids)-1 {
		return r.span(first, last+1)
	}
	rows := r.room(wholeBlocks(len(ids)))
	for i, id := range ids {
		r.store.Read(rows.Row(i), id)
	}
	return rows
}

// room returns the buffer as n rows. A spare row lets the kernels read past the last.
func (r *rowReader) room(n int) simd.Dense {
	dim := r.store.Dim
	if size := n*dim + simd.Stride(dim); len(r.buffer) < size {
		r.buffer = make([]float32, size)
	}
	return simd.Packed(r.buffer, dim).Slice(0, n)
}
