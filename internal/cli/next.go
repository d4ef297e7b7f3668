package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/train/lm"
)

func (a *app) nextCommand() *cobra.Command {
	var n int
	cmd := &cobra.Command{
		Use:   "next MODEL [WORD...]",
		Short: "List the likeliest next words, by a language model",
		Long: "List the likeliest words after the start of a sentence, with their probabilities.\n" +
			lm.SentenceEnd + " is the sentence's end, and " + lm.UnknownWord + " any word that is not in the model.\n\n" + stdinHelp,
		Example: "  wordloom next rnn.wl the president of the",
	}
	cmd.Flags().IntVarP(&n, "count", "n", 10, "how many words to list")
	return a.command(cmd, 1, func(args []string) error {
		if err := requirePositive(cmd, "count"); err != nil {
			return err
		}
		p, err := a.openPredictor(args[0], 0)
		if err != nil {
			return err
		}
		return a.ask(rest(args), splitWords, oneByOne(func(words []string, label string) result {
			return a.neighborsResult(p.Next(strings.Join(words, " "), n), label)
		}))
	})
}
