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
	output, method, among string
	nouns                 bool
	chosen, pairs         []string
	top, near, clusters   int
	tsne                  project.TSNEConfig

	model  *embedding.Model
	search embedding.Search // for the words of the map
	chart  chart.Chart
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
  wordloom plot ko.wl -o nouns.png --nouns
  wordloom plot wiki.wl -o map.csv --top 50000`,
	}
	flags := cmd.Flags()
	flags.StringVarP(&r.output, "output", "o", "", "the .svg, .png or .csv `file`")
	flags.IntVar(&r.top, "top", 300, "map the `N` most frequent words; with --word, seek neighbours only among those")
	flags.BoolVar(&r.nouns, "nouns", false, "map only Korean nouns, and no particles or endings")
	flags.StringVar(&r.among, "among", "", "map only the words in this `file`, one a line")
	flags.IntVar(&r.clusters, "clusters", 12, "how many groups to colour them by")
	flags.StringArrayVar(&r.chosen, "word", nil, "map this `word` and its neighbours; can be repeated")
	flags.IntVarP(&r.near, "count", "n", 15, "how many neighbours each --word gets")
	flags.StringArrayVar(&r.pairs, "pair", nil, "draw an arrow for these `words`, as in man:woman; can be repeated")
	flags.StringVar(&r.method, "method", "", "tsne or pca (default tsne, but pca with --pair)")
	registerTSNE(cmd, &r.tsne)
	flags.IntVar(&r.chart.Width, "width", chart.DefaultWidth, "in pixels, which a PNG has twice over")
	flags.IntVar(&r.chart.Height, "height", chart.DefaultHeight, "in pixels")
	return a.command(cmd, 1, func(args []string) error {
		if len(args) > 1 {
			return usagef("plot takes one model; name each word with --word, as in --word %s", shellWord(args[1]))
		}
		if err := r.check(cmd, args[0]); err != nil {
			return err
		}
		f, err := a.open(args[0])
		if err != nil {
			return err
		}
		if r.model, r.search.N = f.Model, r.near; cmd.Flags().Changed("top") {
			r.search.Top = r.top
		}
		if err := r.narrow(args[0]); err != nil {
			return err
		}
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
		unused(some, "with --word or --pair", "clusters"), unused(some && (len(r.chosen) == 0 || r.near == 0), "on words that are named", "top", "nouns", "among"),
		unused(len(r.chosen) == 0, "without --word", "count"),
		unused(r.method == "pca", "on a PCA", "perplexity"), unused(some && r.method == "pca", "on a PCA", "seed"),
		unused(r.extension() == ".csv", "on a .csv file", "width", "height"), checkWritable(r.output, []string{input, r.among}),
	)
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
