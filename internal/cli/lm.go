package cli

import (
	"cmp"
	"context"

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
