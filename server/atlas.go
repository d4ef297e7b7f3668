package server

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/option"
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

// newAtlas leaves t-SNE running until it ends or ctx does.
func newAtlas(ctx context.Context, m *embedding.Model, top int, cfg project.TSNEConfig) (*atlas, error) {
	space, err := project.First(context.WithoutCancel(ctx), m, top) // a request is waiting for it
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
		if points, err := space.TSNE(ctx, cfg); err == nil { // or the model is no longer served
			a.tsne.Store(&frame{1, points})
		}
	}()
	return a, nil
}

type mapRequest struct {
	// Method is "tsne", the default, or "pca".
	Method string `json:"method,omitzero"`
}

// size lets a batch have one map at most.
func (r *mapRequest) size(*served) (int, error) {
	return maxNumbers, option.OneOf("method", cmp.Or(r.Method, "tsne"), "tsne", "pca")
}

func (m *served) frame(r *mapRequest) (*atlas, *frame, error) {
	a, err := m.atlas()
	switch {
	case err != nil:
		return nil, nil, err
	case r.Method == "pca":
		return a, a.pca, nil
	default:
		return a, a.tsne.Load(), nil
	}
}

type mapWords struct {
	Words    []wordloom.Key `json:"words"`
	Clusters []int          `json:"clusters"`
}

func (m *served) mapWords(_ context.Context, r *mapRequest) (mapWords, error) {
	a, _, err := m.frame(r)
	if err != nil {
		return mapWords{}, err
	}
	return mapWords{wordsOf(m.Model, a.Words), a.clusters}, nil
}

// mapPoints holds x and y of each word as whole numbers, which are short to send and quick to parse.
type mapPoints struct {
	Done   float64 `json:"done"`
	Points []int32 `json:"points"`
}

func (m *served) mapPoints(_ context.Context, r *mapRequest) (mapPoints, error) {
	_, f, err := m.frame(r)
	if err != nil {
		return mapPoints{}, err
	}
	const side = 100_000
	low, high := f.points[0], f.points[0]
	for _, p := range f.points {
		low = project.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = project.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	scale := side / max(1e-20, high.X-low.X, high.Y-low.Y)
	numbers := make([]int32, 0, 2*len(f.points))
	for _, p := range f.points {
		numbers = append(numbers, side/2+int32((p.X-(low.X+high.X)/2)*scale), side/2+int32((p.Y-(low.Y+high.Y)/2)*scale))
	}
	return mapPoints{f.done, numbers}, nil
}

func (m *served) mapFile(_ context.Context, r *mapRequest) (download, error) {
	a, f, err := m.frame(r)
	return func(w io.Writer) error { return a.WriteCSV(w, f.points, a.clusters) }, err
}
