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

const entryHead = 4 + 4 + 8 + 4

func (e *entry) compare(other *entry) int {
	if e.hash != other.hash {
		return cmp.Compare(e.hash, other.hash)
	}
	return bytes.Compare(e.word, other.word)
}

func spill(file *fileio.Scratch, table *vocab.Vocabulary) (run, error) {
	r := run{file: file, words: table.Len(), size: int64(entryHead*table.Len() + len(table.Text))}
	r.offset = file.Reserve(r.size)
	w := bufio.NewWriterSize(io.NewOffsetWriter(file, r.offset), 1<<16)
	for _, key := range hashOrder(table) {
		id := int(uint32(key))
		_, _ = w.Write(appendEntry(w.AvailableBuffer(), key, table.Counts[id], table.Bytes(id))) // Flush reports errors
	}
	return r, w.Flush()
}

func keyOf(word []byte) uint64 { return xxh3.Hash(word) >> 32 << 32 }

// appendEntry takes hash<<32 | id as its key.
func appendEntry(out []byte, key, count uint64, word []byte) []byte {
	out = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(out, key), count)
	return append(binary.LittleEndian.AppendUint32(out, uint32(len(word))), word...)
}

// hashOrder returns hash<<32 | id for each word, in the order of a run.
func hashOrder(table *vocab.Vocabulary) []uint64 {
	keys := make([]uint64, table.Len())
	for id := range keys {
		keys[id] = keyOf(table.Bytes(id)) | uint64(id)
	}
	slices.Sort(keys)
	for from, to := 0, 0; from < len(keys); from = to {
		for to < len(keys) && keys[to]>>32 == keys[from]>>32 {
			to++
		}
		if to-from > 1 {
			slices.SortFunc(keys[from:to], func(a, b uint64) int {
				return bytes.Compare(table.Bytes(int(uint32(a))), table.Bytes(int(uint32(b))))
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
	head, err := c.in.Peek(entryHead)
	if err != nil {
		if len(head) > 0 || !errors.Is(err, io.EOF) {
			c.err = err
		}
		return false
	}
	c.id, c.hash = binary.LittleEndian.Uint32(head), binary.LittleEndian.Uint32(head[4:])
	c.count = binary.LittleEndian.Uint64(head[8:])
	length := int(binary.LittleEndian.Uint32(head[16:]))
	_, _ = c.in.Discard(entryHead) // they were just peeked
	c.word = slices.Grow(c.word[:0], length)[:length]
	_, c.err = io.ReadFull(c.in, c.word)
	return c.err == nil
}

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
	buffer := int(max(1<<9, min(1<<16, memory/4/int64(len(runs)+1))))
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
		if step&0xffff == 0 && ctx.Err() != nil {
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
