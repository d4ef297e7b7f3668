package wordloom

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/glove"
)

var (
	countingOptions = []string{"window", "weights", "keep_gaps", "sample"}
	ppmiOptions     = []string{"min_pmi", "shift", "smoothing", "add_smoothing"}
	factorOptions   = []string{"dim", "exponent", "iterations", "seed"}
)

// deriver makes a model from counts.
type deriver func(ctx context.Context, counts count.Source, control train.Control) (*embedding.Model, error)

// counted completes a kind that counts contexts, by default as usual says, and
// then derives its model from the counts.
func counted(k kind, usual count.Config, prepare func(Options) (deriver, error)) kind {
	k.own = append(k.own, countingOptions...)
	k.defaults.Window, k.defaults.Weights = usual.Window, string(usual.Weights)
	if usual.Sample != train.NoSubsampling {
		k.defaults.Sample = &usual.Sample
	}
	if k.fromCounts {
		k.own = append(k.own, "from")
	}
	k.prepare = func(o Options, saved *embedding.Model) (trainer, error) {
		counting := countingConfig(o, usual)
		derive, err := prepare(o)
		return func(ctx context.Context, in lesson) (*embedding.Model, error) {
			if saved != nil {
				return derive(ctx, count.FromModel(saved, o.Memory, o.Threads), in.control)
			}
			cfg := counting
			if o.Sample == nil {
				cfg.Sample = train.FitSample(usual.Sample, in.corpus.Vocab.Total())
			}
			return derive(ctx, count.FromCorpus(in.corpus, cfg), in.control)
		}, firstError(counting.Validate(), notNegative("memory", int(o.Memory)), err)
	}
	return k
}

func countingConfig(o Options, usual count.Config) count.Config {
	cfg := count.Config{Window: cmp.Or(o.Window, usual.Window), Weights: count.Weights(o.Weights), KeepGaps: o.KeepGaps, Threads: o.Threads}
	switch {
	case o.Weights == "1/d":
		cfg.Weights = count.Harmonic
	case o.Weights == "" && o.Window != WholeSentence:
		cfg.Weights = usual.Weights
	}
	if o.Sample != nil {
		cfg.Sample = *o.Sample
	}
	return cfg
}

func ppmiConfig(o Options) count.PPMIConfig {
	return count.PPMIConfig{MinPMI: o.MinPMI, Shift: o.Shift, Smoothing: o.Smoothing, Additive: o.AddSmoothing}
}

func ppmiDefaults(o Options) Options {
	d := ppmiConfig(o).WithDefaults()
	o.Shift, o.Smoothing = d.Shift, d.Smoothing
	return o
}

// rejectPPMI refuses the options of PPMI for another matrix.
func rejectPPMI(o Options, matrix count.Matrix) error {
	return rejectIf(matrix != count.PPMIMatrix, o, "without `matrix=ppmi`", append([]string{"damp_rare"}, ppmiOptions...)...)
}

func factors(o Options) count.Factors {
	return count.Factors{Dim: o.Dim, Exponent: o.Exponent, Iterations: o.Iterations, Seed: o.Seed, Threads: o.Threads}
}

func countsKind() kind {
	k := kind{name: "counts", about: "counts of contexts, as sparse vectors that ppmi, svd and glove can start from", sparse: true}
	return counted(k, count.Plain, func(Options) (deriver, error) {
		return func(ctx context.Context, counts count.Source, _ train.Control) (*embedding.Model, error) {
			return counts.Model(ctx)
		}, nil
	})
}

func ppmiKind() kind {
	k := kind{
		name: "ppmi", about: "the positive PMI of contexts, as sparse vectors", sparse: true, fromCounts: true,
		own: slices.Clone(ppmiOptions), defaults: ppmiDefaults(Options{}),
	}
	return counted(k, count.Plain, func(o Options) (deriver, error) {
		cfg := ppmiConfig(o)
		return func(ctx context.Context, counts count.Source, _ train.Control) (*embedding.Model, error) {
			return counts.PPMI(cfg).Model(ctx)
		}, cfg.Validate()
	})
}

