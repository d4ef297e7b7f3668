package embedding

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/x448/float16"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/tensors"
)

// Precision is how a .wl file stores the numbers of dense vectors. In memory
// they are always float32.
type Precision string

const (
	// Float32 keeps them exactly, and is the default.
	Float32 Precision = "float32"
	// Float16 keeps about three digits.
	Float16 Precision = "float16"
	// Int8 keeps whole numbers up to ±127, and a scale for each vector.
	Int8 Precision = "int8"
)

// Precisions lists them all.
var Precisions = []Precision{Float32, Float16, Int8}

// Shrink lends use the model without what only further training needs, to be
// saved at the given precision.
func (m *Model) Shrink(p Precision, use func(*Model) error) error {
	return m.View(func(d *Data) error {
		smaller := *d
		smaller.Precision, smaller.Arrays = p, nil
		if singular, ok := d.Arrays[SingularArray]; ok {
			smaller.Arrays = map[string]Array{SingularArray: singular}
		}
		shrunk, err := New(smaller)
		if err != nil {
			return err
		}
		defer shrunk.Close()
		return use(shrunk)
	})
}

func (p Precision) store(arrays map[string]Array, name string, vectors []float32, dim int) error {
	rows := len(vectors) / dim
	switch p {
	case "", Float32:
		arrays[name] = ArrayOf(vectors, rows, dim)
	case Float16:
		if top := simd.Largest(vectors); top > 65504 || top > 0 && top < 1e-3 {
			return fmt.Errorf("the largest number is %.3g, which float16 cannot hold well; use int8, which scales each vector", top)
		}
		halves := make([]uint16, len(vectors))
		parallel.Ranges(0, len(halves), 1<<16, func(_, from, to int) {
			for i := from; i < to; i++ {
				halves[i] = float16.Fromfloat32(vectors[i]).Bits()
			}
		})
		arrays[name] = Array{Type: "F16", Shape: []int{rows, dim}, Bytes: raw.Bytes(halves)}
	case Int8:
		steps, scales := make([]int8, len(vectors)), make([]float32, rows)
		parallel.Ranges(0, rows, 256, func(_, from, to int) {
			for i := from; i < to; i++ {
				row := vectors[i*dim:][:dim]
				scales[i] = simd.Largest(row) / 127
				for k := 0; k < dim && scales[i] > 0; k++ {
					steps[i*dim+k] = int8(max(-127, min(127, math.RoundToEven(float64(row[k]/scales[i])))))
				}
			}
		})
		arrays[name], arrays[name+".scales"] = ArrayOf(steps, rows, dim), ArrayOf(scales)
	default:
		return fmt.Errorf("there is no precision %q; choose from %s", p, Precisions)
	}
	return nil
}

var halfValues = sync.OnceValue(func() (table *[1 << 16]float32) {
	table = new([1 << 16]float32)
	for bits := range table {
		table[bits] = float16.Frombits(uint16(bits)).Float32()
	}
	return table
})

// restoreVectors takes out of arrays what store put there. Only float32 stays
// in the file; the others are verified and widened now.
func restoreVectors(f *tensors.File, arrays map[string]Array, name string) (vectors []float32, p Precision, err error) {
	a := arrays[name]
	if a.Type != "F16" && a.Type != "I8" || len(a.Shape) != 2 {
		err = tensors.Take(arrays, name, &vectors)
		return vectors, "", err
	}
	delete(arrays, name)
	var scales []float32
	if p = Float16; a.Type == "I8" {
		if p = Int8; tensors.Take(arrays, name+".scales", &scales) != nil || len(scales) != a.Shape[0] {
			return nil, p, fmt.Errorf("array %q lacks its scales", name)
		}
	}
	if err := errors.Join(f.Verify(a.Bytes), f.Verify(raw.Bytes(scales))); err != nil || len(a.Bytes) == 0 {
		return nil, p, err
	}
	dim := a.Shape[1]
	if err := machine.Need(4*uint64(a.Shape[0]*dim), "widening the vectors to float32", keepMapped); err != nil {
		return nil, p, err
	}
	vectors = raw.Make[float32](a.Shape[0] * dim)
	parallel.Ranges(0, a.Shape[0], 256, func(_, from, to int) {
		for i := from; i < to; i++ {
			if row := vectors[i*dim:][:dim]; p == Float16 {
				values := halfValues()
				for k, bits := range raw.Values[uint16](a.Bytes)[i*dim:][:dim] {
					row[k] = values[bits]
				}
			} else {
				for k, step := range a.Bytes[i*dim:][:dim] {
					row[k] = scales[i] * float32(int8(step))
				}
			}
		}
	})
	return vectors, p, nil
}
