package wordloom

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom/view/chart"
	"github.com/wordloom/wordloom/view/project"
)

// space chooses the chart's words, and returns their vectors.
func (p *plot) space(ctx context.Context) (*project.Space, error) {
	if len(p.Word)+len(p.Pair) == 0 {
		return p.frequentWords(ctx)
	}
	if err := p.addNamedWords(ctx); err != nil {
		return nil, err
	}
	return project.Of(ctx, p.model.vectors, p.words())
}

func (p *plot) frequentWords(ctx context.Context) (*project.Space, error) {
	space, err := p.model.frequentWords(ctx, p.Map)
	if err == nil && !p.pca {
		err = space.CheckTSNE(p.tsne())
	}
	if err != nil {
		return nil, err
	}
	atlas, err := p.model.cluster(ctx, space, p.Map)
	if err != nil {
		return nil, err
	}
	for i, group := range atlas.ClusterOf {
		p.chart.Words = append(p.chart.Words, chart.Word{Text: space.Words[i], Group: group})
	}
	p.clusters = atlas.Clusters
	return space, nil
}

// addNamedWords gives each word with its neighbours, and each pair, a group of its own.
func (p *plot) addNamedWords(ctx context.Context) error {
	for i, pair := range p.Pair {
		var arrow [2]int
		for end, word := range pair {
			var err error
			if arrow[end], err = p.addNamed(ctx, word, len(p.Word)+i); err != nil {
				return err
			}
		}
		p.chart.Arrows = append(p.chart.Arrows, arrow)
	}
	for group, word := range p.Word {
		if _, err := p.addNamed(ctx, word, group); err != nil {
			return err
		}
	}
	if p.neighbors() == 0 {
		return nil
	}
	for group, word := range p.Word {
		near, err := p.model.Similar(ctx, p.around(word))
		if err != nil {
			return err
		}
		for _, n := range near {
			p.add(chart.Word{Text: n.Word, Group: group})
		}
	}
	return nil
}

// addNamed adds a word that the user typed, as the model spells it.
func (p *plot) addNamed(ctx context.Context, word string, group int) (place int, err error) {
	entry, err := p.model.Lookup(ctx, word)
	if err != nil {
		return 0, err
	}
	noteAll(ctx, entry.Notes())
	return p.add(chart.Word{Text: entry.Word, Group: group, Strong: true}), nil
}

// add returns the place of a word in the chart, which holds each once.
func (p *plot) add(word chart.Word) int {
	if i := slices.IndexFunc(p.chart.Words, func(w chart.Word) bool { return w.Text == word.Text }); i >= 0 {
		return i
	}
	p.chart.Words = append(p.chart.Words, word)
	return len(p.chart.Words) - 1
}

func (p *plot) words() (words []string) {
	for _, w := range p.chart.Words {
		words = append(words, w.Text)
	}
	return words
}
