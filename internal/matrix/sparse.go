// Package matrix holds sparse matrices. No result depends on the number of threads.
package matrix

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
)

// Sparse is a matrix in compressed rows: the cells of row i are at
// [Starts[i], Starts[i+1]) in Columns and Values, in the order of their columns.
type Sparse struct {
	Width   int
	Starts  []uint64
	Columns []uint32
	Values  []float32
}

// newSparse returns a matrix with so many cells, and as yet no rows.
func newSparse(width, cells int) *Sparse {
	return &Sparse{Width: width, Columns: raw.Make[uint32](cells), Values: raw.Make[float32](cells)}
}

// truncate keeps the first cells, and the room for the others.
func (s *Sparse) truncate(cells uint64) { s.Columns, s.Values = s.Columns[:cells], s.Values[:cells] }

// Rows returns the number of rows.
func (s *Sparse) Rows() int { return max(0, len(s.Starts)-1) }

// Bytes returns the memory that the cells take.
func (s *Sparse) Bytes() uint64 { return 8 * uint64(len(s.Values)) }

// Row returns the cells of row i.
func (s *Sparse) Row(i int) (columns []uint32, values []float32) {
	from, to := s.Starts[i], s.Starts[i+1]
	return s.Columns[from:to], s.Values[from:to]
}

// Reset leaves no rows, and keeps the room for new ones.
func (s *Sparse) Reset() {
	s.Starts = append(s.Starts[:0], 0)
	s.truncate(0)
}

// Add adds a cell to the row that is being built.
func (s *Sparse) Add(column uint32, value float32) {
	s.Columns = append(s.Columns, column)
	s.Values = append(s.Values, value)
}

// EndRow ends the row that is being built.
func (s *Sparse) EndRow() {
	if len(s.Starts) == 0 {
		s.Starts = append(s.Starts, 0)
	}
	s.Starts = append(s.Starts, uint64(len(s.Columns)))
}

// Validate checks arrays from a file, so that no kernel can read out of bounds.
func (s *Sparse) Validate() error {
	outside := errors.New("the sparse matrix points outside itself, or its columns are not in order")
	if len(s.Starts) == 0 || s.Starts[0] != 0 || !slices.IsSorted(s.Starts) {
		return outside
	}
	if s.Starts[s.Rows()] != uint64(len(s.Columns)) || len(s.Values) != len(s.Columns) {
		return outside
	}
	var broken atomic.Bool
	s.EachRow(0, func(i int) {
		columns, _ := s.Row(i)
		next := int64(s.Width)
		for _, column := range slices.Backward(columns) {
			if int64(column) >= next {
				broken.Store(true)
			}
			next = int64(column)
		}
	})
	if broken.Load() {
		return outside
	}
	return nil
}

// Spans cuts the rows into runs of about size cells, and returns where each
// starts and the last ends.
func Spans(rows int, size uint64, cells func(row int) uint64) []int {
	bounds := []int{0}
	var sum uint64
	for row := range rows {
		sum += cells(row) + 1 // an empty row is work too
		if sum >= size || row == rows-1 {
			bounds = append(bounds, row+1)
			sum = 0
		}
	}
	return bounds
}

func (s *Sparse) spans() []int {
	return Spans(s.Rows(), 1<<16, func(i int) uint64 { return s.Starts[i+1] - s.Starts[i] })
}

// EachRow calls do for every row, on up to so many threads.
func (s *Sparse) EachRow(threads int, do func(row int)) {
	bounds := s.spans()
	parallel.For(threads, len(bounds)-1, func(_, span int) {
		for i := bounds[span]; i < bounds[span+1]; i++ {
			do(i)
		}
	})
}

