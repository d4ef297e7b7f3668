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
	flags.IntVar(&t.Window, "window", t.Window, "the greatest distance between a word and its context")
	flags.IntVar(&t.Epochs, "epochs", t.Epochs, "passes over the corpus")
	flags.IntVar(&t.Negative, "negative", t.Negative, "random words for each real context")
	flags.Float64Var(&t.Sample, "sample", t.Sample, "thin out words with more than about this share of the corpus; 0 keeps all")
	flags.Float64Var(&t.Rate, "rate", t.Rate, "the learning rate at the start")
	flags.Uint64Var(&t.Seed, "seed", 0, "the seed of all randomness (default 0)")
}

func (t *word2vecTrainer) check(cmd *cobra.Command, threads int) error {
	if err := requirePositive(cmd, "dim", "window", "epochs", "negative", "rate"); err != nil {
		return err
	}
	// The library fits these two to the corpus, unless the user has chosen them.
	if !cmd.Flags().Changed("rate") {
		t.Rate = 0
	}
	if !cmd.Flags().Changed("sample") {
		t.Sample = 0
	} else if t.Sample == 0 {
		t.Sample = word2vec.NoSubsampling
	}
	t.Threads = threads
	return t.Validate()
}

func (t *word2vecTrainer) train(ctx context.Context, c *corpus.Corpus, progress func(train.Progress)) (*embedding.Model, error) {
	t.Progress = progress
	return word2vec.Train(ctx, c, t.Config)
}
