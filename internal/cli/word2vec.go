package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/word2vec"
)

type word2vecTrainer struct{ word2vec.Config }

func newWord2vec(recipe word2vec.Recipe, kind word2vec.Kind) *word2vecTrainer {
	return &word2vecTrainer{word2vec.Config{Recipe: recipe, Kind: kind}}
}

func (t *word2vecTrainer) traits() traits {
	return traits{epochs: true, fitsMinCount: t.Recipe == word2vec.Recommended, base: &t.From}
}

func (t *word2vecTrainer) register(cmd *cobra.Command) {
	flags, d := cmd.Flags(), t.Recipe.Defaults(t.Kind, "")
	if t.Recipe == word2vec.FastText {
		flags.StringVar((*string)(&t.Kind), "model", "", "skipgram (the default) or cbow")
	}
	t.Window = d.Window
	flags.IntVar(&t.Dim, "dim", d.Dim, "the length of a vector")
	flags.Var((*window)(&t.Window), "window", windowHelp)
	flags.IntVar(&t.Epochs, "epochs", d.Epochs, "passes over the corpus")
	flags.StringVar((*string)(&t.Objective), "loss", "", "negative for negative sampling (the default), hierarchical, or softmax for the full one")
	flags.IntVar(&t.Negative, "negative", d.Negative, "random words for each real context")
	t.Exponent = flags.Float64("negative-exponent", *d.Exponent, "draw random words by their count to this power, which can be 0 or less")
	flags.Float64Var(&t.Sample, "sample", d.Sample, "thin out words with more than about this share of the corpus; 0 keeps all")
	flags.Float64Var(&t.Rate, "rate", d.Rate, "the learning rate at the start")
	if t.Recipe != word2vec.Word2vec {
		flags.IntVar(&t.MinN, "min-n", d.MinN, "the characters in the shortest n-gram; for Korean 1")
		flags.IntVar(&t.MaxN, "max-n", d.MaxN, "the characters in the longest n-gram, or 0 for no n-grams; for Korean 4")
		flags.IntVar(&t.Buckets, "buckets", d.Buckets, "how many vectors the n-grams are hashed to")
		flags.BoolVar(&t.Jamo, "jamo", false, "add 3- to 5-grams of the letters in Hangul syllables")
	}
	flags.IntVar(&t.Rounds, "rounds", 0, "with --spark, how often the tasks merge their changes (default 100, or 200 above 8 partitions)")
	flags.BoolVar(&t.Freeze, "freeze", false, "keep the vectors of --from as they are, and only add words")
	flags.Uint64Var(&t.Seed, "seed", 0, seedHelp)
}

func (t *word2vecTrainer) check(cmd *cobra.Command, threads int) error {
	if err := requirePositive(cmd, "dim", "epochs", "negative", "rate", "min-n", "buckets"); err != nil {
		return err
	}
	t.Sample, t.Threads = cmp.Or(t.Sample, train.NoSubsampling), threads
	if cmd.Flags().Changed("max-n") {
		t.MaxN = cmp.Or(t.MaxN, word2vec.NoSubwords)
	}
	zeroUnchanged(cmd, "dim", "epochs", "negative", "sample", "rate", "min-n", "max-n", "buckets")
	if !cmd.Flags().Changed("window") {
		t.Window = 0
	}
	if !cmd.Flags().Changed("negative-exponent") {
		t.Exponent = nil
	}
	loss := strings.ToLower(string(t.Objective))
	t.Objective = cmp.Or(map[string]word2vec.Objective{"ns": word2vec.NegativeSampling, "hs": word2vec.Hierarchical}[loss], word2vec.Objective(loss))
	return t.Validate()
}

func (t *word2vecTrainer) train(ctx context.Context, c *corpus.Corpus, control train.Control) (*embedding.Model, error) {
	t.Control = control
	return word2vec.Train(ctx, c, t.Config)
}
