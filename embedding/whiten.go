package embedding

import (
	"math"
	"math/rand/v2"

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
	// leading is an orthonormal basis of the directions in which the words vary most.
	leading [][]float32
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

// avoidLeading takes the leading directions out of a random vector, in place, and keeps its expected length.
func (w whitener) avoidLeading(v []float32) {
	reject(v, w.leading)
	simd.Mix(v, v, 0, float32(math.Sqrt(float64(len(v))/float64(len(v)-len(w.leading)))))
}

// reject takes out of v what lies along an orthonormal basis.
func reject(v []float32, basis [][]float32) {
	for _, axis := range basis {
		simd.Mix(v, axis, 1, -simd.Dot(v, axis))
	}
}

// whitening says what to fit. It is of no account where words are only centred.
type whitening struct {
	halfway bool // C^−¼ for C^−½, so that the leading directions stay the strongest
	leading int  // how many of them to find
}

func fitWhitener(words *store, how whitening) (w whitener, err error) {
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
		w.leading = leadingDirections(moments, how.leading)
		if how.halfway {
			moments, _ = roots(moments)
		}
		_, w.matrix = roots(moments)
	}
	return w, nil
}

// leadingDirections returns an orthonormal basis that about spans the first n
// eigenvectors of a positive definite A, by subspace iteration.
func leadingDirections(a *simd.Matrix, n int) [][]float32 {
	const steps = 16
	random := rand.New(rand.NewPCG(1, 1))
	basis, x := make([][]float32, n), simd.NewMatrix(1, a.Dim())
	for i := range basis {
		basis[i] = make([]float32, a.Dim())
		for k := range basis[i] {
			basis[i][k] = random.Float32() - 0.5
		}
	}
	for range steps {
		for i, axis := range basis {
			copy(x.Row(0), axis)
			simd.MatVec(axis, a.Dense(), x)
			reject(axis, basis[:i])
			Normalize(axis)
		}
	}
	return basis
}

// roots returns multiples of A^½ and A^−½ for a positive definite A, which it overwrites.
// It is the coupled Newton–Schulz iteration: from Y = A/|A| and Z = I,
// T = (3I − ZY)/2, Y ← YT and Z ← TZ, until T is I.
func roots(a *simd.Matrix) (root, inverseRoot *simd.Matrix) {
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
	return y, z
}
