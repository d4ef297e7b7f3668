package wordloom

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/train"
)

// Monitor hears how operations go. Either function may be nil, and may be called
// from several goroutines at once.
type Monitor struct {
	// Note gets each thing that was skipped, assumed or changed.
	Note     func(string)
	Progress func(Progress)
}

// Progress is a report from one stage of a long operation.
type Progress struct {
	// Stage is "reading", "holdout", "training", "resampling", "encoding", "indexing" or "mapping". Ended is set in its last report.
	Stage string
	Ended bool
	// Elapsed is the time since the stage began.
	Elapsed time.Duration
	// Read counts the bytes read, of Size if that is known.
	Read, Size int64
	// Scores holds those of [Options.Eval], in a report of their own after each epoch.
	Scores []EpochScore
	// Done is the share of any stage that is done. The rest is about training.
	train.Progress
}

// String says in a line how the stage is going.
func (p Progress) String() string {
	switch {
	case p.Stage == "reading" && p.Size == 0:
		return "read " + humanize.Bytes(uint64(p.Read))
	case p.Stage == "reading":
		return fmt.Sprintf("read %s of %s", humanize.Bytes(uint64(p.Read)), humanize.Bytes(uint64(p.Size)))
	case p.Stage == "mapping":
		return fmt.Sprintf("t-SNE %3.0f%%", 100*p.Done)
	case p.Stage == "encoding":
		return fmt.Sprintf("documents %3.0f%%", 100*p.Done)
	case p.Stage == "indexing":
		return fmt.Sprintf("approximate index %3.0f%%", 100*p.Done)
	case p.Stage == "resampling" && p.Epochs > 0:
		return fmt.Sprintf("run %d/%d  %3.0f%%", p.Epoch, p.Epochs, 100*p.Done)
	case p.Done <= p.Resumed:
		return "starting"
	case p.Epochs == 0:
		return fmt.Sprintf("%s %3.0f%%", p.Stage, 100*p.Done)
	}
	p.Spent = cmp.Or(p.Spent, p.Elapsed)
	status := fmt.Sprintf("epoch %d/%d  %3.0f%%", p.Epoch, p.Epochs, 100*p.Done)
	if p.Tokens > 0 {
		speed, prefix := humanize.ComputeSI(float64(p.Tokens) / p.Spent.Seconds())
		status += fmt.Sprintf("  %.1f%s words/s", speed, prefix)
	}
	status += fmt.Sprintf("  %s left", p.Left().Round(time.Second))
	if p.Loss > 0 {
		status += fmt.Sprintf("  loss %.4g", p.Loss)
	}
	if p.Validation > 0 {
		status += fmt.Sprintf("  validation loss %.4g", p.Validation)
	}
	return status
}

type monitorKey struct{}

// WithMonitor returns a context whose operations report to m.
func WithMonitor(ctx context.Context, m Monitor) context.Context {
	return context.WithValue(ctx, monitorKey{}, m)
}

func monitorOf(ctx context.Context) Monitor {
	m, _ := ctx.Value(monitorKey{}).(Monitor)
	return m
}

// stage reports the progress of one stage.
type stage struct {
	name  string
	start time.Time
	hear  func(Progress)
}

func startStage(ctx context.Context, name string) stage {
	s := stage{name, time.Now(), monitorOf(ctx).Progress}
	s.report(Progress{})
	return s
}

func (s stage) report(p Progress) {
	if s.hear != nil {
		p.Stage = s.name
		p.Elapsed = time.Since(s.start)
		s.hear(p)
	}
}

func (s stage) reading(read, size int64) {
	p := Progress{Read: read, Size: size}
	if size > 0 {
		p.Done = min(1, float64(read)/float64(size))
	}
	s.report(p)
}

func (s stage) training(p train.Progress) { s.report(Progress{Progress: p}) }

func (s stage) end() { s.report(Progress{Ended: true}) }
