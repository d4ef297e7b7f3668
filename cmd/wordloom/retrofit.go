package main

import (
	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) retrofitCommand() *cobra.Command {
	var (
		synonyms wordloom.Synonyms
		to       wordloom.Output
	)
	cmd := &cobra.Command{
		Use:   "retrofit MODEL -o OUT",
		Short: "Pull a model's words toward their synonyms",
		Long: `Pull a model's words toward their synonyms in WordNet, or in your own list. Each line of
a list has a word and then its synonyms, separated by tabs, commas, semicolons or else spaces.`,
		Example: "  wordloom retrofit wiki.wl -o closer.wl\n  wordloom retrofit shop.wl --lexicon synonyms.csv -o closer.wl",
		Args:    cobra.MaximumNArgs(1),
	}
	bind(cmd, &to).flag("output", "the new model's `file`")
	flags := bind(cmd, &synonyms)
	flags.flag("wordnet", wordnetHelp)
	flags.flag("lexicon", "use the synonyms in this `file`, not WordNet's")
	flags.flag("strength", "how much a word's synonyms count, with the word as 1 (default 0.6)")
	flags.flag("column", "the `name` or number of the lexicon's column of words; repeat it for those of synonyms")
	flags.usual("header", "separator", "sheet", "encoding")
	bind(cmd, &to).usual("to", "escape", "force")
	return a.command(cmd, 1, func(args []string) error {
		if to.Path == "" {
			return usagef("name the new model's file with -o")
		}
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		fitted, moved, err := wordloom.Retrofit(a.ctx, m, synonyms)
		if err != nil {
			return err
		}
		if _, err := wordloom.Convert(a.ctx, fitted, wordloom.Conversion{}, to); err != nil {
			return err
		}
		result := map[string]any{"model": to.Path, "words": m.Len(), "moved": moved}
		return a.report(to.Path, result, "moved %s of %s words, and wrote %s", comma(moved), comma(m.Len()), to.Path)
	})
}
