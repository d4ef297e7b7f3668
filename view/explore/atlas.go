package explore

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/view/project"
)

// clusters is the number of colours in the page's palette.
const clusters = 16

// atlas is a model's maps. The PCA is there at once, and stands in for t-SNE until that starts to move.
type atlas struct {
	*project.Space
	clusters []int
	pca      *frame
	tsne     atomic.Pointer[frame]
}

// frame is a map as far as it has come.
type frame struct {
	done   float64
	points []project.Point
}

func newAtlas(ctx context.Context, m *embedding.Model, top int, cfg project.TSNEConfig) (*atlas, error) {
	space, err := project.First(ctx, m, top)
	if err == nil {
		err = space.CheckTSNE(cfg)
	}
	if err != nil {
		return nil, err
	}
	a := &atlas{Space: space, clusters: space.Clusters(clusters, cfg.Seed), pca: &frame{1, space.PCA()}}
	a.tsne.Store(&frame{0, a.pca.points})
	var shown time.Time
	cfg.Progress = func(done float64, points []project.Point) {
		if done < 1 && time.Since(shown) > 100*time.Millisecond {
			a.tsne.Store(&frame{done, slices.Clone(points)})
			shown = time.Now()
		}
	}
	go func() {
		if points, err := space.TSNE(ctx, cfg); err == nil { // or the server is ending
			a.tsne.Store(&frame{1, points})
		}
	}()
	return a, nil
}

func (r *request) withMap(use func(*atlas, *frame) any) work {
	method := cmp.Or(r.values.Get("method"), "tsne")
	if method != "tsne" && method != "pca" {
		r.wrong("the parameter method must be tsne or pca")
	}
	return func() (any, error) {
		a, err := r.atlas()
		if err != nil {
			return nil, err
		}
		if method == "pca" {
			return use(a, a.pca), nil
		}
		return use(a, a.tsne.Load()), nil
	}
}

func (r *request) mapWords() work {
	return r.withMap(func(a *atlas, _ *frame) any { return map[string]any{"words": wordsOf(a.Words), "clusters": a.clusters} })
}

// mapPoints gives whole numbers, which are short to send and quick to parse.
func (r *request) mapPoints() work {
	return r.withMap(func(_ *atlas, f *frame) any {
		const side = 100_000
		low, high := f.points[0], f.points[0]
		for _, p := range f.points {
			low, high = project.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, project.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
		}
		scale, numbers := side/max(1e-20, high.X-low.X, high.Y-low.Y), make([]int32, 0, 2*len(f.points))
		for _, p := range f.points {
			numbers = append(numbers, side/2+int32((p.X-(low.X+high.X)/2)*scale), side/2+int32((p.Y-(low.Y+high.Y)/2)*scale))
		}
		return map[string]any{"done": f.done, "points": numbers}
	})
}

func (r *request) mapFile() work {
	return r.withMap(func(a *atlas, f *frame) any {
		return download(func(w io.Writer) error { return a.WriteCSV(w, f.points, a.clusters) })
	})
}
