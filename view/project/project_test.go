package project

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/internal/topk"
	"github.com/wordloom/wordloom/text/vocab"
)

const groups = 5

// blobs returns a space in which word i belongs to group i mod groups.
func blobs(t *testing.T, n, dim int, noise float32) *Space {
	r, d := rand.New(rand.NewPCG(1, 2)), embedding.Data{Vocab: &vocab.Vocabulary{}, Dim: dim}
	for i := range n {
		d.Vocab.Add(strconv.Itoa(i), 1)
		for k := range dim {
			d.Vectors = append(d.Vectors, noise*float32(r.NormFloat64()))
			if k%groups == i%groups {
				d.Vectors[len(d.Vectors)-1] += 1 + float32(k%groups)/4
			}
		}
	}
	return testenv.Must(First(t.Context(), testenv.Must(embedding.New(d))(t), n))(t)
}

func TestPCAAgreesWithGonum(t *testing.T) {
	s := blobs(t, 203, 11, 0.7)
	data := mat.NewDense(203, 11, nil)
	data.Apply(func(i, k int, _ float64) float64 { return float64(s.rows.Row(i)[k]) }, data)
	var pc stat.PC
	var axes, want mat.Dense
	pc.PrincipalComponents(data, nil)
	pc.VectorsTo(&axes)
	want.Mul(data, &axes)
	for i, p := range s.PCA() {
		for k, x := range []float32{p.X, p.Y} {
			if y := want.At(i, k) - stat.Mean(mat.Col(nil, k, &want), nil); math.Abs(math.Abs(y)-math.Abs(float64(x))) > 1e-3 {
				t.Fatalf("word %d has %v on axis %d, want ±%v", i, x, k, y)
			}
		}
	}
}

func TestCalibrationReachesThePerplexity(t *testing.T) {
	items := make([]index.Hit, 60)
	for i := range items {
		items[i].Score = 0.9 - float32(math.Sqrt(float64(i)))/20
	}
	calibrate(items, 20)
	p := make([]float64, len(items))
	for i, item := range items {
		p[i] = float64(item.Score)
	}
	if got := math.Exp(stat.Entropy(p)); math.Abs(got-20) > 0.1 {
		t.Errorf("the perplexity is %v", got)
	}
}

func TestForcesFollowFiniteDifferences(t *testing.T) {
	s, r := blobs(t, 600, 10, 0.5), rand.New(rand.NewPCG(3, 4))
	p, _, err := s.affinities(t.Context(), 10, 0)
	testenv.Check(t, err)
	d := newDescent(p, s.PCA(), 0)
	for i := range d.points {
		d.points[i] = Point{float32(5 * r.NormFloat64()), float32(5 * r.NormFloat64())}
	}
	divergence := func() (kl float64) { // but for a constant
		q := func(a, b Point) float64 { return 1 / (1 + math.Pow(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)), 2)) }
		z := -float64(len(d.points))
		for i, a := range d.points {
			for _, b := range d.points {
				z += q(a, b)
			}
			columns, values := d.p.Row(i)
			for k, j := range columns {
				kl -= float64(values[k]) * math.Log(q(a, d.points[j]))
			}
		}
		return kl + math.Log(z)
	}
	d.tree.update(d.points, true)
	z := d.tree.repel(d.forces)
	for i := range 10 {
		const h = 1. / 64
		got := 4 * (float64(d.attraction(i).X) - float64(d.forces[i].X)/z)
		d.points[i].X += h
		above := divergence()
		d.points[i].X -= 2 * h
		want := (above - divergence()) / (2 * h)
		if d.points[i].X += h; math.Abs(got-want) > 2e-5 { // they are near 5e-4
			t.Errorf("word %d has the slope %.3g, want %.3g", i, got, want)
		}
	}
}

func TestMapsAndClustersKeepGroupsTogether(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, dim := range []int{20, maxDim + 1} {
		s := blobs(t, 1500, dim, 0.2)
		var maps [2][]Point
		for i := range maps {
			runtime.GOMAXPROCS(2*i + 1)
			maps[i] = testenv.Must(s.TSNE(t.Context(), TSNEConfig{}))(t)
		}
		if !slices.Equal(maps[0], maps[1]) {
			t.Error("the map depends on the cores")
		}
		clusters := s.Clusters(4*groups, 0)
		for i, p := range maps[0] {
			nearest := topk.New(2)
			for j, q := range maps[0] {
				nearest.Add(topk.Item{ID: j, Score: -(p.X-q.X)*(p.X-q.X) - (p.Y-q.Y)*(p.Y-q.Y)})
			}
			if j, first := nearest.Sorted()[1].ID, slices.Index(clusters, clusters[i]); j%groups != i%groups || first%groups != i%groups {
				t.Fatalf("word %d is next to %d, and in the cluster of %d", i, j, first)
			}
		}
	}
}

func TestDegenerateSpacesGiveFiniteMaps(t *testing.T) {
	for _, s := range []*Space{blobs(t, 1, 1, 0), blobs(t, 4, 3, 1), blobs(t, 3000, 1, 0)} {
		for _, p := range testenv.Must(s.TSNE(t.Context(), TSNEConfig{}))(t) {
			if !(abs(p.X)+abs(p.Y) < 1e4) {
				t.Fatalf("%d words give %v", len(s.Words), p)
			}
		}
	}
}
