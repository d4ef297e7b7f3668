package wordloom

import (
	"context"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/train"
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

// holdOut scores a model of the log without each sequence's last item. That
// model is thrown away: the one that is kept has seen every event.
func (r *run) holdOut(ctx context.Context, log *events.Log, in lesson) error {
	m, err := r.trainHeldOut(ctx, log, in)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		notef(ctx, "no hit rate: without the last items, %v", err)
		return nil
	}
	if r.from != nil {
		notef(ctx, "the hit rate is that of this log alone, since the model of `from` may have seen the held-out events")
	}
	rate, err := eval.NextItem(ctx, m, log.Sequences(), 10)
	if rate.Repeats >= 0.1 {
		notef(ctx, "%.0f%% of the held-out items repeat an earlier one, which is never recommended, so they count as misses", 100*rate.Repeats)
	}
	r.summary.Holdout = &rate
	return err
}

func (r *run) trainHeldOut(ctx context.Context, log *events.Log, in lesson) (_ *embedding.Model, err error) {
	progress := startStage(ctx, "holdout")
	defer progress.end()
	learn, cfg := r.trainer, r.reading.Config
	if r.from != nil { // which events it has seen is not known
		o := r.Options
		o.From, o.Freeze, o.Dim = "", false, r.from.Dim()
		cfg.Known = nil
		if learn, err = r.kind.prepare(o, nil); err != nil {
			return nil, err
		}
	}
	if in.corpus, err = corpus.FromSentences(ctx, log.HeldOut(), cfg); err != nil {
		return nil, err
	}
	defer in.corpus.Close()
	in.control = train.Control{Progress: progress.training}
	return learn(ctx, in)
}
