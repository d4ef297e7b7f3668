package cli

import "github.com/spf13/cobra"

func (a *app) contextsCommand() *cobra.Command {
	var n int
	cmd := &cobra.Command{
		Use:   "contexts MODEL [WORD [WORD]]",
		Short: "List a word's strongest contexts, or those that make two words similar",
		Long: "In a ppmi or counts model, list a word's strongest contexts. For two words, list the\n" +
			"contexts that add most to their cosine.\n\n" + stdinHelp,
		Example: "  wordloom contexts ppmi.wl cat\n  wordloom contexts ppmi.wl cat dog",
	}
	cmd.Flags().IntVarP(&n, "count", "n", 10, "how many contexts to list")
	return a.command(cmd, 1, func(args []string) error {
		if err := requirePositive(cmd, "count"); err != nil {
			return err
		}
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		return a.ask(rest(args), splitWords, oneByOne(func(words []string, label string) result {
			if len(words) > 2 {
				return result{err: usagef("contexts take one word or two, not %d", len(words))}
			}
			answer, err := m.Contexts(n, words...)
			answer.Err = err
			return a.neighborsResult(answer, label)
		}))
	})
}
