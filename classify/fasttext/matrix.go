package fasttext

import "github.com/wordloom/wordloom/internal/simd"

// Matrix is [Dense] or [Quantised].
type Matrix interface {
	// addRow adds a row to v, which is as long.
	addRow(v []float32, row int)
}

// Dense is rows end to end.
type Dense []float32

func (d Dense) addRow(v []float32, row int) { simd.Mix(v, d[row*len(v):], 1, 1) }

// Centroids is how many values a piece of a quantised row can take.
const Centroids = 256

// Quantised is rows that are cut into Pieces of Width numbers, the last of which
// takes the rest, with a byte for each that names a centroid (Jégou et al. 2011).
type Quantised struct {
	Pieces, Width int
	Codes         []byte
	// Centroids holds all those of the first piece, then of the second, and so on.
	Centroids []float32
	// If the rows' lengths were quantised apart, a row is scaled by Norms[NormCodes[row]].
	NormCodes []byte
	Norms     []float32
}

func (q *Quantised) addRow(v []float32, row int) {
	scale := float32(1)
	if q.Norms != nil {
		scale = q.Norms[q.NormCodes[row]]
	}
	for piece, code := range q.Codes[row*q.Pieces:][:q.Pieces] {
		start := piece * q.Width
		part := v[start:min(len(v), start+q.Width)]
		for k, x := range q.Centroids[start*Centroids+int(code)*len(part):][:len(part)] {
			part[k] += scale * x
		}
	}
}
