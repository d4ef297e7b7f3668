package main

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/wordloom/wordloom"
)

const (
	barSteps     = 1000
	lineInterval = 10 * time.Second
)

// monitor shows notes and progress: a bar on a terminal, and otherwise a line now and then.
type monitor struct {
	*app
	mu       sync.Mutex
	stage    string
	lastSaid time.Time
	bars     *mpb.Progress // nil unless a bar is shown
	bar      *mpb.Bar
	latest   atomic.Pointer[wordloom.Progress]
}

func (m *monitor) note(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.line("note: " + text)
}

// line writes a line that stays, above any bar.
func (m *monitor) line(text string) {
	if m.bars == nil {
		m.say("%s", text)
	} else {
		_, _ = fmt.Fprintln(m.bars, m.spell(text))
	}
}

func (m *monitor) report(p wordloom.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case p.Ended:
		m.end()
	case p.Stage != m.stage:
		m.begin(p)
	case len(p.Scores) > 0:
		m.line(scoresText(p.Scores))
	case m.bars != nil:
		m.latest.Store(&p)
		m.bar.SetCurrent(int64(p.Done * barSteps))
	case time.Since(m.lastSaid) > lineInterval || isMilestone(p):
		m.lastSaid = time.Now()
		m.line(p.String())
	}
}

func (m *monitor) begin(p wordloom.Progress) {
	m.stage = p.Stage
	m.lastSaid = time.Now()
	if p.Stage == "holdout" {
		m.line("training without each sequence's last item, to measure the hit rate")
	}
	if !m.watching {
		return
	}
	m.latest.Store(&p)
	m.bars = mpb.New(mpb.WithOutput(m.stderr), mpb.WithWidth(20), mpb.WithRefreshRate(100*time.Millisecond))
	m.bar = m.bars.AddBar(barSteps+1, mpb.PrependDecorators(decor.Name(p.Stage)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return m.latest.Load().String() })))
}

func (m *monitor) end() {
	if m.bars != nil {
		m.bar.Abort(true)
		m.bars.Wait()
	}
	m.stage = ""
	m.bars = nil
}

// isMilestone gives each epoch a line, but no more than about 20 of them.
func isMilestone(p wordloom.Progress) bool {
	return p.EpochEnded && (p.Epoch%((p.Epochs+19)/20) == 0 || p.Epoch == p.Epochs)
}

func scoresText(scores []wordloom.EpochScore) string {
	var list []string
	for _, s := range scores {
		list = append(list, s.Set+" "+strings.TrimSpace(percent(s.Score)))
	}
	return fmt.Sprintf("epoch %d  %s", scores[0].Epoch, strings.Join(list, ", "))
}
