package matrix

import (
	"context"
	"runtime"

	"github.com/edsrzf/mmap-go"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
)

// Gather returns the matrix in one piece. Cells that take more than memory bytes
// are mapped from a scratch file where the system can, for as long as the result is reachable.
func (s *Stream) Gather(ctx context.Context, memory int64, use *machine.Use) (*Sparse, error) {
	starts := append(make([]uint64, 0, s.Rows()+1), 0)
	for _, span := range s.spans {
		first := starts[len(starts)-1]
		for _, end := range span.starts[1:] {
			starts = append(starts, first+end)
		}
	}
	cells := starts[s.Rows()]
	if 8*cells > uint64(memory) || !machine.Fits(8*cells) {
		if mapped, err := s.gatherInFile(ctx, starts); mapped != nil || err != nil {
			return mapped, err
		}
		if err := use.Need(8 * cells); err != nil {
			return nil, err
		}
	}
	whole := newSparse(s.Width, int(cells))
	whole.Starts = starts
	return whole, s.eachSpan(ctx, func(_, span int, rows *Sparse) error {
		first := starts[s.bounds[span]]
		copy(whole.Columns[first:], rows.Columns)
		copy(whole.Values[first:], rows.Values)
		return nil
	})
}

// gatherInFile writes all the columns and then all the values. It returns nil if that file cannot be mapped.
func (s *Stream) gatherInFile(ctx context.Context, starts []uint64) (*Sparse, error) {
	file, err := fileio.NewScratch()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	half := 4 * int64(starts[s.Rows()])
	err = s.eachSpan(ctx, func(_, span int, rows *Sparse) error {
		offset := 4 * int64(starts[s.bounds[span]])
		if _, err := file.WriteAt(raw.Bytes(rows.Columns), offset); err != nil {
			return err
		}
		_, err := file.WriteAt(raw.Bytes(rows.Values), half+offset)
		return err
	})
	if err != nil {
		return nil, err
	}
	mapping, err := file.Map()
	if err != nil {
		return nil, nil //nolint:nilerr // the caller tries memory instead
	}
	// Every copy of the matrix refers to its starts.
	runtime.AddCleanup(&starts[0], func(m mmap.MMap) { _ = m.Unmap() }, mapping)
	return &Sparse{s.Width, starts, raw.Values[uint32](mapping[:half]), raw.Values[float32](mapping[half:])}, nil
}
