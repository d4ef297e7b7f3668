package corpus

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/vocab"
)

// run is a table of counts that has been spilled to disk, grouped into shards by the top
// bits of the words' hashes. Merging runs a shard at a time gives exact totals in little memory.
type run struct {
	file         io.ReaderAt
	offset, size int64
	words        int
	tokens       uint64             // the sum of the counts
	starts       *[shards + 1]int64 // of the shards, from offset; nil until a run from another machine is indexed
}

// entry is a word of a run. On disk, the word follows the four numbers.
type entry struct {
	hash, id uint32 // id is the word's number in the spilled table
	count    uint64
	word     []byte
}

const (
	shardBits     = 8
	shards        = 1 << shardBits
	entryHeadSize = 4 + 4 + 8 + 4 // id, hash, count and the word's length
	runBufferSize = 1 << 16
)

func hashOf(word []byte) uint32 { return uint32(xxh3.Hash(word) >> 32) }

func shardOf(hash uint32) uint32 { return hash >> (32 - shardBits) }

func (e *entry) size() int { return entryHeadSize + len(e.word) }

func (e *entry) appendTo(out []byte) []byte {
	out = binary.LittleEndian.AppendUint32(out, e.id)
	out = binary.LittleEndian.AppendUint32(out, e.hash)
	out = binary.LittleEndian.AppendUint64(out, e.count)
	out = binary.LittleEndian.AppendUint32(out, uint32(len(e.word)))
	return append(out, e.word...)
}

// parse reads the entry that in starts with, and reports whether it is whole.
func (e *entry) parse(in []byte) bool {
	if len(in) < entryHeadSize {
		return false
	}
	length := binary.LittleEndian.Uint32(in[16:])
	if uint64(length) > uint64(len(in)-entryHeadSize) {
		return false
	}
	e.id, e.hash, e.count = binary.LittleEndian.Uint32(in), binary.LittleEndian.Uint32(in[4:]), binary.LittleEndian.Uint64(in[8:])
	e.word = in[entryHeadSize:][:length]
	return true
}

// spill writes a table to file as a run, by a counting sort.
func spill(file *fileio.Scratch, table *vocab.Vocabulary) (run, error) {
	r := run{file: file, starts: new([shards + 1]int64)}
	hashes := make([]uint32, table.Len())
	entryOf := func(id int) entry {
		return entry{hash: hashes[id], id: uint32(id), count: table.Counts[id], word: table.Bytes(id)}
	}
	for id := range hashes {
		hashes[id] = hashOf(table.Bytes(id))
		r.count(entryOf(id))
	}
	r.sumStarts()
	r.size = r.starts[shards]
	out, next := make([]byte, r.size), *r.starts
	for id, hash := range hashes {
		e, at := entryOf(id), &next[shardOf(hash)]
		*at = int64(len(e.appendTo(out[:*at])))
	}
	var err error
	r.offset, err = file.Append(out)
	return r, err
}

// count adds an entry to the run's totals, and its size to the start of the next shard.
func (r *run) count(e entry) {
	r.words++
	r.tokens += e.count
	r.starts[shardOf(e.hash)+1] += int64(e.size())
}

func (r *run) sumStarts() {
	for shard := range shards {
		r.starts[shard+1] += r.starts[shard]
	}
}

// index finds the shards and totals of a run that was not spilled here.
func (r *run) index() error {
	if r.starts != nil {
		return nil
	}
	r.words, r.starts = 0, new([shards + 1]int64)
	defer r.sumStarts()
	return new(runReader).each(r, 0, r.size, func(e entry) error {
		r.count(e)
		return nil
	})
}

// runReader reads runs through one buffer.
type runReader struct{ buffer []byte }

// each visits the entries between two offsets in a run. A word is valid only during its visit.
func (in *runReader) each(r *run, from, to int64, visit func(entry) error) error {
	for size := int64(runBufferSize); from < to; {
		n := min(size, to-from)
		in.buffer = slices.Grow(in.buffer[:0], int(n))[:n]
		if read, err := r.file.ReadAt(in.buffer, r.offset+from); read < len(in.buffer) {
			return err
		}
		rest := in.buffer
		for e := (entry{}); e.parse(rest); rest = rest[e.size():] {
			if err := visit(e); err != nil {
				return err
			}
		}
		switch {
		case len(rest) < len(in.buffer):
			from += n - int64(len(rest))
		case n < size:
			return io.ErrUnexpectedEOF
		default:
			size *= 2 // for a long word
		}
	}
	return nil
}
