package cli

import (
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
)

// holdOut scores a model of the log without each sequence's last item. That
// model is thrown away: the one that is saved has seen every event.
func (a *app) holdOut(t trainer, log *events.Log, cfg corpus.Config) (*eval.HitRate, error) {
	a.say("training without each sequence's last item, to measure the hit rate")
	c, err := corpus.FromSentences(a.ctx, log.HeldOut(), cfg)
	var m *embedding.Model
	if err == nil {
		defer c.Close()
		m, err = a.train("holdout", t, c)
	}
	if err != nil && a.ctx.Err() == nil {
		a.note("no hit rate: without the last items, %v", err)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	rate, err := eval.NextItem(a.ctx, m, log.Sequences(), 10)
	return &rate, err
}
