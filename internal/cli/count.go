package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/glove"
)

var (
	countingFlags = []string{"window", "weights", "keep-gaps", "sample"}
	ppmiFlags     = []string{"min-pmi", "shift", "smoothing", "add-smoothing", "damp-rare"}
)

// countTrainer is a kind that starts by counting contexts.
type countTrainer struct {
	counting count.Config
	sparse   bool
	epochs   bool // it trains in epochs
	// The rest is nil for the counts themselves.
	moreFlags func(*cobra.Command)
	moreCheck func(cmd *cobra.Command, threads int) error
	derive    func(ctx context.Context, counts *embedding.Model, control train.Control) (*embedding.Model, error)

	fitSample bool
}

func (t *countTrainer) traits() traits {
	return traits{sparse: t.sparse, epochs: t.epochs, fromCounts: t.derive != nil}
}

func (t *countTrainer) register(cmd *cobra.Command) {
	if t.moreFlags != nil {
		t.moreFlags(cmd)
	}
	c, flags := &t.counting, cmd.Flags()
	if c.Sample == train.NoSubsampling {
		c.Sample = 0
	}
	flags.Var((*window)(&c.Window), "window", windowHelp)
	flags.StringVar((*string)(&c.Weights), "weights", string(c.Weights), "a context's weight by its distance d: flat, linear or harmonic (1/d)")
	flags.BoolVar(&c.KeepGaps, "keep-gaps", false, "let a rare word hold its place between the words around it")
	flags.Float64Var(&c.Sample, "sample", c.Sample, "weigh down words with more than about this share of the corpus; 0 for none")
}

func (t *countTrainer) check(cmd *cobra.Command, threads int) error {
	c := &t.counting
	if c.Weights == "1/d" {
		c.Weights = count.Harmonic
	}
	if c.Window == train.WholeSentence && !cmd.Flags().Changed("weights") {
		c.Weights = count.Flat
	}
	c.Threads, t.fitSample = threads, c.Sample > 0 && !cmd.Flags().Changed("sample")
	if err := c.Validate(); err != nil || t.moreCheck == nil {
		return err
	}
	return t.moreCheck(cmd, threads)
}

func (t *countTrainer) train(ctx context.Context, c *corpus.Corpus, control train.Control) (*embedding.Model, error) {
	cfg := t.counting
	if t.fitSample {
		cfg.Sample = train.FitSample(cfg.Sample, c.Vocab.Total())
	}
	counts, err := count.Contexts(ctx, c, cfg)
	if err != nil || t.derive == nil {
		return counts, err
	}
	return t.derive(ctx, counts, control)
}

func newCounts() *countTrainer { return &countTrainer{counting: count.Plain, sparse: true} }

func registerPPMI(cmd *cobra.Command, c *count.PPMIConfig) {
	flags, d := cmd.Flags(), c.WithDefaults()
	flags.Float64Var(&c.MinPMI, "min-pmi", 0, "drop cells whose PMI is not above this")
	flags.Float64Var(&c.Shift, "shift", d.Shift, "subtract the logarithm of this from every PMI")
	flags.Float64Var(&c.Smoothing, "smoothing", d.Smoothing, "raise the contexts' counts to this power; 1 for none")
	flags.Float64Var(&c.Additive, "add-smoothing", 0, "add this to each context's probability")
}

func checkPPMI(cmd *cobra.Command, m count.Matrix) error {
	if m != count.PPMIMatrix {
		return rejectFlags(cmd, "without --matrix ppmi", ppmiFlags...)
	}
	return requirePositive(cmd, "shift", "smoothing")
}

func newPPMI() *countTrainer {
	var cfg count.PPMIConfig
	return &countTrainer{
		counting: count.Plain, sparse: true,
		moreFlags: func(cmd *cobra.Command) { registerPPMI(cmd, &cfg) },
		moreCheck: func(cmd *cobra.Command, threads int) error {
			cfg.Threads = threads
			return cmp.Or(checkPPMI(cmd, count.PPMIMatrix), cfg.Validate())
		},
		derive: func(_ context.Context, counts *embedding.Model, _ train.Control) (*embedding.Model, error) {
			return count.PPMI(counts, cfg)
		},
	}
}

func registerFactors(cmd *cobra.Command, f *count.Factors) {
	flags := cmd.Flags()
	flags.IntVar(&f.Dim, "dim", count.DefaultDim, "the length of a vector")
	f.Exponent = flags.Float64("exponent", count.DefaultExponent, "p in the vectors U·S^p")
	flags.IntVar(&f.Iterations, "iterations", 0, "power iterations (default 4, and more for a small matrix)")
	flags.Uint64Var(&f.Seed, "seed", 0, seedHelp)
}

