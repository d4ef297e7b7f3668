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
func polish(d *embedding.Data, outputs simd.Dense, centre []float32) {
	for word := range outputs.Rows {
		simd.Mix(d.Row(word), outputs.Data[word*outputs.RowStep:], 1, outputShare)
	}
	if centre == nil {
		centre = join.Mean(simd.Packed(d.Vectors, d.Dim))
	}
	subtractFromEach(d.Vectors, centre)
	if d.Subwords != nil {
		subtractFromEach(d.Subwords.Vectors, centre)
	}
	if d.Arrays != nil {
		d.Arrays[centreArray] = embedding.ArrayOf(slices.Clone(centre))
	}
}

func subtractFromEach(vectors, v []float32) {
	for row := range slices.Chunk(vectors, len(v)) {
		simd.Mix(row, v, 1, -1)
	}
}
