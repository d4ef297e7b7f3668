package main

import (
	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

const (
	clustersHelp   = "how many groups to colour the words by (default 12)"
	perplexityHelp = "about how many neighbours t-SNE keeps each word with (default 20)"
)

func (a *app) plotCommand() *cobra.Command {
	var (
		what wordloom.Map
		to   wordloom.Output
	)
	cmd := &cobra.Command{
		Use:   "plot MODEL... -o FILE",
		Short: "Draw a map of words as SVG or PNG, or write its coordinates as CSV",
		Long: `Draw the most frequent words, coloured by cluster; or with --word some words among
their neighbours; or with --pair arrows from one word to another. With several models
in order, draw the path of each --word through them.`,
		Example: `  wordloom plot wiki.wl -o map.svg
  wordloom plot wiki.wl -o near.png --word bank --word guitar
  wordloom plot wiki.wl -o pairs.svg --pair man:woman --pair king:queen
  wordloom plot 1990s.wl 2020s.wl -o path.svg --word apple
  wordloom plot ko.wl -o nouns.png --nouns
  wordloom plot wiki.wl -o map.csv --top 50000`,
	}
	bind(cmd, &to).flag("output", "the .svg, .png or .csv `file`")
	flags := bind(cmd, &what)
	flags.flag("top", "map the `N` most frequent words (default 300); with --word, seek neighbours only among those")
	flags.flag("nouns", "map only Korean nouns, and no particles or endings")
	flags.flag("among", "map only the words in this `file`, one a line")
	flags.usual("where")
	flags.flag("clusters", clustersHelp)
	flags.flag("word", "map this `word` and its neighbours; can be repeated")
	flags.flag("n", "how many neighbours each --word gets (default 15, or 6 in each of several models)")
	flags.flag("pair", "draw an arrow for these `words`, as in man:woman; can be repeated")
	flags.flag("method", "tsne or pca (default tsne, but pca with --pair or several models)")
	flags.flag("perplexity", perplexityHelp)
	flags.usual("seed")
	flags.flag("width", "in pixels, which a PNG has twice over (default 1200)")
	flags.flag("height", "in pixels (default 800)")
	bind(cmd, &to).usual("to", "force")
	return a.command(cmd, 1, func(args []string) error {
		if len(args) > 1 && len(what.Word) == 0 {
			return usagef("plot takes one model, or several with a --word to follow; name each word with --word, as in --word %s", shellWord(args[1]))
		}
		models, err := a.openAll(args)
		if err != nil {
			return err
		}
		var plotted wordloom.Plotted
		if len(models) > 1 {
			plotted, err = wordloom.PlotPath(a.ctx, models, what, to)
		} else {
			plotted, err = wordloom.Plot(a.ctx, models[0], what, to)
		}
		if err != nil {
			return err
		}
		return a.report(to.Path, plotted, "wrote a map of %s words to %s", comma(plotted.Words), plotted.File)
	})
}
