// Package events turns a log of events, such as clicks or purchases, into
// sequences of items to train on.
package events

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/wordloom/wordloom/internal/fileio"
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

// Log is sequences of items. It is held in memory, in 24 bytes an event and
// up to three times that while it loads.
type Log struct {
	// Notes tell the user what was skipped or assumed.
	Notes []string
	Files int

	items  vocab.Vocabulary
	events []event
	ends   []int // of each sequence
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
	for _, entry := range listing.Entries {
		if err := r.read(ctx, entry); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), fileio.Cause(err))
		}
	}
	if len(r.log.events) == 0 {
		return nil, fmt.Errorf("%s: there are no events to read", source.Entry{Path: paths[0]}.Name())
	}
	if err := r.clock.settle(r.log.events, cfg.DateOrder, cfg.Gap); err != nil {
		return nil, err
	}
	if cfg.Gap > 0 && r.clock.counters > 0 {
		listing.Note("--gap takes plain numbers as seconds in", cfg.OrderBy)
	}
	r.log.arrange(r.groups.Counts, cfg.Gap)
	r.log.Notes = listing.Notes()
	return &r.log, nil
}

type reader struct {
	Config
	listing *source.Listing
	log     Log
	groups  vocab.Vocabulary
	clock   clock
}

func (r *reader) read(ctx context.Context, entry source.Entry) error {
	file, err := source.Open(ctx, entry, r.Options, new(atomic.Int64))
	if err != nil {
		if r.listing.Skip(entry, err) {
			return nil
		}
		return err
	}
	defer file.Close()
	if file.Table == nil {
		if entry.Found {
			r.listing.Note("skipped as not a table", entry.Path)
			return nil
		}
		return errors.New("there are no events to read; an event log is a table in CSV, TSV, JSON Lines or Parquet")
	}
	names := []string{r.Item, r.GroupBy, r.OrderBy}
	if r.OrderBy == "" {
		names = names[:2]
	}
	columns, err := file.Table.TextColumns(names)
	if err != nil {
		return err
	}
	if columns[0] == columns[1] {
		return errors.New("--column and --group-by name the same column")
	}
	var incomplete int64
	err = file.Table.Rows(columns, func(at source.Place, cells []string) error {
		item, group := strings.TrimSpace(cells[0]), strings.TrimSpace(cells[1])
		if item == "" || group == "" {
			incomplete++
			return nil
		}
		e := event{group: uint32(r.groups.Add(group, 1)), item: uint32(r.log.items.Add(item, 1))}
		if r.OrderBy != "" {
			var err error
			if e.at, err = r.clock.parse(cells[2], func() string { return fmt.Sprint(entry.Name(), ": ", at) }); err != nil {
				return fmt.Errorf("%s: %w", at, err)
			}
		}
		if r.log.events = append(r.log.events, e); len(r.log.events)%4096 == 0 {
			return ctx.Err()
		}
		return nil
	})
	r.listing.NoteCount("left out rows without an item or a group", entry, incomplete)
	r.listing.NoteCount("replaced invalid bytes", entry, file.Replaced())
	r.log.Files++
	return err
}

// arrange sorts the events by group and time, and finds where sequences end.
func (l *Log) arrange(sizes []uint64, gap time.Duration) {
	next := make([]int, len(sizes))
	for g := 1; g < len(sizes); g++ {
		next[g] = next[g-1] + int(sizes[g-1])
	}
	sorted := make([]event, len(l.events))
	for _, e := range l.events {
		sorted[next[e.group]] = e
		next[e.group]++
	}
	l.events = sorted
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
}

// Sequences yields each sequence. It is valid until the next.
func (l *Log) Sequences() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var items []string
		start := 0
		for _, end := range l.ends {
			items = items[:0]
			for _, e := range l.events[start:end] {
				items = append(items, raw.String(l.items.Bytes(int(e.item))))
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
