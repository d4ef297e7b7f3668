// Package train holds what all trainers share. Each trainer is a package below
// it with a function Train(ctx, corpus, Config) that returns an embedding.Model.
package train

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/wordloom/wordloom/embedding"
)

// WholeSentence is the window that spans each sentence, up to 10,000 words on either side.
const WholeSentence = -1

// NoSubsampling is the Sample that keeps every token. Any other keeps a word with
// the share f of the corpus with the chance √(Sample/f) + Sample/f, as word2vec does.
const NoSubsampling = 1

// FitSample raises a default for subsampling until it is worth 100 tokens, so
// that a small corpus keeps enough of itself.
func FitSample(sample float64, tokens uint64) float64 {
	return min(NoSubsampling, max(sample, 100/float64(tokens)))
}

// Progress is a report from a running trainer.
type Progress struct {
	// Epoch counts from 1.
	Epoch, Epochs int
	// EpochEnded is set in an epoch's last report.
	EpochEnded bool
	// Done is the share of the whole run that is done, from 0 to 1.
	Done float64
	// Resumed is the share that a checkpoint had already done.
	Resumed float64
	// Tokens counts the corpus's tokens passed since this start, over all
	// epochs. It is 0 for a trainer that works on counts.
	Tokens int64
	// Spent is the time that the epochs have taken since this start, without what prepared them.
	Spent time.Duration
	// Loss is the mean loss so far in this epoch.
	Loss float64
	// Validation is the loss on other text, at an epoch's end in a trainer that has any.
	Validation float64
}

// Left estimates the time that the epochs will still take.
func (p Progress) Left() time.Duration {
	return time.Duration(float64(p.Spent) * (1 - p.Done) / (p.Done - p.Resumed))
}

// Checkpoint lets a run be stopped and taken up again, with the same result to
// the byte. The run saves its state now and then, and when its context is
// cancelled. Remove the file once the model is saved.
type Checkpoint struct {
	// Path is the file. Without it there are no checkpoints.
	Path string
	// Every is the time between saves. By default it is 30 seconds, or 30 times
	// as long as a save takes if that is more.
	Every time.Duration
	// Resume goes on from the file, if there is one. It must come from the same
	// corpus and options.
	Resume bool
}

// Resumes reports whether there is a file to go on from.
func (c Checkpoint) Resumes() bool {
	_, err := os.Stat(c.Path)
	return c.Resume && !errors.Is(err, fs.ErrNotExist)
}

// Control is how a caller follows an iterative trainer. None of it changes the result.
type Control struct {
	// Progress is called often, from the goroutine that called Train.
	Progress func(Progress)
	// AfterEpoch, if set, gets the word vectors so far, as a model of their own.
	// An error from it ends the run.
	AfterEpoch func(epoch int, m *embedding.Model) error
	Checkpoint Checkpoint
}

// ErrNoPairs is wrapped by the error for a corpus in which next to no word has a context.
var ErrNoPairs = errors.New("there is next to nothing to train on")

// ErrDiverged is returned when training blows up.
var ErrDiverged = errors.New("training diverged")
