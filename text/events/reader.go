package events

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/vocab"
)

// reader parses rows on one core, and numbers their items and groups on another.
type reader struct {
	Config
	listing *source.Listing
	clock   *clock
	files   int
	bytes   atomic.Int64 // read
	batch   *batch
	// send, if set, takes the events instead, with their times as they are written.
	send func(item, group string, time cell) error
	// A batch goes round from empty to full.
	empty, full chan *batch

	_      [64]byte // keeps the other core's fields off this cache line
	items  vocab.Vocabulary
	groups vocab.Vocabulary
	events eventList
	count  int
}

// eventList is a list of events that never has to move as it grows.
type eventList [][]event

func (p eventList) all(yield func(*event) bool) {
	for _, piece := range p {
		for i := range piece {
			if !yield(&piece[i]) {
				return
			}
		}
	}
}

// batch is some parsed rows.
type batch struct {
	text          []byte // that items and groups point into, until it must grow
	items, groups []string
	times         []instant
}

// A batch is full at either size.
const batchRows, batchBytes = 4096, 1 << 20

// keep returns a copy of a cell that lasts as long as the batch.
func (b *batch) keep(cell string) string {
	b.text = append(b.text, cell...)
	return raw.String(b.text[len(b.text)-len(cell):])
}

// readAll takes all events that read adds.
func (r *reader) readAll(ctx context.Context, read func(context.Context) error) error {
	const batches = 4
	r.batch = &batch{}
	r.empty = make(chan *batch, batches)
	r.full = make(chan *batch, batches)
	for range batches - 1 {
		r.empty <- &batch{}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(r.assignIDs)
	group.Go(func() error {
		defer close(r.full)
		if err := read(ctx); err != nil {
			return err
		}
		return r.pass(ctx)
	})
	return group.Wait()
}

func (r *reader) readFiles(ctx context.Context) error {
	for _, entry := range r.listing.Entries {
		if err := r.read(ctx, entry); err != nil {
			return fmt.Errorf("%s: %w", entry.Name(), fileio.Cause(err))
		}
	}
	return nil
}

// pass hands the batch on, and takes an empty one.
func (r *reader) pass(ctx context.Context) error {
	r.full <- r.batch
	select {
	case r.batch = <-r.empty:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// assignIDs turns each full batch into events.
func (r *reader) assignIDs() error {
	const eventBytes = int(unsafe.Sizeof(event{}))
	memory := machine.Use{
		What: "the event log", Remedy: "give fewer events, or write the sequences as lines of text, which need not fit in memory",
		Done: func() float64 { return float64(r.bytes.Load()) / float64(r.listing.Size()) },
	}
	items, groups := make([]uint32, batchRows), make([]uint32, batchRows)
	for b := range r.full {
		r.items.AddAll(items, b.items)
		r.groups.AddAll(groups, b.groups)
		piece := make([]event, len(b.times))
		for i, at := range b.times {
			piece[i] = event{groups[i], items[i], at}
		}
		r.events = append(r.events, piece)
		r.count += len(piece)
		if err := memory.Grown(uint64(eventBytes*r.count + r.groups.Size() + r.items.Size())); err != nil {
			return err
		}
		*b = batch{b.text[:0], b.items[:0], b.groups[:0], b.times[:0]}
		r.empty <- b
	}
	return nil
}

func (r *reader) read(ctx context.Context, entry source.Entry) error {
	file, err := source.Open(ctx, entry, r.Options, &r.bytes)
	if err != nil {
		if r.listing.Skip(entry, err) {
			return nil
		}
		return err
	}
	defer file.Close()
	if file.Table == nil {
		if entry.Found || entry.Size == 0 {
			r.listing.Note("skipped as not a table", entry.Path)
			return nil
		}
		return errors.New("there are no events to read; an event log is a table in CSV, TSV, JSON Lines or Parquet")
	}
	err = r.readRows(ctx, entry, file)
	for _, note := range file.Table.Notes {
		r.listing.Note(note, entry.Name())
	}
	r.listing.NoteCount("replaced invalid bytes", entry, file.Replaced())
	r.files++
	return err
}

func (r *reader) readRows(ctx context.Context, entry source.Entry, file *source.File) error {
	columns, err := file.Table.TextColumns(r.Columns)
	if err != nil {
		return err
	}
	if columns[0] == columns[1] {
		return errors.New("`column` and `group_by` name the same column")
	}
	name := entry.Name()
	hasLists := file.Format == source.JSON || file.Format == source.Parquet
	file.Table.SplitLists(columns...)
	var incomplete int64
	err = file.Table.Rows(columns, func(at source.Place, cells []string) error {
		item, group := strings.TrimSpace(cells[0]), strings.TrimSpace(cells[1])
		if item == "" || group == "" {
			incomplete++
			return nil
		}
		for i := 1; hasLists && i < len(cells); i++ {
			if strings.Contains(strings.TrimSpace(cells[i]), "\n") {
				return fmt.Errorf("%s has several values for %q; give a row for each event", at, r.Columns[i])
			}
		}
		var time cell
		if r.OrderBy != "" {
			time = cell{cells[2], name, at}
		}
		if !hasLists {
			return r.addRow(ctx, []string{item}, group, time)
		}
		return r.addRow(ctx, strings.Split(item, "\n"), group, time)
	})
	r.listing.NoteCount("left out rows without an item or a group", entry, incomplete)
	return err
}

// addRow adds an event for each item that is not blank.
func (r *reader) addRow(ctx context.Context, items []string, group string, time cell) (err error) {
	when := instant{kind: timeAlone}
	if r.OrderBy != "" {
		when, err = r.clock.parse(time)
	}
	for _, item := range items {
		switch item = strings.TrimSpace(item); {
		case err != nil || item == "":
		case r.send != nil:
			err = r.send(item, group, time)
		default:
			err = r.add(ctx, item, group, when)
		}
	}
	return err
}

// add puts an event in the batch.
func (r *reader) add(ctx context.Context, item, group string, at instant) error {
	b := r.batch
	b.items = append(b.items, b.keep(item))
	b.groups = append(b.groups, b.keep(group))
	b.times = append(b.times, at)
	if len(b.times) == batchRows || len(b.text) > batchBytes {
		return r.pass(ctx)
	}
	return nil
}
