package join

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/svd"
)

// Part is how a view enters the join.
type Part struct {
	// Weight is its weight in a cosine, before the projection.
	Weight float64
	// Whitening divides each of its principal axes by its variance to this power. At 0.5 all are equal.
	Whitening float64
}

const (
	// fittedWords is how many of the first rows, the frequent words, a map is fitted to.
	fittedWords = 20_000
	// varianceFloor is added to the variance along every axis, as a share of the mean.
	// Without it whitening would blow up the axes that few words or little text leave empty.
	varianceFloor = 0.05
)

var errNumbers = errors.New("the principal axes of the vectors cannot be found")

// Fit returns the map for some views, each with its part.
func Fit(ctx context.Context, views []simd.Dense, parts []Part, threads int) (*Map, error) {
	dim, m := views[0].Cols, &Map{}
	for _, view := range views {
		m.Means = append(m.Means, Mean(view)...)
	}
	units := simd.NewMatrix(min(fittedWords, views[0].Rows), len(m.Means))
	parallel.Ranges(threads, units.Rows(), rowsAtOnce, func(_, from, to int) {
		for word := from; word < to; word++ {
			m.sideBySide(units.Row(uint32(word)), views, word)
		}
	})
	moments := momentsOf(units, dim, threads)

	whiteners := make([]*simd.Matrix, len(views))
	err := parallel.Try(threads, len(views), func(_, v int) (err error) {
		whiteners[v], err = whitener(moments.SliceSym(v*dim, (v+1)*dim), parts[v])
		return err
	})
	if err != nil {
		return nil, err
	}
	whiten, covariance := blockDiagonal(whiteners), narrow(moments)
	axes, err := leadingAxes(ctx, product(whiten.Dense(), product(covariance.Dense(), whiten)), dim, threads)
	if err != nil {
		return nil, err
	}
	project := product(whiten.Dense(), axes)
	turn, err := nearestRotation(product(project.Dense().T(), firstColumns(covariance, dim)))
	if err != nil {
		return nil, err
	}
	m.Blocks = product(project.Dense(), turn).Pack(len(m.Means))
	return m, nil
}

// momentsOf returns the mean of xᵀx over rows x that hold unit vectors of dim side by side, with the varianceFloor.
func momentsOf(units *simd.Matrix, dim, threads int) *mat.SymDense {
	moments := svd.Gram(units, threads)
	moments.ScaleSym(1/float64(units.Rows()), moments)
	for first := 0; first < units.Dim(); first += dim {
		floor := varianceFloor * max(1e-3, mat.Trace(moments.SliceSym(first, first+dim))) / float64(dim)
		for i := first; i < first+dim; i++ {
			moments.SetSym(i, i, moments.At(i, i)+floor)
		}
	}
	return moments
}

// Whiten changes rows in place as a [Part] with this Whitening would change the view like.
func Whiten(rows, like simd.Dense, whitening float64, threads int) error {
	units := simd.NewMatrix(min(fittedWords, like.Rows), like.Cols)
	for word := range units.Rows() {
		copy(units.Row(uint32(word)), like.Row(word))
		simd.Normalize(units.Row(uint32(word)))
	}
	whiten, err := whitener(momentsOf(units, like.Cols, threads), Part{1, whitening})
	if err != nil {
		return err
	}
	multiplyRows(rows.Rows, whiten, threads,
		func(i int, row []float32) { copy(row, rows.Row(i)) },
		func(i int, white []float32) { copy(rows.Row(i), white) })
	return nil
}

// whitener returns c·covariance^−Whitening, with the c that multiplies the total variance by Weight.
func whitener(covariance mat.Symmetric, p Part) (*simd.Matrix, error) {
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return nil, errNumbers
	}
	variances := eigen.Values(nil)
	var before, after float64
	for _, variance := range variances {
		before += variance
		after += math.Pow(variance, 1-2*p.Whitening)
	}
	var axes, scaled mat.Dense
	eigen.VectorsTo(&axes)
	for k, variance := range variances {
		variances[k] = math.Sqrt(p.Weight*before/after) * math.Pow(variance, -p.Whitening)
	}
	scaled.Apply(func(_, k int, x float64) float64 { return x * variances[k] }, &axes)
	return product(narrow(&scaled).Dense(), narrow(axes.T())), nil
}

// leadingAxes returns, as columns, the first eigenvectors of a covariance matrix.
func leadingAxes(ctx context.Context, covariance *simd.Matrix, count, threads int) (*simd.Matrix, error) {
	cells := &matrix.Sparse{Width: covariance.Dim()}
	for i := range uint32(covariance.Rows()) {
		for k, x := range covariance.Row(i) {
			cells.Add(uint32(k), x)
		}
		cells.EndRow()
	}
	result, err := svd.Decompose(ctx, cells, svd.Options{Dim: count, Iterations: 6, Threads: threads})
	if err != nil {
		return nil, err
	}
	return firstColumns(result.U, count), nil
}

// nearestRotation returns U·Vᵀ for a = U·Σ·Vᵀ. If a is XᵀY, it turns X nearest to Y (Schönemann 1966).
func nearestRotation(a *simd.Matrix) (*simd.Matrix, error) {
	wide := mat.NewDense(a.Rows(), a.Dim(), nil)
	wide.Apply(func(i, k int, _ float64) float64 { return float64(a.Row(uint32(i))[k]) }, wide)
	var factors mat.SVD
	if !factors.Factorize(wide, mat.SVDThin) {
		return nil, errNumbers
	}
	var u, v mat.Dense
	factors.UTo(&u)
	factors.VTo(&v)
	return product(narrow(&u).Dense(), narrow(v.T())), nil
}

func product(a simd.Dense, b *simd.Matrix) *simd.Matrix {
	c := simd.NewMatrix(a.Rows, b.Dim())
	simd.MulAdd(c, a, b)
	return c
}

// narrow returns a as float32.
func narrow(a mat.Matrix) *simd.Matrix {
	m := simd.NewMatrix(a.Dims())
	for i := range m.Rows() {
		row := m.Row(uint32(i))
		for k := range row {
			row[k] = float32(a.At(i, k))
		}
	}
	return m
}

func firstColumns(a *simd.Matrix, count int) *simd.Matrix {
	m := simd.NewMatrix(a.Rows(), count)
	for i := range uint32(a.Rows()) {
		copy(m.Row(i), a.Row(i))
	}
	return m
}

// blockDiagonal sets square matrices of one size along a diagonal.
func blockDiagonal(blocks []*simd.Matrix) *simd.Matrix {
	dim := blocks[0].Dim()
	m := simd.NewMatrix(len(blocks)*dim, len(blocks)*dim)
	for b, block := range blocks {
		for i := range dim {
			copy(m.Row(uint32(b*dim + i))[b*dim:], block.Row(uint32(i)))
		}
	}
	return m
}
