package embedding

import (
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/wordloom/wordloom/index"

	"github.com/x448/float16"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Precision is how a .wl file stores the numbers of dense vectors. A model that
// is opened from it keeps them so.
type Precision string

const (
	// Float32 keeps them exactly, and is the default.
	Float32 Precision = "float32"
	// Float16 keeps about three digits.
	Float16 Precision = "float16"
	// Int8 keeps whole numbers up to ±127, and a scale for each vector.
	Int8 Precision = "int8"
)

// Shrink lends use the model without what only further training needs, to be
// saved at the given precision.
func (m *Model) Shrink(p Precision, use func(*Model) error) error {
	return m.View(func(d *Data) error {
		smaller := *d
		smaller.Precision, smaller.Arrays = p, maps.Clone(d.Arrays)
		maps.DeleteFunc(smaller.Arrays, func(name string, _ Array) bool {
			return name != SingularArray && !strings.HasPrefix(name, DocumentArrays) && !strings.HasPrefix(name, staticArrays)
		})
		shrunk, err := New(smaller)
		if err != nil {
			return err
		}
		defer shrunk.Close()
		shrunk.approximation = m.approximation // for its file: rounding does not spoil the estimates
		return use(shrunk)
	})
}

// Compact rounds the named Arrays, which have a vector for each word, to int8, and
// has a model of d keep its n-grams so. The words' own vectors stay as they are.
func (d *Data) Compact(names ...string) {
	for _, name := range names {
		rows := roundToInt8(d.Floats(name, d.Vocab.Len()*d.Dim), d.Dim)
		d.Arrays[name] = ArrayOf(rows.Int8, d.Vocab.Len(), d.Dim)
		d.Arrays[name+".scales"] = ArrayOf(rows.Scales)
	}
	if d.Subwords != nil {
		d.Subwords.Compact = true
	}
}

// round returns a store of some vectors at this precision.
func (p Precision) round(vectors []float32, dim int) (index.Store, error) {
	switch p {
	case "", Float32:
		return index.Store{Dim: dim, Float32: vectors}, nil
	case Float16:
		return roundToFloat16(vectors, dim)
	case Int8:
		return roundToInt8(vectors, dim), nil
	}
	return index.Store{}, fmt.Errorf("there is no precision %q; choose %s, %s or %s", p, Float32, Float16, Int8)
}

func roundToFloat16(vectors []float32, dim int) (index.Store, error) {
	const largestFloat16 = 65504
	if top := simd.Largest(vectors); top > largestFloat16 || top > 0 && top < 1e-3 {
		return index.Store{}, fmt.Errorf("the largest number is %.3g, which float16 cannot hold well; use int8, which scales each vector", top)
	}
	halves := make([]uint16, len(vectors))
	parallel.Ranges(0, len(halves), 1<<16, func(_, from, to int) {
		for i := from; i < to; i++ {
			halves[i] = float16.Fromfloat32(vectors[i]).Bits()
		}
	})
	return index.Store{Dim: dim, Float16: halves}, nil
}

// roundToInt8 scales each vector so that its largest number is ±127.
func roundToInt8(vectors []float32, dim int) index.Store {
	s := index.Store{Dim: dim, Int8: make([]int8, len(vectors)), Scales: make([]float32, len(vectors)/dim)}
	parallel.Ranges(0, len(s.Scales), 256, func(_, from, to int) {
		for id := from; id < to; id++ {
			row := vectors[id*dim:][:dim]
			scale := simd.Largest(row) / 127
			if scale == 0 {
				continue
			}
			s.Scales[id] = scale
			for k, x := range row {
				s.Int8[id*dim+k] = int8(max(-127, min(127, math.RoundToEven(float64(x/scale)))))
			}
		}
	})
	return s
}
