package wordloom

import (
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
	"github.com/wordloom/wordloom/train"
)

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