const vectorsHelp = "word, or sum for word + context vectors"

func newSVD() *countTrainer {
	var cfg count.SVDConfig
	return &countTrainer{
		counting: count.ForSVD,
		moreFlags: func(cmd *cobra.Command) {
			registerFactors(cmd, &cfg.Factors)
			cmd.Flags().StringVar((*string)(&cfg.Matrix), "matrix", string(count.PPMIMatrix), "ppmi, counts, or normalized for counts scaled to length 1")
			cmd.Flags().StringVar((*string)(&cfg.Vectors), "vectors", string(count.WordVectors), vectorsHelp)
			cfg.PPMI.Shift = count.DefaultShift
			registerPPMI(cmd, &cfg.PPMI)
			cmd.Flags().IntVar(&cfg.DampRare, "damp-rare", count.DefaultDampRare, "weigh down the PPMI of words seen fewer than `N` times; 0 for none")
		},
		moreCheck: func(cmd *cobra.Command, threads int) error {
			if cfg.Threads = threads; cfg.Matrix != count.PPMIMatrix {
				zeroUnchanged(cmd, "damp-rare")
			} else if cfg.DampRare == 0 {
				cfg.DampRare = 1
			}
			return cmp.Or(requirePositive(cmd, "dim", "iterations"), cfg.Validate(), checkPPMI(cmd, cfg.Matrix))
		},
		derive: func(ctx context.Context, counts *embedding.Model, control train.Control) (*embedding.Model, error) {
			cfg.Progress = control.Progress
			return count.SVD(ctx, counts, cfg)
		},
	}
}

func newGlove() *countTrainer {
	cfg := glove.Defaults
	return &countTrainer{
		counting: glove.Counting, epochs: true,
		moreFlags: func(cmd *cobra.Command) {
			flags := cmd.Flags()
			flags.IntVar(&cfg.Dim, "dim", cfg.Dim, "the length of a vector")
			flags.IntVar(&cfg.Epochs, "epochs", cfg.Epochs, "passes over the counts")
			flags.Float64Var(&cfg.Rate, "rate", cfg.Rate, "AdaGrad's learning rate")
			flags.Float64Var(&cfg.XMax, "x-max", cfg.XMax, "the count from which a cell has full weight")
			flags.StringVar((*string)(&cfg.Matrix), "matrix", string(cfg.Matrix), "counts, or ppmi to fit exp(PPMI)")
			flags.StringVar((*string)(&cfg.Vectors), "vectors", string(cfg.Vectors), vectorsHelp)
			flags.Uint64Var(&cfg.Seed, "seed", 0, seedHelp)
			registerPPMI(cmd, &cfg.PPMI)
		},
		moreCheck: func(cmd *cobra.Command, threads int) error {
			cfg.Threads = threads
			return cmp.Or(requirePositive(cmd, "dim", "epochs", "rate", "x-max"), cfg.Validate(), checkPPMI(cmd, cfg.Matrix))
		},
		derive: func(ctx context.Context, counts *embedding.Model, control train.Control) (*embedding.Model, error) {
			cfg.Control = control
			return glove.Train(ctx, counts, cfg)
		},
	}
}

type lsaTrainer struct{ count.LSAConfig }

func (*lsaTrainer) traits() traits { return traits{} }

func (t *lsaTrainer) register(cmd *cobra.Command) {
	registerFactors(cmd, &t.Factors)
	cmd.Flags().StringVar((*string)(&t.Weights), "weights", string(count.LogEntropy), "log-entropy or tfidf")
	cmd.Flags().StringVar((*string)(&t.Documents), "documents", string(corpus.AutoDocuments), "a document is "+documentsHelp)
}

func (t *lsaTrainer) check(cmd *cobra.Command, threads int) error {
	if t.Threads = threads; t.Weights == "tf-idf" {
		t.Weights = count.TFIDF
	}
	if err := cmp.Or(requirePositive(cmd, "dim", "iterations"), t.Validate()); err != nil {
		return usageError{err}
	}
	return nil
}

func (t *lsaTrainer) train(ctx context.Context, c *corpus.Corpus, control train.Control) (*embedding.Model, error) {
	t.Progress = control.Progress
	return count.LSA(ctx, c, t.LSAConfig)
}

type oneHotTrainer struct{}

func (oneHotTrainer) traits() traits { return traits{sparse: true, local: true} }

func (oneHotTrainer) register(*cobra.Command) {}

func (oneHotTrainer) check(*cobra.Command, int) error { return nil }

func (oneHotTrainer) train(_ context.Context, c *corpus.Corpus, _ train.Control) (*embedding.Model, error) {
	return count.OneHot(c)
}
