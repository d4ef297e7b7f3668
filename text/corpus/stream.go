package corpus

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sort"

	"github.com/wordloom/wordloom/internal/raw"
)

const (
	idSize = 4 // bytes
	// pieceSize is how many ids are read at a time when walking a stream.
	pieceSize = 1 << 16
)

// place is where a block of text belongs in the corpus.
type place struct{ source, block int }

// extent is the ids of one block. Blocks are stored as they are finished, in
// any order.
type extent struct {
	place
	file   io.ReaderAt
	offset int64 // in the file, in bytes
	length int   // in ids
	start  int64 // in the stream, in ids
	// first and last are its ids at either end, which matter if they are breaks.
	first, last uint32
}

func newExtent(at place, file io.ReaderAt, offset int64, ids []uint32) extent {
	return extent{place: at, file: file, offset: offset, length: len(ids), first: ids[0], last: ids[len(ids)-1]}
}

// stream is the extents in the order of the text.
type stream struct {
	extents []extent
	length  int64
}

// newStream goes on from the id last, which at a corpus's start is a FileEnd.
func newStream(extents []extent, last uint32) *stream {
	slices.SortFunc(extents, func(a, b extent) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.block, b.block))
	})
	// Where two breaks meet, only the wider stays. So the stream, and all that
	// is trained on it, does not depend on how the text was cut into blocks.
	s := &stream{}
	for _, e := range extents {
		if IsBreak(last) && IsBreak(e.first) {
			if e.first < last { // the later is the wider
				s.extents[len(s.extents)-1].length--
				s.length--
			} else {
				e.offset += idSize
				e.length--
			}
		}
		if e.length > 0 {
			e.start = s.length
			last = e.last
			s.extents = append(s.extents, e)
			s.length += int64(e.length)
		}
	}
	return s
}

func (s *stream) readAt(ids []uint32, from int64) error {
	if from < 0 || from+int64(len(ids)) > s.length {
		return fmt.Errorf("reading %d ids at %d of a corpus of %d", len(ids), from, s.length)
	}
	i := sort.Search(len(s.extents), func(i int) bool { return s.extents[i].start > from }) - 1
	for ; len(ids) > 0; i++ {
		e := s.extents[i]
		skip := from - e.start
		n := min(len(ids), e.length-int(skip))
		if _, err := e.file.ReadAt(raw.Bytes(ids[:n]), e.offset+idSize*skip); err != nil {
			return err
		}
		ids = ids[n:]
		from += int64(n)
	}
	return nil
}

// eachPiece visits the whole stream in order. The ids may be changed, and are reused.
func (s *stream) eachPiece(visit func(from int64, ids []uint32) error) error {
	ids := make([]uint32, pieceSize)
	for from := int64(0); from < s.length; from += int64(len(ids)) {
		ids = ids[:min(int64(len(ids)), s.length-from)]
		if err := s.readAt(ids, from); err != nil {
			return err
		}
		if err := visit(from, ids); err != nil {
			return err
		}
	}
	return nil
}
