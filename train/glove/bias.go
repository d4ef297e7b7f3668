package glove

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/wordloom/wordloom/embedding"
)

// Band says how the biases of a range of words follow their frequency.
type Band struct {
	// From and To are ranks by frequency, from 1.
	From int `json:"from"`
	To   int `json:"to"`
	// Correlation is Pearson's, between a word's two biases' sum and ln count.
	Correlation float64 `json:"correlation"`
}

// BiasBands returns the correlation over all words, and then within the first
// 100, the first 1,000 after those, and so on. It is nil for a model without biases.
func BiasBands(d *embedding.Data) (bands []Band) {
	n := d.Vocab.Len()
	biases, outputBiases := d.Floats(embedding.BiasArray, n), d.Floats(embedding.OutputBiasArray, n)
	if biases == nil || outputBiases == nil {
		return nil
	}
	x, y := make([]float64, n), make([]float64, n)
	for id, count := range d.Vocab.Counts {
		x[id], y[id] = math.Log(float64(count)), float64(biases[id]+outputBiases[id])
	}
	add := func(from, to int) {
		if r := stat.Correlation(x[from:to], y[from:to], nil); !math.IsNaN(r) && x[from] != x[to-1] {
			bands = append(bands, Band{from + 1, to, r})
		}
	}
	add(0, n)
	for from, to := 0, 100; n > 100 && from < n; from, to = to, 10*to {
		add(from, min(n, to))
	}
	return bands
}
