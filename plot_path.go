package wordloom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/study"
	"github.com/wordloom/wordloom/view/chart"
	"github.com/wordloom/wordloom/view/project"
)

// PlotPath draws the path of each Word of a map through some models in order, among its
// neighbours in each, by default 6. All are first rotated into the space of the last.
// The default method is PCA.
func PlotPath(ctx context.Context, models []*Model, what Map, to Output) (Plotted, error) {
	switch {
	case len(models) < 2:
		return Plotted{}, errors.New("a path needs two or more models")
	case len(what.Word) == 0:
		return Plotted{}, option.Errorf("word", "must name a word to follow through the models")
	}
	if err := reject(what, "on a path through several models", "pair"); err != nil {
		return Plotted{}, err
	}
	what.Method, what.N = cmp.Or(what.Method, "pca"), cmp.Or(what.N, new(6))
	p := &pathPlot{plot: newPlot(models[len(models)-1], what), models: models}
	for _, m := range models {
		p.inputs = append(p.inputs, m.inputs...)
	}
	return p.write(ctx, to, p.space)
}

// pathPlot is one call of PlotPath.
type pathPlot struct {
	*plot
	models  []*Model
	vectors []float32 // of the chart's words
}

func (p *pathPlot) space(ctx context.Context) (*project.Space, error) {
	turned := slices.Clone(p.models)
	for k, m := range p.models[:len(p.models)-1] {
		vectors, err := study.Rotate(ctx, m.vectors, p.model.vectors)
		if err != nil {
			return nil, m.named(err)
		}
		turned[k] = newModel(vectors, m.Name, m.format)
	}
	// The stops come first, and so have the first claim to a label.
	var found [][2]int
	for w, word := range p.Word {
		stops, err := p.addStops(ctx, turned, word)
		if err != nil {
			return nil, err
		}
		for _, k := range stops {
			found = append(found, [2]int{w, k})
		}
	}
	for _, at := range found {
		if err := p.addNeighbors(ctx, turned[at[1]], p.Word[at[0]], at[1]); err != nil {
			return nil, err
		}
	}
	words := p.words()
	placed, err := New(words, p.vectors, nil)
	if err != nil {
		return nil, err
	}
	return project.Of(ctx, placed.vectors, words)
}

// addStops adds a word as each model has it, with arrows between, and returns the numbers of those models.
func (p *pathPlot) addStops(ctx context.Context, models []*Model, word string) (stops []int, err error) {
	names, previous := Names(p.models...), 0
	for k, m := range models {
		entry, err := m.Lookup(ctx, word)
		if isUnknown(err) && (len(stops) > 0 || k < len(models)-1) {
			notef(ctx, "%q is not in %s", word, names[k])
			continue
		}
		if err != nil {
			return nil, err
		}
		noteAll(ctx, entry.Notes())
		place := p.place(chart.Word{Text: fmt.Sprintf("%s (%s)", word, names[k]), Group: k, Strong: true}, entry.Vector)
		if len(stops) > 0 {
			p.chart.Arrows = append(p.chart.Arrows, [2]int{previous, place})
		}
		stops, previous = append(stops, k), place
	}
	return stops, nil
}

func (p *pathPlot) addNeighbors(ctx context.Context, m *Model, word string, group int) error {
	if p.neighbors() == 0 {
		return nil
	}
	near, err := m.Similar(ctx, p.around(word))
	if err != nil {
		return err
	}
	for _, n := range near {
		v, err := m.vectors.Vector(n.Word)
		if err != nil {
			return err
		}
		p.place(chart.Word{Text: cmp.Or(m.label(n.Word), n.Word), Group: group}, v)
	}
	return nil
}

// place adds a word with its vector, unless the chart has it.
func (p *pathPlot) place(word chart.Word, vector []float32) int {
	place := p.add(word)
	if place*len(vector) == len(p.vectors) {
		p.vectors = append(p.vectors, vector...)
	}
	return place
}
