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

	"github.com/wordloom/wordloom/cluster"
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
	// DateOrder settles dates such as 1/2/2024, where the log itself does not:
	// "dmy", "mdy" or "ymd".
	DateOrder string
	// TimeUnit is what plain numbers count, where their size does not tell: "days",
	// "s", "ms", "us" or "ns".
	TimeUnit string
	// KeepGroups keeps the groups' names, for [Log.Groups]. It cannot go with a Gap.
	KeepGroups bool
	// Cluster, if set, groups and sorts a log that lies in its frame or at addresses. The log is the same as without.
	Cluster *cluster.Cluster
}

// Validate reports settings that cannot be used.
func (cfg Config) Validate() error {
	switch {
	case cfg.Item == "" || cfg.GroupBy == "":
		return errors.New("an event log needs one `column` for the item, and `group_by` for the user or visit")
	case cfg.OrderBy == "" && (cfg.Gap != 0 || cfg.DateOrder != "" || cfg.TimeUnit != ""):
		return errors.New("`gap`, `date_order` and `time_unit` need `order_by`")
	case cfg.KeepGroups && cfg.Gap != 0:
		return errors.New("whole groups cannot be cut at a `gap`")
	case cfg.Gap < 0:
		return errors.New("`gap` cannot be negative")
	case cfg.DateOrder != "" && !slices.Contains(dateOrders[:], cfg.DateOrder):
		return fmt.Errorf("`date_order` is %q, but must be dmy, mdy or ymd", cfg.DateOrder)
	case cfg.TimeUnit != "" && units[cfg.TimeUnit] == 0:
		return fmt.Errorf("`time_unit` is %q, but must be days, s, ms, us or ns", cfg.TimeUnit)
	}
	return cfg.Options.Validate()
}

// Log is sequences of items. It is held in memory, in 4 bytes an event, and
// 52 while it loads.
type Log struct {
	// Notes tell the user what was skipped or assumed.
	Notes []string
	Files int

	items, groups vocab.Vocabulary
	arrangement
}

// arrangement is a log's events by group and time.
type arrangement struct {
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
	cfg.Columns = []string{cfg.Item, cfg.GroupBy}
	if cfg.OrderBy != "" {
		cfg.Columns = append(cfg.Columns, cfg.OrderBy)
	}
	listing, err := source.List(paths, cfg.Options)
	if err != nil {
		return nil, err
	}
	defer listing.Close()
	load := loadHere
	if cfg.isOnCluster(listing) {
		load = loadOnCluster
	}
	log, times, err := load(ctx, listing, cfg)
	if err != nil {
		return nil, err
	}
	if log == nil {
		reasons := append([]string{"there are no events to read"}, listing.Notes()...)
		return nil, fmt.Errorf("%s: %s", source.Entry{Path: paths[0]}.Name(), strings.Join(reasons, "; "))
	}
	if cfg.Gap > 0 && times.guessedSeconds {
		listing.Note("without `time_unit`, `gap` takes plain numbers as seconds in", cfg.OrderBy)
	}
	if cfg.OrderBy == "" && log.sortedByItem() {
		listing.Note("without `order_by`, neighbours will just be adjacent ids: the rows are sorted by", cfg.Item)
	}
	log.Notes = listing.Notes()
	return log, nil
}

// loadHere returns the log, and what was inferred of its times. The log is nil if it has no events.
func loadHere(ctx context.Context, listing *source.Listing, cfg Config) (*Log, *inference, error) {
	if err := listing.Unpack(ctx, cfg.Options); err != nil {
		return nil, nil, err
	}
	r := &reader{Config: cfg, listing: listing, clock: newClock(cfg.DateOrder)}
	if err := r.readAll(ctx, r.readFiles); err != nil || r.count == 0 {
		return nil, nil, err
	}
	times, err := r.clock.infer(r.events, cfg)
	if err != nil {
		return nil, nil, err
	}
	log := &Log{Files: r.files, items: r.items}
	if cfg.KeepGroups {
		log.groups = r.groups
	}
	r.groups = vocab.Vocabulary{Counts: r.groups.Counts} // or else their names can go
	log.arrangement, err = r.arrangeSurely(times)
	return log, times, err
}

// arrangeSurely fails if another way to read the times would give other sequences.
func (r *reader) arrangeSurely(times *inference) (arrangement, error) {
	likeliest := r.arrange(times.interpretation)
	for _, alternative := range times.alternatives {
		other := times.interpretation
		alternative.change(&other)
		if a := r.arrange(other); !slices.Equal(a.events, likeliest.events) || !slices.Equal(a.ends, likeliest.ends) {
			return arrangement{}, alternative.err
		}
	}
	return likeliest, nil
}

// arrange sorts the events by group and time, and finds where sequences end.
func (r *reader) arrange(times interpretation) arrangement {
	sizes := r.groups.Counts
	next := make([]int, len(sizes)) // the place of each group's next event
	for g := 1; g < len(sizes); g++ {
		next[g] = next[g-1] + int(sizes[g-1])
	}
	sorted := raw.Make[event](r.count)
	for e := range r.events.all {
		sorted[next[e.group]] = event{e.group, e.item, times.seconds(e.at)}
		next[e.group]++
	}
	a := arrangement{events: raw.Make[uint32](r.count)}
	for g, end := range next {
		start := end - int(sizes[g])
		slices.SortStableFunc(sorted[start:end], func(a, b event) int { return a.at.compare(b.at) })
		for i := start + 1; r.Gap > 0 && i < end; i++ {
			if sorted[i].at.since(sorted[i-1].at) > r.Gap.Seconds() {
				a.ends = append(a.ends, i)
			}
		}
		a.ends = append(a.ends, end)
	}
	for i := range sorted {
		a.events[i] = sorted[i].item
	}
	return a
}

// sortedByItem reports whether items nearly always rise, or nearly always fall, as numbers or as text.
func (l *Log) sortedByItem() bool {
	const fewestPairs, enoughPairs = 100, 100_000
	pairs := 0                      // of different neighbours
	textTrend, numericTrend := 0, 0 // rises less falls
	for items := range l.Sequences() {
		for i := 1; i < len(items); i++ {
			textOrder := strings.Compare(items[i], items[i-1])
			if textOrder == 0 {
				continue
			}
			pairs++
			textTrend += textOrder
			numericTrend += cmp.Or(cmp.Compare(len(items[i]), len(items[i-1])), textOrder) // the longer number is the larger
		}
		if pairs > enoughPairs {
			break
		}
	}
	strongest := max(textTrend, -textTrend, numericTrend, -numericTrend)
	return pairs >= fewestPairs && strongest > pairs*9/10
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
			if !yield(items) {
				return
			}
			start = end
		}
	}
}

// Groups yields each group's name with its sequence, in the order of their first
// rows. It needs [Config.KeepGroups].
func (l *Log) Groups() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		group := 0
		for items := range l.Sequences() {
			if !yield(l.groups.Word(group), items) {
				return
			}
			group++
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
