package wordloom

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/view/chart"
	"github.com/wordloom/wordloom/view/project"
)

// Map says what [Plot] draws: the most frequent words, coloured by cluster; or
// the words in Word among their neighbours, and an arrow for each Pair.
type Map struct {
	// Top is how many words to map, by default 300, of those that Among and Nouns
	// leave. With Word, the three narrow the search for neighbours as in a [Query].
	Top   int    `json:"top,omitzero"`
	Among *Among `json:"among,omitzero"`
	Nouns bool   `json:"nouns,omitzero"`
	// Where narrows them by their labels.
	Where []string `json:"where,omitzero"`
	// Clusters is how many groups to colour them by, by default 12.
	Clusters int `json:"clusters,omitzero"`
	// Each Word gets N neighbours, by default 15.
	Word []string    `json:"word,omitzero"`
	N    *int        `json:"n,omitzero"`
	Pair [][2]string `json:"pair,omitzero"`
	// Method is "tsne" or "pca". The default is t-SNE, but PCA for pairs, whose arrows t-SNE would bend.
	Method string `json:"method,omitzero"`
	// Perplexity is about how many neighbours t-SNE keeps each word with, by default 20.
	Perplexity float64 `json:"perplexity,omitzero"`
	Seed       uint64  `json:"seed,omitzero"`
	// Width and Height are in pixels, by default 1200 and 800. A PNG has them twice over.
	Width  int `json:"width,omitzero"`
	Height int `json:"height,omitzero"`
}

// Plotted is what [Plot] wrote.
type Plotted struct {
	File string `json:"file"`
	// Unlabelled counts the words whose labels found no room.
	Unlabelled int `json:"unlabelled"`
	Words      int `json:"words"`
	// Clusters is nil for a map of words that were named.
	Clusters []Cluster `json:"clusters,omitempty"`
}

// Plot draws a map of words as SVG or PNG, or writes its coordinates as CSV.
func Plot(ctx context.Context, m *Model, what Map, to Output) (Plotted, error) {
	p := newPlot(m, what)
	return p.write(ctx, to, p.space)
}

func newPlot(m *Model, what Map) *plot {
	size := chart.Chart{Width: cmp.Or(what.Width, chart.DefaultWidth), Height: cmp.Or(what.Height, chart.DefaultHeight)}
	return &plot{Map: what, model: m, inputs: slices.Clone(m.inputs), chart: size}
}

// write draws the words that choose puts in the chart.
func (p *plot) write(ctx context.Context, to Output, choose func(context.Context) (*project.Space, error)) (Plotted, error) {
	if err := p.check(to); err != nil {
		return Plotted{}, err
	}
	space, err := choose(ctx)
	if err != nil {
		return Plotted{}, err
	}
	points, err := p.project(ctx, space)
	if err != nil {
		return Plotted{}, err
	}
	write, unlabelled, err := p.draw(space, points)
	if err != nil {
		return Plotted{}, err
	}
	if unlabelled > 0 {
		notef(ctx, "%s words have no label, for want of room; raise `width` and `height`, or map fewer", comma(unlabelled))
	}
	return Plotted{to.Path, unlabelled, len(points), p.clusters}, fileio.WriteFile(ctx, to.Path, write)
}

// plot is one call of Plot.
type plot struct {
	Map
	model    *Model
	inputs   []string
	format   string
	pca      bool
	chart    chart.Chart
	clusters []Cluster
}

// plotStarts holds how each format's files begin.
var plotStarts = map[string]string{"svg": "<svg", "png": "\x89PNG", "csv": "word,x,y,"}

func (p *plot) check(to Output) error {
	p.format = strings.ToLower(cmp.Or(to.To, strings.TrimPrefix(filepath.Ext(to.Path), ".")))
	if p.format == "" && fileio.IsStream(to.Path) {
		p.format = "svg"
	}
	if plotStarts[p.format] == "" || to.Path == "" {
		return option.Errorf("output", "must name an .svg, .png or .csv file")
	}
	method := strings.ToLower(strings.ReplaceAll(p.Method, "-", ""))
	p.pca = method == "pca" || method == "" && len(p.Pair) > 0
	named := len(p.Word)+len(p.Pair) > 0
	err := firstError(
		option.OneOf("method", cmp.Or(method, "tsne"), "tsne", "pca"), option.Blame(p.tsne().Validate()),
		notNegative("top", p.Top), notNegative("clusters", p.Clusters), option.InRange("n", p.neighbors(), 0, 1000),
		option.InRange("width", p.chart.Width, chart.MinSide, chart.MaxSide),
		option.InRange("height", p.chart.Height, chart.MinSide, chart.MaxSide),
		rejectIf(named, p.Map, "with `word` or `pair`", "clusters"),
		rejectIf(named && (len(p.Word) == 0 || p.neighbors() == 0), p.Map, "on words that are named", "top", "nouns", "among", "where"),
		rejectIf(len(p.Word) == 0, p.Map, "without `word`", "n"),
		rejectIf(p.pca, p.Map, "on a PCA", "perplexity"),
		rejectIf(p.pca && named, p.Map, "on a PCA", "seed"),
		rejectIf(p.format == "csv", p.Map, "on a .csv file", "width", "height"),
		reject(to, "on a map", "escape"))
	if err != nil {
		return err
	}
	return to.check(to.Path, inputs{files: slices.Concat(p.inputs, p.Among.files())}, func(path string) bool {
		return bytes.HasPrefix(fileio.Head(path, 16), []byte(plotStarts[p.format]))
	})
}

func (p *plot) neighbors() int { return *cmp.Or(p.N, new(15)) }

// around asks for the neighbours that are drawn with a word.
func (p *plot) around(word string) Query {
	return Query{Plus: []string{word}, N: p.neighbors(), Top: p.Top, Among: p.Among, Nouns: p.Nouns, Where: p.Where, Exact: true}
}

func (p *plot) tsne() project.TSNEConfig {
	return project.TSNEConfig{Perplexity: p.Perplexity, Seed: p.Seed}
}

func (p *plot) project(ctx context.Context, space *project.Space) ([]project.Point, error) {
	if p.pca {
		return space.PCA(), nil
	}
	progress := startStage(ctx, "mapping")
	defer progress.end()
	cfg := p.tsne()
	cfg.Progress = func(done float64, _ []project.Point) {
		var now Progress
		now.Done = done
		progress.report(now)
	}
	return space.TSNE(ctx, cfg)
}

func (p *plot) draw(space *project.Space, points []project.Point) (write func(io.Writer) error, unlabelled int, err error) {
	var groups []int
	for i, point := range points {
		p.chart.Words[i].Point = point
		if space.Labels != nil {
			p.chart.Words[i].Text = cmp.Or(space.Labels[i], p.chart.Words[i].Text)
		}
		groups = append(groups, p.chart.Words[i].Group)
	}
	if p.format == "csv" {
		return func(w io.Writer) error { return space.WriteCSV(w, points, groups, nil) }, 0, nil
	}
	picture, err := p.chart.Layout()
	switch {
	case err != nil:
		return nil, 0, err
	case p.format == "png":
		return picture.WritePNG, picture.Unlabelled, nil
	default:
		return picture.WriteSVG, picture.Unlabelled, nil
	}
}