func svdKind() kind {
	k := kind{
		name: "svd", about: "a truncated SVD of the PPMI or the counts of contexts", fromCounts: true,
		own: slices.Concat(factorOptions, []string{"matrix", "vectors"}, ppmiOptions, []string{"damp_rare"}),
		defaults: ppmiDefaults(Options{
			Dim: count.DefaultDim, Exponent: new(count.DefaultExponent), Matrix: string(count.PPMIMatrix),
			Vectors: string(count.WordVectors), Shift: count.DefaultShift, DampRare: new(count.DefaultDampRare),
		}),
	}
	return counted(k, count.ForSVD, func(o Options) (deriver, error) {
		cfg := count.SVDConfig{
			Factors: factors(o), PPMI: ppmiConfig(o), Matrix: cmp.Or(count.Matrix(o.Matrix), count.PPMIMatrix), Vectors: count.Vectors(o.Vectors),
		}
		if o.DampRare != nil {
			cfg.DampRare = cmp.Or(*o.DampRare, 1) // no word is seen less than once
		}
		return func(ctx context.Context, counts count.Source, control train.Control) (*embedding.Model, error) {
			cfg.Progress = control.Progress
			return counts.SVD(ctx, cfg)
		}, firstError(cfg.Validate(), rejectPPMI(o, cfg.Matrix))
	})
}

func gloveKind() kind {
	d := glove.Defaults
	k := kind{
		name: "glove", about: "GloVe, fitted to the counts of contexts", epochs: true, fromCounts: true,
		own:      append([]string{"dim", "epochs", "rate", "x_max", "matrix", "vectors", "seed"}, ppmiOptions...),
		defaults: ppmiDefaults(Options{Dim: d.Dim, Epochs: d.Epochs, Rate: d.Rate, XMax: d.XMax, Matrix: string(d.Matrix), Vectors: string(d.Vectors)}),
	}
	return counted(k, glove.Counting, func(o Options) (deriver, error) {
		cfg := glove.Config{
			Dim: o.Dim, Epochs: o.Epochs, Rate: o.Rate, XMax: o.XMax, Matrix: cmp.Or(count.Matrix(o.Matrix), d.Matrix),
			PPMI: ppmiConfig(o), Vectors: count.Vectors(o.Vectors), Seed: o.Seed, Threads: o.Threads,
		}
		return func(ctx context.Context, counts count.Source, control train.Control) (*embedding.Model, error) {
			cfg.Control = control
			return glove.Fit(ctx, counts, cfg)
		}, firstError(cfg.Validate(), rejectPPMI(o, cfg.Matrix))
	})
}

func lsaKind() kind {
	return kind{
		name: "lsa", about: "LSA: a truncated SVD of the word × document matrix",
		own: slices.Concat(factorOptions, []string{"weights", "documents"}),
		defaults: Options{
			Dim: count.DefaultDim, Exponent: new(count.DefaultExponent), Weights: string(count.LogEntropy), Documents: string(corpus.AutoDocuments),
		},
		prepare: func(o Options, _ *embedding.Model) (trainer, error) {
			weights := strings.Replace(o.Weights, "tf-idf", "tfidf", 1)
			cfg := count.LSAConfig{Factors: factors(o), Weights: count.TermWeights(weights), Documents: corpus.Documents(o.Documents)}
			return func(ctx context.Context, in lesson) (*embedding.Model, error) {
				cfg.Progress = in.control.Progress
				return count.LSA(ctx, in.corpus, cfg)
			}, cfg.Validate()
		},
	}
}

func oneHotKind() kind {
	return kind{
		name: "onehot", about: "one-hot vectors: each word has its own dimension", sparse: true, local: true,
		prepare: func(Options, *embedding.Model) (trainer, error) {
			return func(_ context.Context, in lesson) (*embedding.Model, error) { return count.OneHot(in.corpus) }, nil
		},
	}
}
