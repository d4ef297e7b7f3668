package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) perplexityCommand() *cobra.Command {
	var options wordloom.Options
	cmd := &cobra.Command{
		Use:   "perplexity MODEL CORPUS...",
		Short: "Measure how well a language model predicts a text",
		Long: "Measure how well an nnlm, rnnlm or hlbl model predicts a text; lower is better. Sentence\n" +
			"ends count as tokens. Unknown words are counted, but not scored.\n\n" + corpusHelp,
		Example: "  wordloom perplexity rnn.wl test.txt",
	}
	bind(cmd, &options).usual(slices.Concat([]string{"layout"}, fileOptions, resourceOptions)...)
	return a.command(cmd, 2, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		result, err := m.Perplexity(a.ctx, a.files(args[1:]), options)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(result)
		}
		a.printRows([][]string{{"perplexity", fmt.Sprintf("%.2f", result.Value)}, {"tokens", fmt.Sprint(result.Tokens)}, {"unknown", fmt.Sprint(result.Unknown)}})
		return nil
	})
}
