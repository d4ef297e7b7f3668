package word2vec

import (
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train/internal/join"
)

// A recommended model without an order head is polished:
//
//	vector = input + outputShare·output − centre
//
// The output vector knows nothing of spelling, and so drives mere look-alikes from
// a word's neighbours. The centre is the mean of all words, which says nothing of
// any. It is taken off the n-grams too.
const (
	outputShare = 0.25
	centreArray = "centre"
	// minCentredWords is the smallest vocabulary whose mean is not mostly meaning.
	minCentredWords = 100
)

// polish changes d's vectors in place. outputs has a row for each. A nil centre is worked out.
func (t *trainer) polish(d *embedding.Data, outputs simd.Dense, centre []float32) {
	vectors := simd.Packed(d.Vectors, d.Dim)
	t.addOutputs(vectors, outputs)
	if centre == nil {
		centre = join.Mean(vectors)
	}
	t.subtractFromEach(vectors, centre)
	if d.Subwords != nil {
		t.subtractFromEach(simd.Packed(d.Subwords.Vectors, d.Dim), centre)
	}
	if d.Arrays != nil {
		d.Arrays[centreArray] = embedding.ArrayOf(slices.Clone(centre))
	}
}

func (t *trainer) addOutputs(vectors, outputs simd.Dense) {
	t.eachRow(outputs, func(word int, output []float32) { simd.Mix(vectors.Row(word), output, 1, outputShare) })
}

func (t *trainer) subtractFromEach(vectors simd.Dense, v []float32) {
	t.eachRow(vectors, func(_ int, row []float32) { simd.Mix(row, v, 1, -1) })
}
