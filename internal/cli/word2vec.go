package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/word2vec"
)

type word2vecTrainer struct{ word2vec.Config }

func newWord2vec(kind word2vec.Kind) *word2vecTrainer {
	return &word2vecTrainer{word2vec.Defaults(kind)}
}

func (t *word2vecTrainer) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&t.Dim, "dim", t.Dim, "the length of a vector")
	flags.Var((*window)(&t.Window), "window", windowHelp)
	flags.IntVar(&t.Epochs, "epochs", t.Epochs, "passes over the corpus")
	flags.IntVar(&t.Negative, "negative", t.Negative, "random words for each real context")
	flags.Float64Var(t.Exponent, "negative-exponent", *t.Exponent, "draw random words by their count to this power, which can be 0 or less")
	flags.Float64Var(&t.Sample, "sample", t.Sample, "thin out words with more than about this share of the corpus; 0 keeps all")
	flags.Float64Var(&t.Rate, "rate", t.Rate, "the learning rate at the start")
	flags.Uint64Var(&t.Seed, "seed", 0, seedHelp)
}

func (t *word2vecTrainer) check(cmd *cobra.Command, threads int) error {
	if err := requirePositive(cmd, "dim", "epochs", "negative", "rate"); err != nil {
		return err
	}
	if t.Sample == 0 {
		t.Sample = train.NoSubsampling
	}
	zeroUnchanged(cmd, "dim", "epochs", "negative", "sample", "rate")
	if !cmd.Flags().Changed("window") {
		t.Window = 0
	}
	if !cmd.Flags().Changed("negative-exponent") {
		t.Exponent = nil
	}
	t.Threads = threads
	return t.Validate()
}

func (t *word2vecTrainer) train(ctx context.Context, c *corpus.Corpus, progress func(train.Progress)) (*embedding.Model, error) {
	t.Progress = progress
	return word2vec.Train(ctx, c, t.Config)
}
