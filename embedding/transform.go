package embedding

import (
	"slices"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// Transform returns a copy of dense data in which each word's and n-gram's vector
// is multiplied by a matrix of d.Dim rows. It has no Arrays.
func (d *Data) Transform(matrix []float32) (Data, error) {
	by := simd.NewMatrix(d.Dim, len(matrix)/d.Dim)
	for i := range d.Dim {
		copy(by.Row(uint32(i)), matrix[i*by.Dim():])
	}
	out := Data{
		Vocab: d.Vocab.Clone(), Dim: by.Dim(), Vectors: multiply(d.Vectors, by),
		Precision: d.Precision, Tokenizer: d.Tokenizer.Clone(), Training: d.Training.withDim(by.Dim()),
	}
	if s := d.Subwords; s != nil {
		out.Subwords = &Subwords{
			Scheme: s.Scheme, Trained: slices.Clone(s.Trained), Used: slices.Clone(s.Used), Rows: slices.Clone(s.Rows),
			Vectors: multiply(s.Vectors, by), Compact: s.Compact,
		}
	}
	err := out.CarryOver(d)
	return out, err
}

// multiply returns vectors·by.
func multiply(vectors []float32, by *simd.Matrix) []float32 {
	all, dim := simd.Packed(vectors, by.Rows()), by.Dim()
	products := make([]float32, all.Rows*dim)
	parallel.Ranges(0, all.Rows, 64*simd.BlockRows, func(_, from, to int) {
		product := simd.NewMatrix(to-from, dim)
		simd.MulAdd(product, all.Slice(from, to), by)
		copy(products[from*dim:], product.Pack(to-from))
	})
	return products
}

// Direction returns the unit vector that a dense model seeks for a query by [CosAdd],
// and how its words were understood.
func (m *Model) Direction(q Query) (v []float32, terms []Term, err error) {
	err = m.use(func() (err error) {
		var encoded index.Query
		encoded, terms, err = m.encode(q, CosAdd)
		v = encoded.Vector
		return err
	})
	return v, terms, err
}
