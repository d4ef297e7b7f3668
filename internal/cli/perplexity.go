package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/train/lm"
)

func (a *app) openPredictor(path string, threads int) (*lm.Predictor, error) {
	f, err := a.open(path)
	if err != nil {
		return nil, err
	}
	p, err := lm.NewPredictor(f.Model, threads)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func (a *app) perplexityCommand() *cobra.Command {
	var input corpusFlags
	cmd := &cobra.Command{
		Use:   "perplexity MODEL CORPUS...",
		Short: "Measure how well a language model predicts a text",
		Long: "Measure how well an nnlm, rnnlm or hlbl model predicts a text; lower is better. Sentence\n" +
			"ends count as tokens. Unknown words are counted, but not scored.\n\n" + corpusHelp,
		Example: "  wordloom perplexity rnn.wl test.txt",
	}
	input.registerLayout(cmd)
	input.registerReading(cmd)
	return a.command(cmd, 2, func(args []string) error {
		if err := input.check(cmd); err != nil {
			return err
		}
		p, err := a.openPredictor(args[0], input.Threads)
		if err != nil {
			return err
		}
		c, err := a.loadWhole(args[1:], input, p.Tokenizer)
		if err != nil {
			return err
		}
		defer c.Close()
		result, err := p.Perplexity(a.ctx, c)
		if err != nil {
			return fmt.Errorf("%s: %w", args[1], err)
		}
		if a.json {
			return a.printJSON(result)
		}
		a.printRows([][]string{{"perplexity", fmt.Sprintf("%.2f", result.Value)}, {"tokens", fmt.Sprint(result.Tokens)}, {"unknown", fmt.Sprint(result.Unknown)}})
		return nil
	})
}