// Stack puts matrices of one width below each other.
func Stack(threads, width int, parts []Sparse) *Sparse {
	starts := []uint64{0}
	offsets := make([]uint64, len(parts))
	for i, part := range parts {
		offsets[i] = starts[len(starts)-1]
		for row := range part.Rows() {
			starts = append(starts, offsets[i]+part.Starts[row+1])
		}
	}
	s := newSparse(width, int(starts[len(starts)-1]))
	s.Starts = starts
	parallel.For(threads, len(parts), func(_, i int) {
		copy(s.Columns[offsets[i]:], parts[i].Columns)
		copy(s.Values[offsets[i]:], parts[i].Values)
	})
	return s
}

// Permute returns the matrix with its rows in the given order.
func (s *Sparse) Permute(order []uint32) *Sparse {
	out := newSparse(s.Width, len(s.Values))
	out.truncate(0)
	for _, i := range order {
		columns, values := s.Row(int(i))
		out.Columns = append(out.Columns, columns...)
		out.Values = append(out.Values, values...)
		out.EndRow()
	}
	return out
}

// Transpose returns the transpose. Each core takes its own columns.
func (s *Sparse) Transpose(threads int) *Sparse {
	t := newSparse(s.Rows(), len(s.Values))
	t.Starts = make([]uint64, s.Width+1)
	for _, column := range s.Columns {
		t.Starts[column+1]++
	}
	bounds := Spans(s.Width, uint64(len(s.Columns)/8/parallel.Cores(threads)+1), func(i int) uint64 { return t.Starts[i+1] })
	for i := range s.Width {
		t.Starts[i+1] += t.Starts[i]
	}
	next := slices.Clone(t.Starts) // the first free cell of each row of t
	parallel.For(threads, len(bounds)-1, func(_, span int) {
		for i := range s.Rows() {
			columns, values := s.Row(i)
			k, _ := slices.BinarySearch(columns, uint32(bounds[span]))
			for ; k < len(columns) && int(columns[k]) < bounds[span+1]; k++ {
				at := next[columns[k]]
				t.Columns[at], t.Values[at] = uint32(i), values[k]
				next[columns[k]] = at + 1
			}
		}
	})
	return t
}

// Dot returns the dot product of a row and x, with the bits that [Sparse.MulRowUnfused] gives.
func (s *Sparse) Dot(row int, x []float32) (sum float32) {
	columns, values := s.Row(row)
	for k, value := range values[:len(columns)] {
		sum += float32(value * x[columns[k]]) // the conversion forbids fusing
	}
	return sum
}

// MulRow sets row i of dst to the given row of s times x.
func (s *Sparse) MulRow(dst *simd.Matrix, i, row int, x *simd.Matrix) {
	columns, values := s.Row(row)
	x.Combine(dst, i, columns, values, s.columnsAhead(row))
}

// MulRowUnfused is [Sparse.MulRow] by [simd.Matrix.CombineUnfused].
func (s *Sparse) MulRowUnfused(dst *simd.Matrix, i, row int, x *simd.Matrix) {
	columns, values := s.Row(row)
	x.CombineUnfused(dst, i, columns, values, s.columnsAhead(row))
}

// columnsAhead returns the columns to prefetch while a row is multiplied.
func (s *Sparse) columnsAhead(row int) []uint32 {
	const lead = 12
	return s.Columns[min(s.Starts[row]+lead, uint64(len(s.Columns))):]
}

// Plus returns the sum of two matrices of one shape.
func (s *Sparse) Plus(other *Sparse) *Sparse {
	sum := newSparse(s.Width, len(s.Values)+len(other.Values))
	sum.truncate(0)
	for i := range s.Rows() {
		a, x := s.Row(i)
		b, y := other.Row(i)
		for len(a)+len(b) > 0 {
			switch {
			case len(b) == 0 || len(a) > 0 && a[0] < b[0]:
				sum.Add(a[0], x[0])
				a, x = a[1:], x[1:]
			case len(a) == 0 || b[0] < a[0]:
				sum.Add(b[0], y[0])
				b, y = b[1:], y[1:]
			default:
				sum.Add(a[0], x[0]+y[0])
				a, x = a[1:], x[1:]
				b, y = b[1:], y[1:]
			}
		}
		sum.EndRow()
	}
	return sum
}
