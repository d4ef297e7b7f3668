package cli

import "github.com/spf13/cobra"

func (a *app) oddCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "odd MODEL [WORD WORD WORD...]",
		Short:   "Find the word that does not belong",
		Long:    "Give the word that is least like the mean of all, with its cosine.\n\n" + stdinHelp,
		Example: "  wordloom odd wiki.wl breakfast lunch horse",
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every word, the oddest first")
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		return a.ask(rest(args), splitWords, oneByOne(func(words []string, label string) result {
			if len(words) < 3 {
				return result{err: usagef("an odd one out takes at least three words, not %d", len(words))}
			}
			answer, err := m.Odd(words...)
			if err != nil {
				return result{err: err}
			}
			if !all {
				answer.Neighbors = answer.Neighbors[:1]
			}
			return a.neighborsResult(answer, label)
		}))
	})
}
