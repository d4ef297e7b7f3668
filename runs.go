package wordloom

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
)

// resampledKinds lists the kinds that take [Options.Runs]: the dense ones that learn from windows of text.
var resampledKinds = []string{"", "skipgram", "cbow", "fasttext", "glove", "svd"}

func (k kind) runOptions() []string {
	if !slices.Contains(resampledKinds, k.name) {
		return nil
	}
	return []string{"runs", "documents"}
}

// checkRuns finds the faults of the options that ask for resamples.
func (r *run) checkRuns() error {
	if r.Runs == 0 {
		return rejectIf(r.runOptions() != nil, r.Options, "without `runs`", "documents")
	}
	return firstError(option.InRange("runs", r.Runs, 2, 1000), option.Blame(corpus.Documents(r.Documents).Validate()),
		rejectIf(r.reading == nil, r.Options, "on saved counts, which hold no documents", "runs"),
		rejectIf(r.Spark != "", r.Options, "on a cluster", "runs"),
		rejectIf(r.output != nil && r.output.Format != format.Wordloom, r.Options, "but on a .wl file", "runs"))
}

// trainWithRuns trains on the corpus, and then on each resample with a seed of its own.
func (r *run) trainWithRuns(ctx context.Context, in lesson) (*embedding.Model, error) {
	resampler, err := in.corpus.Resampler(ctx, corpus.Documents(r.Documents))
	if err != nil {
		return nil, err
	}
	if resampler.Len() < 2 {
		return nil, option.Errorf("runs", "needs several documents to draw from, and the corpus has one; give more text, or `documents=lines`")
	}
	unit := cmp.Or(map[string]string{"blank": "documents between blank lines", "passages": "passages, as the corpus has few lines"}[resampler.Unit], resampler.Unit)
	notef(ctx, "each run draws from the corpus's %s %s", comma(resampler.Len()), unit)
	m, err := r.train(ctx, in)
	if err != nil {
		return nil, err
	}
	if err := machine.Need(uint64(r.Runs+4)*uint64(m.Len())*uint64(m.Dim()), fmt.Sprintf("keeping %d runs", r.Runs), "lower `runs` or `max_words`"); err != nil {
		return nil, err
	}
	progress := startStage(ctx, "resampling")
	defer progress.end()
	return m.WithRuns(r.Runs, func(run int) (*embedding.Model, error) {
		return r.trainRun(ctx, resampler, r.Seed*1009+uint64(run)+1, func(p train.Progress) {
			progress.training(train.Progress{Epoch: run + 1, Epochs: r.Runs, Done: (float64(run) + p.Done) / float64(r.Runs)})
		})
	})
}

func (r *run) trainRun(ctx context.Context, resampler *corpus.Resampler, seed uint64, progress func(train.Progress)) (*embedding.Model, error) {
	var from *embedding.Model
	if r.from != nil {
		from = r.from.vectors
	}
	o := r.Options
	o.Seed = seed
	trainer, err := r.kind.prepare(o, from)
	if err != nil {
		return nil, err
	}
	drawn, err := resampler.Draw(ctx, seed)
	if err != nil {
		return nil, err
	}
	defer drawn.Close()
	return trainer(ctx, lesson{corpus: drawn, control: train.Control{Progress: progress}})
}
