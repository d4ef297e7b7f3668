package wordloom

import (
	"cmp"
	"context"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/word2vec"
)

func word2vecKind(name, about string, recipe word2vec.Recipe, architecture word2vec.Kind) kind {
	d := recipe.Defaults(architecture, "")
	k := kind{
		name: name, about: about, epochs: true, fitsMinCount: recipe == word2vec.Recommended,
		own: []string{"dim", "window", "epochs", "loss", "negative", "negative_exponent", "sample", "rate"},
		defaults: Options{
			Dim: d.Dim, Window: d.Window, Epochs: d.Epochs, Loss: string(d.Objective), Negative: d.Negative,
			NegativeExponent: d.Exponent, Sample: &d.Sample, Rate: d.Rate,
		},
	}
	if recipe == word2vec.FastText {
		k.own = append(k.own, "model")
		k.defaults.Model = string(d.Kind)
	}
	if recipe != word2vec.Word2vec {
		k.own = append(k.own, "min_n", "max_n", "buckets", "jamo")
		k.defaults.MinN, k.defaults.MaxN, k.defaults.Buckets = d.MinN, &d.MaxN, d.Buckets
	}
	k.own = append(k.own, "seed", "from", "freeze", "rounds")
	k.prepare = func(o Options, from *embedding.Model) (trainer, error) {
		cfg := word2vecConfig(o)
		cfg.Recipe = recipe
		cfg.Kind = cmp.Or(word2vec.Kind(o.Model), architecture)
		cfg.From = from
		return func(ctx context.Context, in lesson) (*embedding.Model, error) {
			cfg.Control = in.control
			return word2vec.Train(ctx, in.corpus, cfg)
		}, cfg.Validate()
	}
	return k
}

func word2vecConfig(o Options) word2vec.Config {
	cfg := word2vec.Config{
		Dim: o.Dim, Window: o.Window, Epochs: o.Epochs, Rate: o.Rate, Negative: o.Negative, Exponent: o.NegativeExponent,
		Freeze: o.Freeze, Rounds: o.Rounds, Threads: o.Threads, Seed: o.Seed,
	}
	cfg.MinN, cfg.Buckets, cfg.Jamo = o.MinN, o.Buckets, o.Jamo
	if o.MaxN != nil {
		cfg.MaxN = cmp.Or(*o.MaxN, word2vec.NoSubwords)
	}
	if o.Sample != nil {
		cfg.Sample = cmp.Or(*o.Sample, train.NoSubsampling)
	}
	switch loss := strings.ToLower(o.Loss); loss {
	case "ns": // fastText's names
		cfg.Objective = word2vec.NegativeSampling
	case "hs":
		cfg.Objective = word2vec.Hierarchical
	default:
		cfg.Objective = word2vec.Objective(loss)
	}
	return cfg
}
