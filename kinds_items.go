package wordloom

import (
	"context"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/train/nextitem"
)

func nextItemKind() kind {
	d := nextitem.Defaults()
	return kind{
		name: nextitem.Kind, about: "the model for event logs and baskets, which predicts the next item", epochs: true, local: true, items: true,
		own:      []string{"dim", "window", "epochs", "negative", "rate", "dropout", "seed", "from", "freeze"},
		defaults: Options{Dim: d.Dim, Window: d.Window, Epochs: d.Epochs, Negative: d.Negative, Rate: d.Rate, Dropout: d.Dropout, MinCount: 1},
		prepare: func(o Options, from *embedding.Model) (trainer, error) {
			cfg := nextitem.Config{
				Dim: o.Dim, Window: o.Window, Epochs: o.Epochs, Negative: o.Negative, Rate: o.Rate, Dropout: o.Dropout,
				From: from, Freeze: o.Freeze, Seed: o.Seed, Threads: o.Threads,
			}
			return func(ctx context.Context, in lesson) (*embedding.Model, error) {
				cfg.Control = in.control
				return nextitem.Train(ctx, in.corpus, cfg)
			}, cfg.Validate()
		},
	}
}

// recommendForItems makes nextitem the recommended model of an event log or of baskets.
// It stays skip-gram where an option or a checkpoint is skip-gram's.
func (r *run) recommendForItems(ctx context.Context) {
	if r.name != "" || r.GroupBy == "" && !strings.EqualFold(r.Format, string(source.Baskets)) {
		return
	}
	items := nextItemKind()
	suitable := slices.DeleteFunc(items.options(), func(name string) bool {
		return name == "negative" || name == "rate" || name == "window" && r.Window == WholeSentence
	})
	for _, name := range given(r.Options) {
		if slices.Contains(suitable, name) {
			continue
		}
		if slices.Contains(r.options(), name) {
			notef(ctx, "with this `%s` the model is skip-gram; without it, it is nextitem, which recommends better", name)
		}
		return
	}
	if stopped := r.checkpoint().Kind(); stopped != "" && stopped != nextitem.Kind {
		notef(ctx, "the checkpoint is of %s, so that is the model; a new run trains nextitem, which recommends better", stopped)
		return
	}
	r.kind = items
}
