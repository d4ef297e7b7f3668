package wordloom

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/train/lm"
)

func languageKind(network lm.Kind, about string) kind {
	d := lm.Defaults(network)
	k := kind{
		name: string(network), about: about, epochs: true, local: true,
		own:      []string{"dim", "window", "epochs", "rate", "dropout", "seed", "validation"},
		defaults: Options{Dim: d.Dim, Hidden: d.Hidden, Window: d.Window, Epochs: d.Epochs, Rate: d.Rate, Dropout: d.Dropout},
	}
	if d.Hidden > 0 {
		k.own = slices.Insert(k.own, 1, "hidden")
	}
	k.prepare = func(o Options, _ *embedding.Model) (trainer, error) {
		cfg := lm.Config{
			Kind: network, Dim: o.Dim, Hidden: o.Hidden, Window: o.Window, Epochs: o.Epochs, Rate: o.Rate, Dropout: o.Dropout,
			Seed: o.Seed, Threads: o.Threads,
		}
		return func(ctx context.Context, in lesson) (*embedding.Model, error) {
			cfg.Validation = in.validation
			cfg.Control = in.control
			return lm.Train(ctx, in.corpus, cfg)
		}, cfg.Validate()
	}
	return k
}
