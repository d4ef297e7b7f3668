package embedding

import (
	"math"

	"github.com/wordloom/wordloom/internal/simd"
)

const (
	// A whitener is fitted to so many of the first words. Below minFittedWords
	// their mean is mostly meaning, and nothing is fitted.
	maxFittedWords = 10_000
	minFittedWords = 100
	// maxWhitenedDim keeps the fit, whose time is cubic, from delaying a first query.
	maxWhitenedDim = 512
	// shrinkage is added to each variance, as a share of their mean, so that
	// directions which hold only noise are not blown up.
	shrinkage = 0.1
)

// whitener maps x to the direction of C^−½·(x/|x| − centre), where centre and C are
// the mean and the covariance of the words' unit vectors. Of all maps that give each
// direction equal variance, this one moves vectors least (Kessy et al. 2018).
// The zero value only normalises.
type whitener struct {
	centre []float32
	matrix *simd.Matrix // or nil, to centre only
}

// apply changes v in place. A zero vector stays zero.
func (w whitener) apply(v []float32) {
	Normalize(v)
	if w.centre == nil || simd.Largest(v) == 0 {
		return
	}
	simd.Mix(v, w.centre, 1, -1)
	if w.matrix != nil {
		x := simd.NewMatrix(1, len(v))
		copy(x.Row(0), v)
		simd.MatVec(v, w.matrix.Dense(), x)
	}
	Normalize(v)
}

func fitWhitener(words *store) (w whitener, err error) {
	n, dim := min(words.Len(), maxFittedWords), words.Dim
	if n < minFittedWords {
		return w, nil
	}
	var moments *simd.Matrix // Σ x·xᵀ
	if dim <= maxWhitenedDim {
		moments = simd.NewMatrix(dim, dim)
	}
	const blockRows = 64
	block, sum := simd.NewMatrix(blockRows, dim), make(preciseSum, dim)
	for from := 0; from < n; from += blockRows {
		rows := min(blockRows, n-from)
		for i := range rows {
			unit := block.Row(uint32(i))
			row, err := words.row(from+i, unit)
			if err != nil {
				return w, err
			}
			copy(unit, row)
			Normalize(unit)
			sum.add(unit)
		}
		if moments != nil {
			simd.MulAdd(moments, block.Dense().Slice(0, rows).T(), block)
		}
	}
	w.centre = sum.divide(make([]float32, dim), n)
	variance := float32(1 - simd.PreciseDot(w.centre, w.centre)) // at most; less if some rows are zero
	if variance < 1e-3 {                                         // the words are all alike
		return whitener{}, nil
	}
	if moments != nil {
		for k, mean := range w.centre {
			row := moments.Row(uint32(k))
			simd.Mix(row, w.centre, 1/float32(n), -mean)
			row[k] += shrinkage * variance / float32(dim)
		}
		w.matrix = inverseRoot(moments)
	}
	return w, nil
}

// inverseRoot returns a multiple of A^−½ for a positive definite A, which it overwrites.
// It is the coupled Newton–Schulz iteration: from Y = A/|A| and Z = I,
// T = (3I − ZY)/2, Y ← YT and Z ← TZ, until T is I.
func inverseRoot(a *simd.Matrix) *simd.Matrix {
	const maxSteps, tolerance = 30, 1e-3
	dim := a.Dim()
	product := func(a, b *simd.Matrix) *simd.Matrix {
		c := simd.NewMatrix(dim, dim)
		simd.MulAdd(c, a.Dense(), b)
		return c
	}
	y, z := a, simd.NewMatrix(dim, dim)
	Normalize(y.Data)
	for k := range dim {
		z.Row(uint32(k))[k] = 1
	}
	for range maxSteps {
		t := product(z, y)
		simd.Scale(t.Data, -0.5)
		var miss float64
		for k := range dim {
			diagonal := &t.Row(uint32(k))[k]
			*diagonal += 1.5
			miss += math.Abs(float64(*diagonal - 1))
		}
		y, z = product(y, t), product(t, z)
		if miss < tolerance*float64(dim) {
			break
		}
	}
	return z
}
