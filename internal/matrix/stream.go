package matrix

import (
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/spool"
)

// Stream is a sparse matrix that may be too large for memory. It is written and
// read a span of rows at a time, and no result depends on where those are kept.
type Stream struct {
	Width int
	// Budget is what this matrix and those made of it may keep in memory, and Threads how many work on them.
	Budget  *spool.Budget
	Threads int

	bounds []int // span i is the rows [bounds[i], bounds[i+1])
	spans  []span
	spool  *spool.Spool // nil for a view
}

// span is a [Sparse] whose cells are in a spool.
type span struct {
	starts  []uint64
	columns spool.Array[uint32]
	values  spool.Array[float32]
}

func (s *span) cells() uint64 { return s.starts[len(s.starts)-1] }

// NewStream returns a matrix with the given [Spans], each of which is yet to be set.
func NewStream(width int, bounds []int, budget *spool.Budget, threads int) *Stream {
	return &Stream{Width: width, Budget: budget, Threads: threads, bounds: bounds, spans: make([]span, len(bounds)-1), spool: spool.New(budget)}
}

// Stream returns a view of s.
func (s *Sparse) Stream(budget *spool.Budget, threads int) *Stream {
	view := &Stream{Width: s.Width, Budget: budget, Threads: threads, bounds: s.spans()}
	for i, first := range view.bounds[:len(view.bounds)-1] {
		starts := slices.Clone(s.Starts[first : view.bounds[i+1]+1])
		from, to := starts[0], starts[len(starts)-1]
		for row := range starts {
			starts[row] -= from
		}
		view.spans = append(view.spans, span{starts, spool.Held(s.Columns[from:to]), spool.Held(s.Values[from:to])})
	}
	return view
}

// View returns the same matrix, for a caller whose Close must leave it open.
func (s *Stream) View() *Stream {
	view := *s
	view.spool = nil
	return &view
}

// Close frees the cells. It does nothing to a nil matrix.
func (s *Stream) Close() {
	if s != nil {
		s.spool.Close()
		s.spans = nil
	}
}

// Set copies in the rows of span i. Different spans can be set at once.
func (s *Stream) Set(i int, rows *Sparse) error {
	columns, err := spool.Put(s.spool, rows.Columns)
	if err != nil {
		return err
	}
	values, err := spool.Put(s.spool, rows.Values)
	s.spans[i] = span{slices.Clone(rows.Starts), columns, values}
	return err
}

// Append copies in some rows as a further span.
func (s *Stream) Append(rows *Sparse) error {
	s.bounds = append(s.bounds, s.Rows()+rows.Rows())
	s.spans = append(s.spans, span{})
	return s.Set(len(s.spans)-1, rows)
}

// Rows returns the number of rows.
func (s *Stream) Rows() int { return s.bounds[len(s.bounds)-1] }

// Cells returns the number of cells.
func (s *Stream) Cells() (cells uint64) {
	for _, span := range s.spans {
		cells += span.cells()
	}
	return cells
}

// Reader reads a stream on one core. What it returns must not be changed, and is valid until its next call.
type Reader struct {
	stream *Stream
	buffer Sparse
}

// Reader returns a reader of s.
func (s *Stream) Reader() *Reader { return &Reader{stream: s} }

// Row returns the cells of row i.
func (r *Reader) Row(i int) (columns []uint32, values []float32, err error) {
	next, _ := slices.BinarySearch(r.stream.bounds, i+1)
	span := &r.stream.spans[next-1]
	starts := span.starts[i-r.stream.bounds[next-1]:]
	return r.cells(span, int(starts[0]), int(starts[1]))
}

func (r *Reader) span(i int) (*Sparse, error) {
	span := &r.stream.spans[i]
	columns, values, err := r.cells(span, 0, int(span.cells()))
	return &Sparse{r.stream.Width, span.starts, columns, values}, err
}

func (r *Reader) cells(s *span, from, to int) (columns []uint32, values []float32, err error) {
	if columns, err = s.columns.Slice(from, to).Load(&r.buffer.Columns); err != nil {
		return nil, nil, err
	}
	values, err = s.values.Slice(from, to).Load(&r.buffer.Values)
	return columns, values, err
}

// perCore returns a value for each core, far enough apart to share no cache line.
func perCore[T any](threads int) []padded[T] { return make([]padded[T], parallel.Cores(threads)) }

type padded[T any] struct {
	value T
	_     [64]byte
}

// eachSpan lends do the rows of every span.
func (s *Stream) eachSpan(ctx context.Context, do func(core, span int, rows *Sparse) error) error {
	readers := perCore[Reader](s.Threads)
	return parallel.InOrder(ctx, s.Threads, len(s.spans), func(core, span int) error {
		reader := &readers[core].value
		reader.stream = s
		rows, err := reader.span(span)
		if err != nil {
			return err
		}
		return do(core, span, rows)
	})
}

// EachRow lends do the cells of every row.
func (s *Stream) EachRow(ctx context.Context, do func(row int, columns []uint32, values []float32)) error {
	return s.eachSpan(ctx, func(_, span int, rows *Sparse) error {
		for i := range rows.Rows() {
			columns, values := rows.Row(i)
			do(s.bounds[span]+i, columns, values)
		}
		return nil
	})
}

// Mul sets dst to s times x.
func (s *Stream) Mul(ctx context.Context, dst, x *simd.Matrix) error {
	return s.eachSpan(ctx, func(_, span int, rows *Sparse) error {
		for i := range rows.Rows() {
			rows.MulRow(dst, s.bounds[span]+i, i, x)
		}
		return nil
	})
}

// Map returns the matrix whose rows are what change leaves of a copy of each, without the cells that it sets to 0.
func (s *Stream) Map(ctx context.Context, change func(row int, columns []uint32, values []float32)) (*Stream, error) {
	mapped, parts := NewStream(s.Width, s.bounds, s.Budget, s.Threads), perCore[Sparse](s.Threads)
	return mapped.unless(s.eachSpan(ctx, func(core, span int, rows *Sparse) error {
		part := &parts[core].value
		part.Reset()
		for i := range rows.Rows() {
			columns, values := rows.Row(i)
			first := len(part.Values)
			part.Columns, part.Values = append(part.Columns, columns...), append(part.Values, values...)
			change(s.bounds[span]+i, columns, part.Values[first:])
			part.dropZeros(first)
			part.EndRow()
		}
		return mapped.Set(span, part)
	}))
}

// dropZeros removes the cells of value 0, from cell first on.
func (s *Sparse) dropZeros(first int) {
	columns, values, kept := s.Columns[first:], s.Values[first:], 0
	for k, x := range values {
		columns[kept], values[kept] = columns[k], x
		if math.Float32bits(x) != 0 { // as whole numbers this needs no branch
			kept++
		}
	}
	s.truncate(uint64(first + kept))
}

// unless returns s, or closes it if filling it ended in an error.
func (s *Stream) unless(err error) (*Stream, error) {
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}
