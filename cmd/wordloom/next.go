package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) nextCommand() *cobra.Command {
	var query wordloom.Query
	cmd := &cobra.Command{
		Use:   "next MODEL [WORD...]",
		Short: "List the likeliest next words, by a language model",
		Long: "List the likeliest words after the start of a sentence, with their probabilities.\n" +
			"</s> is the sentence's end, and <unknown> any word that is not in the model.\n\n" + stdinHelp,
		Example: "  wordloom next rnn.wl the president of the",
	}
	bind(cmd, &query).flag("n", "how many words to list (default 10)")
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		return a.ask(args[1:], oneByOne(func(q question) result {
			return a.ranked(m.Next(a.ctx, strings.Join(q.words, " "), query.N))
		}))
	})
}
