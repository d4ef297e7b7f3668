package tensors

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
)

// Write writes a file. The same arguments always give the same bytes.
func Write(w io.Writer, metadata map[string]string, tensors map[string]Tensor) error {
	// The format allows no gaps, so the widest types go first to stay aligned.
	names := slices.SortedFunc(maps.Keys(tensors), func(a, b string) int {
		return cmp.Or(cmp.Compare(elementSizes[tensors[b].Type], elementSizes[tensors[a].Type]), cmp.Compare(a, b))
	})
	header := map[string]any{metadataName: metadata}
	end := 0
	for _, name := range names {
		t := tensors[name]
		if n, ok := size(t.Type, t.Shape); !ok || n != len(t.Bytes) || name == checksumsName || name == metadataName {
			return fmt.Errorf("array %q of type %q and shape %v cannot be stored in %d bytes", name, t.Type, t.Shape, len(t.Bytes))
		}
		header[name] = entry{t.Type, t.Shape, [2]int{end, end + len(t.Bytes)}}
		end += len(t.Bytes)
	}
	var head []byte
	for count := -1; count != blocks(len(head)+end); { // the header's length depends on the count
		count = blocks(len(head) + end)
		header[checksumsName] = entry{"U8", []int{count, 4}, [2]int{end, end + 4*count}}
		text, err := json.Marshal(header)
		if err != nil {
			return err
		}
		text = append(text, bytes.Repeat([]byte{' '}, -(8+len(text))&63)...)
		head = append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)
	}

	pieces := [][]byte{head}
	for _, name := range names {
		pieces = append(pieces, tensors[name].Bytes)
	}
	return writeSummed(w, pieces, len(head)+end)
}

// writeSummed writes pieces of so many bytes in all, and then their checksums, which other
// cores work out meanwhile. File systems take one buffered write to a file at a time.
func writeSummed(w io.Writer, pieces [][]byte, bytes int) (err error) {
	const blocksPerTask = 64
	sums := make([]uint32, blocks(bytes))
	parallel.For(0, 1+(len(sums)+blocksPerTask-1)/blocksPerTask, func(_, task int) {
		if task == 0 {
			for i := 0; i < len(pieces) && err == nil; i++ {
				_, err = w.Write(pieces[i])
			}
			return
		}
		for block := (task - 1) * blocksPerTask; block < min(len(sums), task*blocksPerTask); block++ {
			sums[block] = checksum(pieces, block*blockSize, (block+1)*blockSize)
		}
	})
	if err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sums)
}

// checksum returns that of the bytes [from, to) of some pieces end to end.
func checksum(pieces [][]byte, from, to int) (sum uint32) {
	for _, piece := range pieces {
		if from < len(piece) && to > 0 {
			sum = crc32.Update(sum, crc32.IEEETable, piece[max(0, from):min(len(piece), to)])
		}
		from, to = from-len(piece), to-len(piece)
	}
	return sum
}
