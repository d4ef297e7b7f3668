package matrix

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/spool"
)

// IsSymmetric reports whether s is its own transpose: whether the hashes of its
// cells have the same sum as those of their mirror images.
func (s *Stream) IsSymmetric(ctx context.Context) (bool, error) {
	var difference atomic.Uint64
	err := s.EachRow(ctx, func(row int, columns []uint32, values []float32) {
		var sum uint64
		for k, column := range columns {
			hashes := random.New(uint64(math.Float32bits(values[k])))
			sum += hashes.At(uint64(row)<<32|uint64(column)) - hashes.At(uint64(column)<<32|uint64(row))
		}
		difference.Add(sum)
	})
	return s.Rows() == s.Width && difference.Load() == 0, err
}

// Transpose returns the transpose. It cuts batches of rows into tiles, one for each
// span of the result, and then puts each span together from its tiles.
func (s *Stream) Transpose(ctx context.Context) (*Stream, error) {
	lengths, err := s.columnLengths(ctx)
	if err != nil {
		return nil, err
	}
	const minCells, maxSpans = 1 << 18, 512
	size := max(minCells, s.Cells()/maxSpans)
	bounds := Spans(s.Width, size, func(column int) uint64 { return lengths[column] })
	store := spool.New(s.Budget)
	defer store.Close()
	tiles, err := s.cutTiles(ctx, Spans(len(s.spans), size, func(i int) uint64 { return s.spans[i].cells() }), bounds, store)
	if err != nil {
		return nil, err
	}
	t := NewStream(s.Rows(), bounds, s.Budget, s.Threads)
	parts, buffers := perCore[Sparse](s.Threads), perCore[[]cell](s.Threads)
	return t.unless(parallel.InOrder(ctx, s.Threads, len(tiles), func(core, span int) error {
		part, first := &parts[core].value, bounds[span]
		part.shape(lengths[first:bounds[span+1]])
		next := slices.Clone(part.Starts) // the first free cell of each row
		for _, tile := range tiles[span] {
			cells, err := tile.Load(&buffers[core].value)
			if err != nil {
				return err
			}
			for _, c := range cells {
				at := &next[int(c.column)-first]
				part.Columns[*at], part.Values[*at] = c.row, c.value
				*at++
			}
		}
		return t.Set(span, part)
	}))
}

type cell struct {
	row, column uint32
	value       float32
}

// columnLengths returns the number of cells in each column.
func (s *Stream) columnLengths(ctx context.Context) ([]uint64, error) {
	byCore := make([][]uint32, parallel.Cores(s.Threads))
	err := s.eachSpan(ctx, func(core, _ int, rows *Sparse) error {
		if byCore[core] == nil {
			byCore[core] = make([]uint32, s.Width)
		}
		for _, column := range rows.Columns {
			byCore[core][column]++
		}
		return nil
	})
	lengths := make([]uint64, s.Width)
	for _, some := range byCore {
		for column, n := range some {
			lengths[column] += uint64(n)
		}
	}
	return lengths, err
}

// cutTiles returns the cells by span of columns, and then by batch of s's spans.
func (s *Stream) cutTiles(ctx context.Context, batches, bounds []int, store *spool.Spool) ([][]spool.Array[cell], error) {
	tiles, spanOf := make([][]spool.Array[cell], len(bounds)-1), make([]uint32, s.Width)
	for span := range tiles {
		tiles[span] = make([]spool.Array[cell], len(batches)-1)
		for column := bounds[span]; column < bounds[span+1]; column++ {
			spanOf[column] = uint32(span)
		}
	}
	byCore := make([][][]cell, parallel.Cores(s.Threads))
	return tiles, parallel.InOrder(ctx, s.Threads, len(batches)-1, func(core, batch int) (err error) {
		if byCore[core] == nil {
			byCore[core] = make([][]cell, len(tiles))
		}
		bySpan, reader := byCore[core], s.Reader()
		for span := batches[batch]; span < batches[batch+1]; span++ {
			rows, err := reader.span(span)
			if err != nil {
				return err
			}
			for i := range rows.Rows() {
				columns, values := rows.Row(i)
				for k, column := range columns {
					tile := &bySpan[spanOf[column]]
					*tile = append(*tile, cell{uint32(s.bounds[span] + i), column, values[k]})
				}
			}
		}
		for span, cells := range bySpan {
			if tiles[span][batch], err = spool.Put(store, cells); err != nil {
				return err
			}
			bySpan[span] = cells[:0]
		}
		return nil
	})
}

// shape gives s rows of these lengths, whose cells are yet to be set.
func (s *Sparse) shape(lengths []uint64) {
	s.Reset()
	var cells uint64
	for _, length := range lengths {
		cells += length
		s.Starts = append(s.Starts, cells)
	}
	s.Columns, s.Values = slices.Grow(s.Columns, int(cells)), slices.Grow(s.Values, int(cells))
	s.truncate(cells)
}
