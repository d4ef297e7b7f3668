package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/train"
)

// progress shows one stage of a job: a bar on a terminal, and otherwise a line
// now and then. It is safe for concurrent use.
type progress struct {
	*app
	bars *mpb.Progress
	bar  *mpb.Bar

	mu              sync.Mutex
	start, lastSaid time.Time
	status          func() string
}

const (
	barSteps     = 1000
	lineInterval = 10 * time.Second
)

func (a *app) startProgress(stage string) *progress {
	p := &progress{app: a, start: time.Now(), lastSaid: time.Now(), status: func() string { return "" }}
	if a.watching {
		p.bars = mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(20), mpb.WithRefreshRate(100*time.Millisecond))
		p.bar = p.bars.AddBar(barSteps+1, mpb.PrependDecorators(decor.Name(stage)),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
				p.mu.Lock()
				defer p.mu.Unlock()
				return p.status()
			})))
	}
	return p
}

// update moves the bar. A plain line is written if it is due or a milestone.
func (p *progress) update(done float64, milestone bool, status func() string) {
	p.mu.Lock()
	p.status = status
	due := p.bar == nil && (time.Since(p.lastSaid) > lineInterval || milestone)
	if due {
		p.lastSaid = time.Now()
		p.say("%s", status())
	}
	p.mu.Unlock()
	if p.bar != nil {
		p.bar.SetCurrent(int64(done * barSteps))
	}
}

// line writes a line that stays, above any bar.
func (p *progress) line(text string) {
	if p.bars == nil {
		p.say("%s", text)
	} else {
		_, _ = fmt.Fprintln(p.bars, display.Printable(text))
	}
}

// stop removes the bar.
func (p *progress) stop() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.bars.Wait()
	}
}

func (p *progress) reading(read, total int64) {
	done := 0.0
	if total > 0 {
		done = min(1, float64(read)/float64(total))
	}
	p.update(done, false, func() string {
		if total == 0 {
			return "read " + humanize.Bytes(uint64(read))
		}
		return fmt.Sprintf("read %s of %s", humanize.Bytes(uint64(read)), humanize.Bytes(uint64(total)))
	})
}

func (p *progress) training(now train.Progress) {
	elapsed := time.Since(p.start)
	// A line for each epoch, but no more than about 20.
	milestone := now.EpochEnded && (now.Epoch%((now.Epochs+19)/20) == 0 || now.Epoch == now.Epochs)
	p.update(now.Done, milestone, func() string {
		left := time.Duration(float64(elapsed) * (1 - now.Done) / (now.Done - now.Resumed)).Round(time.Second)
		status := fmt.Sprintf("epoch %d/%d  %3.0f%%", now.Epoch, now.Epochs, 100*now.Done)
		if now.Tokens > 0 {
			speed, prefix := humanize.ComputeSI(float64(now.Tokens) / elapsed.Seconds())
			status += fmt.Sprintf("  %.1f%s words/s", speed, prefix)
		}
		if status += fmt.Sprintf("  %s left", left); now.Loss > 0 {
			status += fmt.Sprintf("  loss %.4g", now.Loss)
		}
		if now.Validation > 0 {
			status += fmt.Sprintf("  validation loss %.4g", now.Validation)
		}
		return status
	})
}
