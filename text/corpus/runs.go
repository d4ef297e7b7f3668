package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/vocab"
)

// run is a table of counts that has been spilled to disk, sorted by hash and
// then by word. Merging runs gives exact totals in little memory.
type run struct {
	file         io.ReaderAt
	offset, size int64
	words        int
}

// entry is a word of a run. On disk, the word follows the four numbers.
type entry struct {
	hash, id uint32 // id is the word's number in the spilled table
	count    uint64
	word     []byte
}

const (
	entryHeadSize = 4 + 4 + 8 + 4 // id, hash, count and the word's length
	runBufferSize = 1 << 16
)

func (e *entry) compare(other *entry) int {
	if e.hash != other.hash {
		return cmp.Compare(e.hash, other.hash)
	}
	return bytes.Compare(e.word, other.word)
}

// spill writes a table to file as a run.
func spill(file *fileio.Scratch, table *vocab.Vocabulary) (run, error) {
	size := int64(entryHeadSize*table.Len() + len(table.Text))
	r := run{file: file, offset: file.Reserve(size), size: size, words: table.Len()}
	w := bufio.NewWriterSize(io.NewOffsetWriter(file, r.offset), runBufferSize)
	for _, key := range sortedKeys(table) {
		id := key.id()
		e := entry{hash: key.hash(), id: uint32(id), count: table.Counts[id], word: table.Bytes(id)}
		_, _ = w.Write(e.appendTo(w.AvailableBuffer())) // Flush reports errors
	}
	return r, w.Flush()
}

func hashOf(word []byte) uint32 { return uint32(xxh3.Hash(word) >> 32) }

func (e *entry) appendTo(out []byte) []byte {
	out = binary.LittleEndian.AppendUint32(out, e.id)
	out = binary.LittleEndian.AppendUint32(out, e.hash)
	out = binary.LittleEndian.AppendUint64(out, e.count)
	out = binary.LittleEndian.AppendUint32(out, uint32(len(e.word)))
	return append(out, e.word...)
}

// sortKey is a word's hash above its id, since plain numbers sort fastest.
type sortKey uint64

func (k sortKey) hash() uint32 { return uint32(k >> 32) }
func (k sortKey) id() int      { return int(uint32(k)) }

// sortedKeys returns the keys of a table's words in the order of a run.
func sortedKeys(table *vocab.Vocabulary) []sortKey {
	keys := make([]sortKey, table.Len())
	for id := range keys {
		keys[id] = sortKey(hashOf(table.Bytes(id)))<<32 | sortKey(id)
	}
	slices.Sort(keys)
	// The few words that share a hash go by their spelling.
	for from, to := 0, 0; from < len(keys); from = to {
		for to < len(keys) && keys[to].hash() == keys[from].hash() {
			to++
		}
		if to-from > 1 {
			slices.SortFunc(keys[from:to], func(a, b sortKey) int {
				return bytes.Compare(table.Bytes(a.id()), table.Bytes(b.id()))
			})
		}
	}
	return keys
}

// cursor walks a run. Its entry is valid until the next step.
type cursor struct {
	entry
	in  *bufio.Reader
	err error
}

func (r run) open(buffer int) *cursor {
	return &cursor{in: bufio.NewReaderSize(io.NewSectionReader(r.file, r.offset, r.size), buffer)}
}

func (c *cursor) next() bool {
	head, err := c.in.Peek(entryHeadSize)
	if err != nil {
		if len(head) > 0 || !errors.Is(err, io.EOF) {
			c.err = err
		}
		return false
	}
	c.id = binary.LittleEndian.Uint32(head)
	c.hash = binary.LittleEndian.Uint32(head[4:])
	c.count = binary.LittleEndian.Uint64(head[8:])
	length := int(binary.LittleEndian.Uint32(head[16:]))
	_, _ = c.in.Discard(entryHeadSize) // they were just peeked
	c.word = slices.Grow(c.word[:0], length)[:length]
	_, c.err = io.ReadFull(c.in, c.word)
	return c.err == nil
}

// cursors is a heap, with the least entry first.
type cursors []*cursor

func (h cursors) Len() int           { return len(h) }
func (h cursors) Less(i, j int) bool { return h[i].compare(&h[j].entry) < 0 }
func (h cursors) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cursors) Push(c any)        { *h = append(*h, c.(*cursor)) }

func (h *cursors) Pop() any {
	c := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return c
}

// mergeRuns visits each distinct word with its total count. The word is valid
// only during the visit.
func mergeRuns(ctx context.Context, runs []run, memory int64, visit func(word []byte, count uint64) error) error {
	const smallestBuffer = 512
	share := memory / 4 / int64(len(runs)+1)
	buffer := int(max(smallestBuffer, min(runBufferSize, share)))
	var open cursors
	for _, r := range runs {
		c := r.open(buffer)
		if c.next() {
			heap.Push(&open, c)
		} else if c.err != nil {
			return c.err
		}
	}
	var total entry
	for step := 0; len(open) > 0; step++ {
		if step%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		total = entry{hash: open[0].hash, word: append(total.word[:0], open[0].word...)}
		for len(open) > 0 && open[0].compare(&total) == 0 {
			c := open[0]
			total.count += c.count
			switch {
			case c.next():
				heap.Fix(&open, 0)
			case c.err != nil:
				return c.err
			default:
				heap.Pop(&open)
			}
		}
		if err := visit(total.word, total.count); err != nil {
			return err
		}
	}
	return nil
}
