package cli

import (
	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
)

func (a *app) analogyCommand() *cobra.Command {
	var search searchFlags
	cmd := &cobra.Command{
		Use:     "analogy MODEL [A B C]",
		Short:   "Complete an analogy: A is to B as C is to ?",
		Long:    "List the words nearest to B - A + C.\n\n" + stdinHelp,
		Example: "  wordloom analogy wiki.wl man king woman",
	}
	search.register(cmd)
	query := func(words []string) (embedding.Query, error) {
		if len(words) != 3 {
			return embedding.Query{}, usagef("an analogy takes three words, not %d", len(words))
		}
		return embedding.Analogy(words[0], words[1], words[2]), nil
	}
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.openSearch(cmd, &search, args[0])
		if err != nil {
			return err
		}
		return a.ask(rest(args), splitWords, a.searcher(m, search.Search, query))
	})
}
