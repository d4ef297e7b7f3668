package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/lm"
)

type lmTrainer struct{ lm.Config }

func newLM(kind lm.Kind) *lmTrainer { return &lmTrainer{lm.Defaults(kind)} }

func (t *lmTrainer) traits() traits {
	return traits{epochs: true, local: true, validation: &t.Validation}
}

func (t *lmTrainer) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	if t.Hidden > 0 {
		flags.IntVar(&t.Dim, "dim", t.Dim, "the length of a vector")
		flags.IntVar(&t.Hidden, "hidden", t.Hidden, "the size of the hidden layer")
	} else {
		flags.IntVar(&t.Dim, "dim", t.Dim, "the length of a vector, and the size of the hidden layer")
	}
	flags.IntVar(&t.Window, "window", t.Window, cmp.Or(map[lm.Kind]string{
		lm.RNNLM: "the most words that a gradient goes back in time", lm.CW: "the words seen on either side",
	}[t.Kind], "the words to look back"))
	flags.IntVar(&t.Epochs, "epochs", t.Epochs, "the most passes; by default fewer on more than a million words")
	flags.Float64Var(&t.Rate, "rate", t.Rate, "the learning rate at the start")
	flags.Float64Var(t.Dropout, "dropout", *t.Dropout, "the share of units that a step leaves out; by default less on more than a million words")
	flags.Uint64Var(&t.Seed, "seed", 0, seedHelp)
}

func (t *lmTrainer) check(cmd *cobra.Command, threads int) error {
	err := requirePositive(cmd, "dim", "hidden", "window", "epochs", "rate")
	zeroUnchanged(cmd, "epochs")
	if t.Threads = threads; !cmd.Flags().Changed("dropout") {
		t.Dropout = nil
	}
	return cmp.Or(err, t.Validate())
}

func (t *lmTrainer) train(ctx context.Context, c *corpus.Corpus, control train.Control) (*embedding.Model, error) {
	t.Control = control
	return lm.Train(ctx, c, t.Config)
}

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
