package main

import (
	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) contextsCommand() *cobra.Command {
	var query wordloom.Query
	cmd := &cobra.Command{
		Use:   "contexts MODEL [WORD [WORD]]",
		Short: "List a word's strongest contexts, or those that make two words similar",
		Long: "In a ppmi or counts model, list a word's strongest contexts. For two words, list the\n" +
			"contexts that add most to their cosine.\n\n" + stdinHelp,
		Example: "  wordloom contexts ppmi.wl cat\n  wordloom contexts ppmi.wl cat dog",
	}
	bind(cmd, &query).flag("n", "how many contexts to list (default 10)")
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		return a.ask(args[1:], oneByOne(func(q question) result {
			if len(q.words) > 2 {
				return result{err: usagef("contexts take one word or two, not %d", len(q.words))}
			}
			return a.ranked(m.Contexts(a.ctx, query.N, q.words...))
		}))
	})
}
