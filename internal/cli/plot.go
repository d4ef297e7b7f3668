package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/view/chart"
	"github.com/wordloom/wordloom/view/project"
)

// plotRun is the flags of plot, and then what it draws.
type plotRun struct {
	*app
	output, method      string
	chosen, pairs       []string
	top, near, clusters int
	tsne                project.TSNEConfig

	model *embedding.Model
	chart chart.Chart
}

func registerTSNE(cmd *cobra.Command, cfg *project.TSNEConfig) {
	cmd.Flags().Float64Var(&cfg.Perplexity, "perplexity", project.DefaultPerplexity, "about how many neighbours t-SNE keeps each word with")
	cmd.Flags().Uint64Var(&cfg.Seed, "seed", 0, seedHelp)
}

func (a *app) plotCommand() *cobra.Command {
	r := &plotRun{app: a}
	cmd := &cobra.Command{
		Use:   "plot MODEL -o FILE",
		Short: "Draw a map of words as SVG or PNG, or write its coordinates as CSV",
		Long: `Draw the most frequent words, coloured by cluster; or with --word some words among
their neighbours; or with --pair arrows from one word to another.`,
		Example: `  wordloom plot wiki.wl -o map.svg
  wordloom plot wiki.wl -o near.png --word bank --word guitar
  wordloom plot wiki.wl -o pairs.svg --pair man:woman --pair king:queen
  wordloom plot wiki.wl -o map.csv --top 50000`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVarP(&r.output, "output", "o", "", "the .svg, .png or .csv `file`")
	flags.IntVar(&r.top, "top", 300, "map the `N` most frequent words")
	flags.IntVar(&r.clusters, "clusters", 12, "how many groups to colour them by")
	flags.StringArrayVar(&r.chosen, "word", nil, "map this `word` and its neighbours; can be repeated")
	flags.IntVarP(&r.near, "count", "n", 15, "how many neighbours each --word gets")
	flags.StringArrayVar(&r.pairs, "pair", nil, "draw an arrow for these `words`, as in man:woman; can be repeated")
	flags.StringVar(&r.method, "method", "", "tsne or pca (default tsne, but pca with --pair)")
	registerTSNE(cmd, &r.tsne)
	flags.IntVar(&r.chart.Width, "width", chart.DefaultWidth, "in pixels, which a PNG has twice over")
	flags.IntVar(&r.chart.Height, "height", chart.DefaultHeight, "in pixels")
	return a.command(cmd, 1, func(args []string) error {
		if err := r.check(cmd, args[0]); err != nil {
			return err
		}
		f, err := a.open(args[0])
		if err != nil {
			return err
		}
		r.model = f.Model
		return r.run()
	})
}

func (r *plotRun) extension() string { return strings.ToLower(filepath.Ext(r.output)) }

func (r *plotRun) check(cmd *cobra.Command, input string) error {
	if r.method = strings.ToLower(strings.ReplaceAll(r.method, "-", "")); r.method == "" && len(r.pairs) > 0 {
		r.method = "pca" // t-SNE would bend the arrows
	}
	if !slices.Contains([]string{".svg", ".png", ".csv"}, r.extension()) {
		return usagef("name an .svg, .png or .csv file with -o")
	}
	if err := r.tsne.Validate(); err != nil {
		return usageError{err}
	}
	unused := func(applies bool, where string, names ...string) error {
		if applies {
			return rejectFlags(cmd, where, names...)
		}
		return nil
	}
	some := len(r.chosen)+len(r.pairs) > 0
	return cmp.Or(
		train.OneOf("method", cmp.Or(r.method, "tsne"), "tsne", "pca"), requirePositive(cmd, "top", "clusters", "perplexity"),
		train.InRange("count", r.near, 0, 1000),
		train.InRange("width", r.chart.Width, chart.MinSide, chart.MaxSide), train.InRange("height", r.chart.Height, chart.MinSide, chart.MaxSide),
		unused(some, "with --word or --pair", "top", "clusters"), unused(len(r.chosen) == 0, "without --word", "count"),
		unused(r.method == "pca", "on a PCA", "perplexity"), unused(some && r.method == "pca", "on a PCA", "seed"),
		unused(r.extension() == ".csv", "on a .csv file", "width", "height"), checkWritable(r.output, []string{input}),
	)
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
		answer, err := r.model.Similar(embedding.Like(r.chosen[group]), embedding.Search{N: r.near})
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
		if space, err = project.First(r.ctx, r.model, r.top); err != nil {
			return nil, nil, err
		}
		if r.method != "pca" {
			if err := space.CheckTSNE(r.tsne); err != nil {
				return nil, nil, err
			}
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

func (r *plotRun) project(space *project.Space) ([]project.Point, error) {
	if r.method == "pca" {
		return space.PCA(), nil
	}
	p := r.startProgress("mapping")
	defer p.stop()
	r.tsne.Progress = func(done float64, _ []project.Point) {
		p.update(done, false, func() string { return fmt.Sprintf("t-SNE %3.0f%%", 100*done) })
	}
	return space.TSNE(r.ctx, r.tsne)
}

func (r *plotRun) run() error {
	space, groups, err := r.space()
	if err != nil {
		return err
	}
	points, err := r.project(space)
	if err != nil {
		return err
	}
	write, unlabelled := func(w io.Writer) error { return space.WriteCSV(w, points, groups) }, 0
	if r.extension() != ".csv" {
		for i, point := range points {
			r.chart.Words[i].Point = point
		}
		picture, err := r.chart.Layout()
		if err != nil {
			return err
		}
		if write, unlabelled = picture.WriteSVG, picture.Unlabelled; r.extension() == ".png" {
			write = picture.WritePNG
		}
	}
	if err := fileio.WriteFile(r.ctx, r.output, write); err != nil {
		return err
	}
	if r.json {
		return r.printJSON(map[string]any{"file": r.output, "words": len(points), "unlabelled": unlabelled})
	}
	if r.say("wrote a map of %s words to %s", comma(len(points)), r.output); unlabelled > 0 {
		r.note("%s of them have no label, for want of room; raise --width and --height, or map fewer", comma(unlabelled))
	}
	return nil
}
