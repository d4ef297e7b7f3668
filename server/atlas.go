package server

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/view/project"
)

// atlas is a model's maps. The PCA is there at once, and stands in for t-SNE until that starts to move.
type atlas struct {
	*wordloom.Atlas
	pca  *frame
	tsne atomic.Pointer[frame]
}

// frame is a map as far as it has come.
type frame struct {
	done   float64
	points []project.Point
}

// newAtlas leaves t-SNE running until it ends or ctx does.
func newAtlas(ctx context.Context, m *wordloom.Model, c Config) (*atlas, error) {
	cfg := c.tsne()
	words, err := m.Atlas(context.WithoutCancel(ctx), wordloom.Map{Top: c.Top, Clusters: c.Clusters, Seed: c.Seed}) // a request is waiting for it
	if err == nil {
		err = words.CheckTSNE(cfg)
	}
	if err != nil {
		return nil, err
	}
	a := &atlas{Atlas: words, pca: &frame{1, words.PCA()}}
	a.tsne.Store(&frame{0, a.pca.points})
	var shown time.Time
	cfg.Progress = func(done float64, points []project.Point) {
		if done < 1 && time.Since(shown) > 100*time.Millisecond {
			a.tsne.Store(&frame{done, slices.Clone(points)})
			shown = time.Now()
		}
	}
	go func() {
		if points, err := a.TSNE(ctx, cfg); err == nil { // or the model is no longer served
			a.tsne.Store(&frame{1, points})
		}
	}()
	return a, nil
}

// grid returns x and y of each word as whole numbers from 0 to 100,000, which are short to send and quick to parse.
func (f *frame) grid() []int32 {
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
	return numbers
}

type mapRequest struct {
	// Method is "tsne", the default, or "pca".
	Method string `json:"method,omitzero"`
}

// size lets a batch have one map at most.
func (r *mapRequest) size(*served) int { return maxNumbers }

func (r *mapRequest) check() error {
	return option.OneOf("method", cmp.Or(r.Method, "tsne"), "tsne", "pca")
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
	// Words have no columns; map/column gives one at a time.
	Words    []wordloom.Key     `json:"words"`
	Clusters []int              `json:"clusters"`
	Names    []wordloom.Cluster `json:"names"`
}

func (m *served) mapWords(_ context.Context, r *mapRequest) (mapWords, error) {
	a, _, err := m.frame(r)
	if err != nil {
		return mapWords{}, err
	}
	words := wordsOf(m.Model, a.Words)
	for i := range words {
		words[i].Columns = nil
	}
	return mapWords{words, a.ClusterOf, a.Clusters}, nil
}

type mapPoints struct {
	Done   float64 `json:"done"`
	Points []int32 `json:"points"`
}

func (m *served) mapPoints(_ context.Context, r *mapRequest) (mapPoints, error) {
	_, f, err := m.frame(r)
	if err != nil {
		return mapPoints{}, err
	}
	return mapPoints{f.done, f.grid()}, nil
}

type columnRequest struct {
	Name string `json:"name"`
}

func (r *columnRequest) size(*served) int { return maxNumbers }

// mapColumn returns each word's cell in one column of the model's labels.
func (m *served) mapColumn(_ context.Context, r *columnRequest) ([]string, error) {
	if !slices.Contains(m.Embedding().LabelColumns(), r.Name) {
		return nil, badRequest("the model's labels have no column %q; /api/models lists those that they have", r.Name)
	}
	a, err := m.atlas()
	if err != nil {
		return nil, err
	}
	cells := make([]string, len(a.Words))
	for i, word := range a.Words {
		cells[i] = m.Key(word).Columns[r.Name]
	}
	return cells, nil
}
