package main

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
		return a.ask(args[1:], oneByOne(func(q question) result {
			if len(q.words) < 3 {
				return result{err: usagef("an odd one out takes at least three words, not %d", len(q.words))}
			}
			words, err := m.Odd(a.ctx, q.words...)
			if err == nil && !all {
				words = words[:1]
			}
			return a.ranked(words, err)
		}))
	})
}
