// Package tensors reads and writes named arrays in the safetensors format,
// with checksums.
//
// The last array of a file, "checksums", holds the CRC-32 of each 64 KiB block
// before it, the header included. A reader can so check just what it touches.
package tensors

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/wordloom/wordloom/internal/raw"
)

const (
	blockSize     = 1 << 16
	checksumsName = "checksums"
	metadataName  = "__metadata__"
)

// elementSizes lists the safetensors types in use.
var elementSizes = map[string]int{"U8": 1, "I8": 1, "F16": 2, "U16": 2, "U32": 4, "I32": 4, "F32": 4, "U64": 8, "I64": 8, "F64": 8}

// Tensor is an array of numbers, in row-major order. It is an alias, so that
// public packages can hand tensors on without naming this one.
type Tensor = struct {
	Type  string
	Shape []int
	Bytes []byte
}

// Of wraps values, without copying, in a tensor of the given shape, or of one
// dimension.
func Of[T raw.Number](values []T, shape ...int) Tensor {
	if len(shape) == 0 {
		shape = []int{len(values)}
	}
	return Tensor{Type: typeName[T](), Shape: shape, Bytes: raw.Bytes(values)}
}

// Values returns the numbers of t, without copying.
func Values[T raw.Number](t Tensor) ([]T, error) {
	if t.Type != typeName[T]() {
		return nil, fmt.Errorf("its type is %q, not %q", t.Type, typeName[T]())
	}
	return raw.Values[T](t.Bytes), nil
}

// typeName returns safetensors' name for T: F, I or U, and the number of bits.
func typeName[T raw.Number]() string {
	t := reflect.TypeFor[T]()
	return fmt.Sprint(strings.ToUpper(t.Kind().String()[:1]), t.Bits())
}

// entry describes a tensor in the header.
type entry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// isSound reports whether the offsets fit the shape, and are aligned in a file whose data begins at start.
func (e entry) isSound(start int) bool {
	from, to := e.Offsets[0], e.Offsets[1]
	n, ok := size(e.Type, e.Shape)
	return ok && from >= 0 && to >= from && to-from == n && (start+from)%elementSizes[e.Type] == 0
}

// size returns the bytes that a tensor takes, if that is a sound number.
func size(kind string, shape []int) (int, bool) {
	n := elementSizes[kind]
	if n == 0 {
		return 0, false
	}
	for _, length := range shape {
		if length < 0 || length > 0 && n > math.MaxInt/length {
			return 0, false
		}
		n *= length
	}
	return n, true
}

func blocks(bytes int) int { return (bytes + blockSize - 1) / blockSize }

// Take moves the numbers of a tensor out of a file's tensors.
func Take[T raw.Number](tensors map[string]Tensor, name string, dst *[]T) (err error) {
	if *dst, err = Values[T](tensors[name]); err != nil {
		return fmt.Errorf("array %q: %w", name, err)
	}
	delete(tensors, name)
	return nil
}
