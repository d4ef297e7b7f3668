// Package events turns a log of events, such as clicks or purchases, into
// sequences of items to train on.
package events

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/vocab"
)

// Config names the columns of a log.
type Config struct {
	source.Options
	// Item and GroupBy are needed. Without OrderBy, rows keep their order.
	Item, GroupBy, OrderBy string
	// Gap, if set, ends a sequence where more time than this passes.
	Gap time.Duration
	// DateOrder settles dates such as 1/2/2024, where the log itself does not.
	DateOrder DateOrder
}

// Validate reports settings that cannot be used.
func (cfg Config) Validate() error {
	switch {
	case cfg.Item == "" || cfg.GroupBy == "":
		return errors.New("an event log needs one --column for the item, and --group-by for the user or visit")
	case cfg.OrderBy == "" && (cfg.Gap != 0 || cfg.DateOrder != ""):
		return errors.New("--gap and --date-order need --order-by")
	case cfg.Gap < 0:
		return errors.New("--gap cannot be negative")
	case cfg.DateOrder != "" && cfg.DateOrder != DayFirst && cfg.DateOrder != MonthFirst:
		return fmt.Errorf("--date-order is %q, but must be %s or %s", cfg.DateOrder, DayFirst, MonthFirst)
	}
	return cfg.Options.Validate()
}

// Log is sequences of items. It is held in memory, in 4 bytes an event, and
// 52 while it loads.
type Log struct {
	// Notes tell the user what was skipped or assumed.
	Notes []string
	Files int

	items  vocab.Vocabulary
	events []uint32 // as their items
	ends   []int    // of each sequence
}

type event struct {
	group, item uint32
	at          instant
}

// Load reads tables. Items and groups are taken exactly as they are written,
// but for space around them. Events at the same time keep their order.
func Load(ctx context.Context, paths []string, cfg Config) (*Log, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg.Columns = []string{cfg.Item}
	listing, err := source.List(paths, cfg.Options)
	if err != nil {
		return nil, err
	}
	r := &reader{Config: cfg, listing: listing}
	if err := r.readAll(ctx); err != nil {
		return nil, err
	}
	if r.count == 0 {
		return nil, fmt.Errorf("%s: %s", source.Entry{Path: paths[0]}.Name(), strings.Join(append([]string{"there are no events to read"}, listing.Notes()...), "; "))
	}
	if err := r.clock.settle(r.events, cfg.DateOrder, cfg.Gap); err != nil {
		return nil, err
	}
	if cfg.Gap > 0 && r.clock.counters > 0 {
		listing.Note("--gap takes plain numbers as seconds in", cfg.OrderBy)
	}
	sizes := r.groups.Counts
	r.groups = vocab.Vocabulary{}
	r.log.arrange(r.events, r.count, sizes, cfg.Gap)
	if cfg.OrderBy == "" && r.log.sortedByItem() {
		listing.Note("without --order-by, neighbours will just be adjacent ids: the rows are sorted by", cfg.Item)
	}
	log := r.log // so that the rest of r can go
	log.Notes = listing.Notes()
	return &log, nil
}

// arrange sorts the events by group and time, and finds where sequences end.
func (l *Log) arrange(events pieces, count int, sizes []uint64, gap time.Duration) {
	next := make([]int, len(sizes))
	for g := 1; g < len(sizes); g++ {
		next[g] = next[g-1] + int(sizes[g-1])
	}
	sorted := raw.Make[event](count)
	for e := range events.all {
		sorted[next[e.group]] = *e
		next[e.group]++
	}
	l.events = raw.Make[uint32](count)
	for g, end := range next {
		start := end - int(sizes[g])
		slices.SortStableFunc(sorted[start:end], func(a, b event) int { return a.at.compare(b.at) })
		for i := start + 1; gap > 0 && i < end; i++ {
			if sorted[i].at.since(sorted[i-1].at) > gap.Seconds() {
				l.ends = append(l.ends, i)
			}
		}
		l.ends = append(l.ends, end)
	}
	for i := range sorted {
		l.events[i] = sorted[i].item
	}
}

// sortedByItem reports whether items nearly always rise, or nearly always fall, as numbers or as text.
func (l *Log) sortedByItem() bool {
	var pairs, asNumbers, asText int
	for items := range l.Sequences() {
		for i, item := range items[1:] {
			if order := strings.Compare(items[i], item); order != 0 {
				pairs, asText, asNumbers = pairs+1, asText+order, asNumbers+cmp.Or(cmp.Compare(len(items[i]), len(item)), order)
			}
		}
		if pairs > 100_000 {
			break
		}
	}
	return pairs >= 100 && max(asNumbers, -asNumbers, asText, -asText) > pairs*9/10
}

// Sequences yields each sequence. It is valid until the next.
func (l *Log) Sequences() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var items []string
		start := 0
		for _, end := range l.ends {
			items = items[:0]
			for _, item := range l.events[start:end] {
				items = append(items, raw.String(l.items.Bytes(int(item))))
			}
			if start = end; !yield(items) {
				return
			}
		}
	}
}

// HeldOut yields each sequence without its last item, unless that is its only one.
func (l *Log) HeldOut() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for items := range l.Sequences() {
			if !yield(items[:max(1, len(items)-1)]) {
				return
			}
		}
	}
}
