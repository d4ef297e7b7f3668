package tensors

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"sync/atomic"
	"unsafe"

	"github.com/wordloom/wordloom/internal/parallel"
)

// maxHeader is the format's own limit.
const maxHeader = 100_000_000

// File is a parsed file. Its tensors share the memory that it was parsed from,
// and can be trusted once [File.Verify] has passed them.
type File struct {
	Metadata map[string]string
	Tensors  map[string]Tensor

	covered  []byte // all before the checksums
	sums     []byte // a copy of fileSums, which stays if the file is overwritten
	fileSums []byte
	verified []atomic.Bool
}

// Sniff reports whether head starts like a safetensors file.
func Sniff(head []byte) bool {
	return len(head) >= 10 && string(head[8:10]) == `{"` && binary.LittleEndian.Uint64(head) <= maxHeader
}

// Parse reads and verifies the header of data, which is aligned to 8 bytes.
// With an error it also returns the metadata, if it got that far.
func Parse(data []byte) (*File, error) {
	f := &File{}
	start, err := f.parseHeader(data)
	if err != nil {
		return f, err
	}
	if f.Metadata == nil {
		return f, errors.New("it has no metadata")
	}
	sums := len(f.Tensors[checksumsName].Bytes)
	delete(f.Tensors, checksumsName)
	f.covered, f.fileSums = data[:len(data)-sums], data[len(data)-sums:]
	if sums != 4*blocks(len(f.covered)) {
		return f, errors.New("its checksums are missing")
	}
	f.sums = bytes.Clone(f.fileSums)
	f.verified = make([]atomic.Bool, sums/4)
	return f, f.Verify(data[:start])
}

// ParseForeign returns the tensors of another tool's file, which has no checksums.
func ParseForeign(data []byte) (map[string]Tensor, error) {
	var f File
	_, err := f.parseHeader(data)
	return f.Tensors, err
}

// parseHeader sets the metadata and the tensors, and returns where their data starts.
func (f *File) parseHeader(data []byte) (start int, err error) {
	f.Tensors = map[string]Tensor{}
	if !Sniff(data) {
		return 0, errors.New("its header is missing")
	}
	start = 8 + int(binary.LittleEndian.Uint64(data))
	if start > len(data) {
		return 0, errors.New("it ends within its header")
	}
	var header map[string]json.RawMessage
	if err := json.Unmarshal(data[8:start], &header); err != nil {
		return 0, fmt.Errorf("its header cannot be read: %w", err)
	}
	if text, has := header[metadataName]; has && json.Unmarshal(text, &f.Metadata) != nil {
		return 0, errors.New("it has no metadata")
	}
	delete(header, metadataName)
	body, end := data[start:], 0
	for name, text := range header {
		var e entry
		err := json.Unmarshal(text, &e)
		from, to := e.Offsets[0], e.Offsets[1]
		if err != nil || !e.isSound(start) {
			return 0, fmt.Errorf("the header of array %q makes no sense", name)
		}
		end = max(end, to)
		if to <= len(body) {
			f.Tensors[name] = Tensor{e.Type, e.Shape, body[from:to]}
		}
	}
	if end != len(body) {
		return 0, fmt.Errorf("it has %d bytes, and its header says %d", len(data), uint64(start)+uint64(end))
	}
	return start, nil
}

// VerifyAll checks the whole file.
func (f *File) VerifyAll() error { return f.Verify(f.covered) }

// Offset returns where part starts in the file, if it is a slice of it.
func (f *File) Offset(part []byte) (int64, bool) {
	if len(part) == 0 {
		return 0, false
	}
	offset := int64(uintptr(unsafe.Pointer(&part[0])) - uintptr(unsafe.Pointer(&f.covered[0])))
	return offset, offset >= 0 && offset < int64(len(f.covered)+len(f.sums))
}

// Verify checks the blocks that hold part, if it is a slice of the file. Each
// block is read only once.
func (f *File) Verify(part []byte) error {
	start, inFile := f.Offset(part)
	if !inFile {
		return nil
	}
	offset := int(start)
	if offset+len(part) > len(f.covered) {
		return errors.New("an array overlaps the checksums")
	}
	first, end := offset/blockSize, blocks(offset+len(part))
	const group = 32 // blocks in a task
	if end-first <= group {
		return f.verifyBlocks(first, end)
	}
	return parallel.Try(0, (end-first+group-1)/group, func(_, task int) error {
		return f.verifyBlocks(first+task*group, min(end, first+(task+1)*group))
	})
}

func (f *File) verifyBlocks(first, end int) error {
	for i := first; i < end; i++ {
		if f.verified[i].Load() {
			continue
		}
		if !f.isSound(i) {
			return fmt.Errorf("bytes %d to %d fail their checksum", i*blockSize, min(len(f.covered), (i+1)*blockSize)-1)
		}
		f.verified[i].Store(true)
	}
	return nil
}

func (f *File) isSound(block int) bool {
	data := f.covered[block*blockSize : min(len(f.covered), (block+1)*blockSize)]
	return crc32.ChecksumIEEE(data) == binary.LittleEndian.Uint32(f.sums[4*block:])
}

// Unchanged reports whether a mapped file still has the checksums that it was parsed
// with, and all blocks that have passed them still do.
func (f *File) Unchanged() bool {
	for block := range f.verified {
		if f.verified[block].Load() && !f.isSound(block) {
			return false
		}
	}
	return bytes.Equal(f.sums, f.fileSums)
}
