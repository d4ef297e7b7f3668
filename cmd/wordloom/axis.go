package main

import (
	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) axisCommand() *cobra.Command {
	var axis wordloom.Axis
	cmd := &cobra.Command{
		Use:   "axis MODEL [WORD...] --from WORD --to WORD",
		Short: "Place words between two poles, or grow a lexicon from them",
		Long: `Place words on the line from one pole, at -1, to another, at 1. A pole is one word, or
the mean of several. With no words, it places frequent ones that are near both poles.`,
		Example: `  wordloom axis wiki.wl nurse pilot poet --from he --to she
  wordloom axis wiki.wl --from bad --from poor --to good --to excellent --grow 50`,
	}
	flags := bind(cmd, &axis)
	flags.flag("from", "a `word` of the first pole; can be repeated")
	flags.flag("to", "a `word` of the second pole; can be repeated")
	flags.flag("among", "place the words in this `file`, one a line; with --grow, choose among them")
	flags.flag("grow", "find `N` new words for each pole")
	flags.flag("top", "choose words among the `N` most frequent (default 20000)")
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		axis.Word = args[1:]
		return a.askTyped([]question{{}}, oneByOne(func(question) result { return a.ranked(m.Axis(a.ctx, axis)) }))
	})
}
