package word2vec

import (
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
)

// The recommended model is polished. Each word gains a share of its output
// vector, which knows nothing of spelling, and that drives mere look-alikes from
// its neighbours. Then the mean of all words, which says nothing of any, is taken
// off the words and the n-grams.
const (
	outputShare = 0.25
	centreArray = "centre"
)

// polishes reports whether the run's result is to be polished.
func (t *trainer) polishes() bool {
	if t.base != nil {
		return t.base.centre != nil
	}
	return t.Recipe == Recommended && !t.corpus.Items && t.Objective != Hierarchical && t.words >= fewestPolished
}

// fewestPolished is the smallest vocabulary whose mean is not mostly meaning.
const fewestPolished = 100

// polish changes d's vectors in place. outputs has a row for each.
func (t *trainer) polish(d *embedding.Data, outputs simd.Dense) {
	sums := make([]float64, d.Dim)
	for word := range outputs.Rows {
		row := d.Row(word)
		simd.Mix(row, outputs.Data[word*outputs.RowStep:], 1, outputShare)
		for k, x := range row {
			sums[k] += float64(x)
		}
	}
	centre := make([]float32, d.Dim)
	for k, sum := range sums {
		centre[k] = float32(sum / float64(outputs.Rows))
	}
	if t.base != nil { // the words that this corpus lacks were centred on it
		copy(centre, t.base.centre)
	}
	addToEach(d.Vectors, centre, -1)
	if d.Subwords != nil {
		addToEach(d.Subwords.Vectors, centre, -1)
	}
	if d.Arrays != nil {
		d.Arrays[centreArray] = embedding.ArrayOf(centre)
	}
}

func addToEach(vectors, v []float32, by float32) {
	for ; len(vectors) > 0; vectors = vectors[len(v):] {
		simd.Mix(vectors[:len(v)], v, 1, by)
	}
}
