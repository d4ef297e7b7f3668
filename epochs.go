package wordloom

import (
	"context"
	"os"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/train"
)

// EpochScore is the score on a test set after an epoch.
type EpochScore struct {
	Epoch  int         `json:"epoch"`
	Set    string      `json:"set"`
	Metric eval.Metric `json:"metric"`
	// Score is nil if too few items were answered.
	Score *float64 `json:"score"`
}

const checkpointSuffix = ".checkpoint"

// checkpoint has no path for a run that keeps none.
func (r *run) checkpoint() train.Checkpoint {
	if !r.epochs || r.Output == "" || fileio.IsStream(r.Output) {
		return train.Checkpoint{}
	}
	return train.Checkpoint{Path: r.Output + checkpointSuffix, Every: r.CheckpointEvery, Resume: r.Resume}
}

func (r *run) prepareEpochs(ctx context.Context) (err error) {
	if r.CheckpointEvery < 0 {
		return option.Errorf("checkpoint_every", "is %v, but must be above 0", r.CheckpointEvery)
	}
	if err := r.prepareCheckpoint(ctx); err != nil || len(r.Eval) == 0 {
		return err
	}
	r.sets, err = readSets(ctx, r.Eval, source.Options{})
	return err
}

func (r *run) prepareCheckpoint(ctx context.Context) error {
	path := r.checkpoint().Path
	if path == "" {
		return reject(r.Options, "on a model that is not saved in a file", "resume", "checkpoint_every")
	}
	if err := (Output{Force: r.Force}).check(path, r.output.inputs, isModelFile); err != nil {
		return err
	}
	_, missing := os.Stat(path)
	switch {
	case missing != nil && r.Resume:
		notef(ctx, "there is no %s, so training starts from the beginning", path)
	case missing == nil && !r.Resume:
		notef(ctx, "starting again, though a stopped run left %s; to go on from it, stop this run and add `resume`", path)
	}
	return nil
}

// endCheckpoints removes the checkpoint of a run whose model is saved, or says how to use it.
func (r *run) endCheckpoints(ctx context.Context, failure error) {
	path := r.checkpoint().Path
	info, err := os.Stat(path)
	switch {
	case err != nil: // a short run has none
	case failure == nil:
		_ = fileio.Remove(path) // at worst the next run mentions it
	case ctx.Err() != nil && info.ModTime().After(r.start.Add(-time.Second)):
		notef(ctx, "saved %s; to go on, repeat the command with `resume`", path)
	}
}

// control returns how a run is followed and saved.
func (r *run) control(ctx context.Context, progress stage) train.Control {
	control := train.Control{Progress: progress.training, Checkpoint: r.checkpoint()}
	if len(r.sets) == 0 {
		return control
	}
	control.AfterEpoch = func(epoch int, m *embedding.Model) error {
		results, err := eval.Run(ctx, []*embedding.Model{m}, r.sets, eval.Options{})
		if err != nil {
			return err
		}
		var scores []EpochScore
		for _, result := range results {
			scores = append(scores, EpochScore{epoch, result.Set, result.Metric, result.Value})
		}
		r.summary.Scores = append(r.summary.Scores, scores...)
		progress.report(Progress{Scores: scores})
		return nil
	}
	return control
}
