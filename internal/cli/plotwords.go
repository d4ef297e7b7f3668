package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/view/chart"
	"github.com/wordloom/wordloom/view/project"
)

// narrow lists the words that --among and --nouns leave, the most frequent first.
func (r *plotRun) narrow(path string) (err error) {
	if r.among != "" {
		r.search.Filter, err = r.readAmong(r.among, r.model, path)
	}
	if err != nil || !r.nouns {
		return err
	}
	var words []string
	if r.search.Filter != nil {
		words = r.search.Filter.Words()
	} else if words, err = r.model.Words(r.model.Len()); err != nil {
		return err
	}
	tokenizer, err := r.model.Tokenizer()
	if err != nil {
		return err
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !tokenizer.IsNoun(word) })
	if len(words) == 0 {
		return fmt.Errorf("%s: there is no noun to map; --nouns needs a .wl file that was trained on Korean, with the default tokenizer", path)
	}
	r.search.Filter, err = r.model.Filter(words)
	return err
}

// add returns the place of a word in the chart.
func (r *plotRun) add(word string, group int, strong bool) int {
	i := slices.IndexFunc(r.chart.Words, func(w chart.Word) bool { return w.Text == word })
	if i < 0 {
		i, r.chart.Words = len(r.chart.Words), append(r.chart.Words, chart.Word{Text: word, Group: group, Strong: strong})
	}
	return i
}

// name adds a word that the user typed, as the model spells it.
func (r *plotRun) name(word string, group int) (int, error) {
	t, err := r.model.Lookup(word)
	if err != nil {
		return 0, err
	}
	if r.noteTerms("", t); len(t.Parts) == 1 {
		word = t.Parts[0]
	}
	return r.add(word, group, true), nil
}

func (r *plotRun) choose() error {
	for i, pair := range r.pairs {
		words := strings.Split(pair, ":")
		if len(words) != 2 {
			words = strings.Split(pair, ",")
		}
		if len(words) != 2 {
			return usagef("--pair is %q, but must be two words with a colon or a comma between them", pair)
		}
		from, err := r.name(words[0], len(r.chosen)+i)
		to, otherErr := r.name(words[1], len(r.chosen)+i)
		if err = cmp.Or(err, otherErr); err != nil {
			return err
		}
		r.chart.Arrows = append(r.chart.Arrows, [2]int{from, to})
	}
	for group, word := range r.chosen {
		if _, err := r.name(word, group); err != nil {
			return err
		}
	}
	for group := 0; group < len(r.chosen) && r.near > 0; group++ {
		answer, err := r.model.Similar(embedding.Like(r.chosen[group]), r.search)
		if err != nil {
			return err
		}
		for _, n := range answer.Neighbors {
			r.add(n.Word, group, false)
		}
	}
	return nil
}

// space returns the words to map, and their groups.
func (r *plotRun) space() (space *project.Space, groups []int, err error) {
	if len(r.chosen)+len(r.pairs) == 0 {
		if r.search.Filter != nil {
			among := r.search.Filter.Words()
			space, err = project.Of(r.ctx, r.model, among[:min(r.top, len(among))])
		} else {
			space, err = project.First(r.ctx, r.model, r.top)
		}
		if err == nil && r.method != "pca" {
			err = space.CheckTSNE(r.tsne)
		}
		if err != nil {
			return nil, nil, err
		}
		groups = space.Clusters(r.clusters, r.tsne.Seed)
		for i, word := range space.Words {
			r.chart.Words = append(r.chart.Words, chart.Word{Text: word, Group: groups[i]})
		}
		return space, groups, nil
	}
	if err := r.choose(); err != nil {
		return nil, nil, err
	}
	var words []string
	for _, w := range r.chart.Words {
		words, groups = append(words, w.Text), append(groups, w.Group)
	}
	space, err = project.Of(r.ctx, r.model, words)
	return space, groups, err
}
