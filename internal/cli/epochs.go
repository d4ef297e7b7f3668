package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/train"
)

// epochFlags are the flags of the kinds that train in epochs.
type epochFlags struct {
	train.Checkpoint
	setPaths []string
	sets     []eval.Set
}

// epochScore is the score on a test set after an epoch.
type epochScore struct {
	Epoch  int         `json:"epoch"`
	Set    string      `json:"set"`
	Metric eval.Metric `json:"metric"`
	Score  *float64    `json:"score"`
}

func (f *epochFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Resume, "resume", false, "go on from MODEL.checkpoint, if a stopped run left one")
	flags.Var((*duration)(&f.Every), "checkpoint-every", "the time between checkpoints (default 30s, or more for a large model)")
	flags.StringArrayVar(&f.setPaths, "eval", nil, "score this test `set`, or a folder of them, after each epoch; can be repeated")
}

func (r *trainRun) checkpointPath() string { return r.Path + ".checkpoint" }

// prepareEpochs follows the check of the output.
func (r *trainRun) prepareEpochs() (err error) {
	f := &r.epochs
	if !fileio.IsStream(r.Path) { // nothing can be kept beside a stream
		f.Path = r.checkpointPath()
		if err := fileio.CheckWritable(f.Path); err != nil {
			return err
		}
	} else if err := rejectFlags(r.cmd, "when the output is a stream", "resume", "checkpoint-every"); err != nil {
		return err
	}
	_, missing := os.Stat(f.Path)
	switch {
	case f.Resume && missing != nil:
		r.note("there is no %s, so training starts from the beginning", f.Path)
	case !f.Resume && missing == nil:
		r.note("starting again, though a stopped run left %s; to go on from it, press Ctrl-C and add --resume", f.Path)
	}
	if err = requirePositive(r.cmd, "checkpoint-every"); err == nil && len(f.setPaths) > 0 {
		f.sets, err = r.loadSets(f.setPaths)
	}
	return err
}

// endEpochs removes the checkpoint of a run whose model is saved, or says how to use it.
func (r *trainRun) endEpochs(failure error) {
	if failure == nil {
		_ = fileio.Remove(r.epochs.Path) // a short run has none
	} else if info, err := os.Stat(r.epochs.Path); err == nil && r.ctx.Err() != nil && info.ModTime().After(r.start.Add(-time.Second)) {
		r.say("saved %s; to go on, repeat the command with --resume", r.epochs.Path)
	}
}

// control returns how a run is followed and saved.
func (r *trainRun) control(p *progress) train.Control {
	control := train.Control{Progress: p.training, Checkpoint: r.epochs.Checkpoint}
	if len(r.epochs.sets) == 0 {
		return control
	}
	control.AfterEpoch = func(epoch int, m *embedding.Model) error {
		results, err := eval.Run(r.ctx, []*embedding.Model{m}, r.epochs.sets, eval.Options{})
		if err != nil {
			return err
		}
		var scores []string
		for _, result := range results {
			r.Scores = append(r.Scores, epochScore{epoch, result.Set, result.Metric, result.Value})
			scores = append(scores, result.Set+" "+strings.TrimSpace(percent(result.Value)))
		}
		p.line(fmt.Sprintf("epoch %d  %s", epoch, strings.Join(scores, ", ")))
		return nil
	}
	return control
}
