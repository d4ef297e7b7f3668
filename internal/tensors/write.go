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

	var sums checksummer
	out := io.MultiWriter(&sums, w)
	if _, err := out.Write(head); err != nil {
		return err
	}
	for _, name := range names {
		for piece := range slices.Chunk(tensors[name].Bytes, 1<<19) { // still in the cache when written
			if _, err := out.Write(piece); err != nil {
				return err
			}
		}
	}
	return binary.Write(w, binary.LittleEndian, sums.sums)
}

type checksummer struct {
	sums []uint32
	room int // in the last block
}

func (c *checksummer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if c.room == 0 {
			c.sums, c.room = append(c.sums, 0), blockSize
		}
		n, last := min(c.room, len(rest)), &c.sums[len(c.sums)-1]
		*last = crc32.Update(*last, crc32.IEEETable, rest[:n])
		rest, c.room = rest[n:], c.room-n
	}
	return len(p), nil
}
