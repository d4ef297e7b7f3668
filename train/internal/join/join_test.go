package join

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
)

const words, dim = 500, 12

// noisyViews returns random points, and views of them that each add noise and swap the axes.
func noisyViews(count int, noise float64) (truth simd.Dense, views []simd.Dense) {
	r := rand.New(rand.NewPCG(1, 2))
	truth = simd.Packed(make([]float32, words*dim), dim)
	for i := range truth.Data {
		truth.Data[i] = float32(r.NormFloat64() * float64(2+i%dim%3))
	}
	for v := range count {
		view := simd.Packed(make([]float32, words*dim), dim)
		for i, x := range truth.Data {
			view.Row(i / dim)[(i+v)%dim] = x + float32(noise*r.NormFloat64()) + float32(v)
		}
		views = append(views, view)
	}
	return truth, views
}

func cosine(a, b []float32) float64 { return simd.PreciseDot(a, b) / simd.Norm(a) / simd.Norm(b) }

func TestAJoinLiesNearerToTheTruthThanItsFirstView(t *testing.T) {
	truth, views := noisyViews(3, 2)
	m := testenv.Must(Fit(t.Context(), views, []Part{{Weight: 1}, {Weight: 1}, {Weight: 1, Whitening: 0.2}}, 0))(t)
	joined := simd.Packed(m.Apply(views, 0), dim)
	var before, after float64
	for i := range words {
		before += cosine(views[0].Row(i), truth.Row(i)) / words
		after += cosine(joined.Row(i), truth.Row(i)) / words
	}
	if after < 0.9 || after < before+0.07 {
		t.Errorf("the mean cosine with the truth went from %.3f to %.3f", before, after)
	}
}

// Without whitening, a join is the principal components of the weighted unit views, up to a turn.
func TestCosinesAreThoseOfThePrincipalComponents(t *testing.T) {
	_, views := noisyViews(2, 1)
	parts := []Part{{Weight: 0.7}, {Weight: 0.3}}
	units := mat.NewDense(words, 2*dim, nil)
	for v, view := range views {
		mean := Mean(view)
		for i := range words {
			row := slices.Clone(view.Row(i))
			simd.Mix(row, mean, 1, -1)
			for k, x := range row {
				units.Set(i, v*dim+k, math.Sqrt(parts[v].Weight)*float64(x)/simd.Norm(row))
			}
		}
	}
	var factors mat.SVD
	var axes, want mat.Dense
	factors.Factorize(units, mat.SVDThin)
	factors.VTo(&axes)
	want.Mul(units, axes.Slice(0, 2*dim, 0, dim))

	joined := simd.Packed(testenv.Must(Fit(t.Context(), views, parts, 0))(t).Apply(views, 0), dim)
	for i := 1; i < words; i++ {
		a, b := want.RowView(i), want.RowView(i-1)
		if got, want := cosine(joined.Row(i), joined.Row(i-1)), mat.Dot(a, b)/mat.Norm(a, 2)/mat.Norm(b, 2); math.Abs(got-want) > 0.01 {
			t.Fatalf("words %d and %d have the cosine %.3f, want %.3f", i, i-1, got, want)
		}
	}
}

func TestEmptyViewsAndFewWordsDoNoHarm(t *testing.T) {
	_, views := noisyViews(1, 0)
	views = []simd.Dense{views[0].Slice(0, 3), simd.Packed(make([]float32, 3*dim), dim)}
	joined := testenv.Must(Fit(t.Context(), views, []Part{{Weight: 1, Whitening: 0.5}, {Weight: 1, Whitening: 0.5}}, 0))(t).Apply(views, 0)
	for row := range slices.Chunk(joined, dim) {
		if length := simd.Norm(row); !(length > 1 && length < 100) {
			t.Errorf("a joined vector has the length %v", length)
		}
	}
}
