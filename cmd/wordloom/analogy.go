package main

import (
	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) analogyCommand() *cobra.Command {
	var search wordloom.Query
	cmd := &cobra.Command{
		Use:     "analogy MODEL [A B C]",
		Short:   "Complete an analogy: A is to B as C is to ?",
		Long:    "List the words nearest to B - A + C.\n\n" + stdinHelp,
		Example: "  wordloom analogy wiki.wl man king woman",
	}
	bindSearch(cmd, &search)
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.openSearch(args[0], search)
		if err != nil {
			return err
		}
		return a.ask(args[1:], a.searcher(m.SimilarBatch, func(words []string) (wordloom.Query, error) {
			if len(words) != 3 {
				return search, usagef("an analogy takes three words, not %d", len(words))
			}
			q := search
			q.Minus, q.Plus = words[:1], words[1:]
			return q, nil
		}))
	})
}
