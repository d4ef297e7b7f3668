package events

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/vocab"
)

// On a cluster one job reads the rows and sends each to the partition of its group,
// and another sorts each partition. The driver gets only the sequences.
var (
	groupJob = cluster.Job[clusterArgs]{Name: "group", Do: groupRows}
	sortJob  = cluster.Job[clusterArgs]{Name: "sort", Do: sortGroups}
)

// Jobs lists what a cluster's workers do for this package.
func Jobs() []cluster.Handler { return []cluster.Handler{groupJob, sortJob} }

type clusterArgs struct {
	Config    Config
	Entries   []source.Entry // one for each task
	Witnesses []witness
}

// row is an event on its way, with its time as it was written.
type row struct {
	Item, Group, Time string
	Position          uint64 // rises through the log
}

type groupReport struct {
	Files, Events int
	Notes         map[string][]string
	Witnesses     []witness
}

type sortReport struct {
	Items  *vocab.Vocabulary
	Events []uint32
	Ends   []int
	Firsts []uint64 // for each sequence, the position of its group's first row
}

// isOnCluster reports whether other machines can read all of a log.
func (cfg Config) isOnCluster(listing *source.Listing) bool {
	if cfg.Cluster == nil || cfg.KeepGroups {
		return false
	}
	return cfg.Cluster.Frame != nil || !slices.ContainsFunc(listing.Entries, func(e source.Entry) bool { return !e.Stored })
}

// loadOnCluster returns the log, and what was inferred of its times. The log is nil if it has no events.
func loadOnCluster(ctx context.Context, listing *source.Listing, cfg Config) (*Log, *inference, error) {
	const fewestPartitions, bytesPerPartition = 8, 1 << 27
	c, args := cfg.Cluster, &clusterArgs{Config: cfg, Entries: listing.Entries}
	args.Config.Cluster, args.Config.Store, args.Config.Stdin = nil, nil, nil
	plan := cluster.Plan{Tasks: len(args.Entries), Outputs: max(cmp.Or(c.Partitions, fewestPartitions), int(listing.Size()/bytesPerPartition))}
	if c.Frame != nil {
		args.Entries = slices.Repeat(listing.Entries, c.Frame.Partitions)
		plan = cluster.Plan{Input: cluster.RowsOf(c.Frame), Outputs: max(plan.Outputs, c.Frame.Partitions)}
	}
	if len(args.Entries) == 0 {
		return nil, nil, nil
	}
	reports := make([]groupReport, len(args.Entries))
	plan.Result = func(task int, report []byte) error { return cluster.Decode(report, &reports[task]) }
	rows, err := groupJob.Run(ctx, c, args, plan)
	if err != nil {
		return nil, nil, err
	}
	defer c.Drop(rows)

	log, events, jury := &Log{}, 0, newJury(cfg.DateOrder)
	for _, report := range reports {
		log.Files += report.Files
		events += report.Events
		for what, names := range report.Notes {
			for _, name := range names {
				listing.Note(what, name)
			}
		}
		if err := jury.hearAll(report.Witnesses); err != nil {
			return nil, nil, err
		}
	}
	if events == 0 {
		return nil, nil, nil
	}
	times, err := jury.infer(cfg)
	if err != nil {
		return nil, nil, err
	}
	args.Entries, args.Witnesses = nil, jury.witnesses()
	sorted := make([]sortReport, rows.Len())
	_, err = sortJob.Run(ctx, c, args, cluster.Plan{Input: rows, Result: func(task int, report []byte) error {
		return cluster.Decode(report, &sorted[task])
	}})
	if err == nil {
		log.gather(sorted)
	}
	return log, times, err
}

// gather puts the partitions' sequences in the order of their groups' first rows.
func (l *Log) gather(sorted []sortReport) {
	type sequence struct {
		first  uint64
		events []uint32
	}
	var sequences []sequence
	for _, report := range sorted {
		for i, item := range report.Events {
			report.Events[i] = uint32(l.items.Add(raw.String(report.Items.Bytes(int(item))), 1))
		}
		start := 0
		for i, end := range report.Ends {
			sequences = append(sequences, sequence{report.Firsts[i], report.Events[start:end]})
			start = end
		}
	}
	slices.SortStableFunc(sequences, func(a, b sequence) int { return cmp.Compare(a.first, b.first) })
	for _, s := range sequences {
		l.events = append(l.events, s.events...)
		l.ends = append(l.ends, len(l.events))
	}
}

func groupRows(ctx context.Context, t *cluster.Task, args *clusterArgs) error {
	cfg := args.Config
	listing := source.In(&source.Store{Context: ctx, ReadAt: t.Host.ReadAt}, args.Entries[t.Index:][:1])
	defer listing.Close()
	if !listing.Entries[0].Stored {
		frame := bufio.NewReader(cluster.Join(t.Host.Next))
		if _, err := frame.Peek(1); errors.Is(err, io.EOF) {
			listing.Entries = nil
		}
		cfg.Stdin = frame
	}
	if err := listing.Unpack(ctx, cfg.Options); err != nil {
		return err
	}
	out := &rowSender{task: t, jury: newJury(cfg.DateOrder), waiting: make([][]row, t.Outputs)}
	r := &reader{Config: cfg, listing: listing, clock: newClock(cfg.DateOrder), send: out.send}
	if err := r.readFiles(ctx); err != nil {
		return err
	}
	if err := out.flush(); err != nil {
		return err
	}
	return gob.NewEncoder(&t.Result).Encode(groupReport{r.files, out.count, listing.NotesByKind(), out.jury.witnesses()})
}

// rowSender emits rows in batches.
type rowSender struct {
	task    *cluster.Task
	jury    *jury
	waiting [][]row // for each partition
	count   int
}

func (s *rowSender) send(item, group string, time cell) error {
	const batchRows, positionBits = 1 << 20, 40
	if time.text != "" {
		if err := s.jury.hear(time); err != nil {
			return err
		}
	}
	partition := xxh3.HashString(group) % uint64(len(s.waiting))
	position := uint64(s.task.Index)<<positionBits | uint64(s.count)
	s.waiting[partition] = append(s.waiting[partition], row{strings.Clone(item), strings.Clone(group), strings.Clone(time.text), position})
	s.count++
	if s.count%batchRows == 0 {
		return s.flush()
	}
	return nil
}

func (s *rowSender) flush() error {
	for partition, rows := range s.waiting {
		if len(rows) == 0 {
			continue
		}
		var record bytes.Buffer
		if err := gob.NewEncoder(&record).Encode(rows); err != nil {
			return err
		}
		if err := s.task.Emit(partition, record.Bytes()); err != nil {
			return err
		}
		s.waiting[partition] = rows[:0]
	}
	return nil
}

func sortGroups(ctx context.Context, t *cluster.Task, args *clusterArgs) error {
	records, err := t.Records()
	if err != nil {
		return err
	}
	jury := newJury(args.Config.DateOrder)
	if err := jury.hearAll(args.Witnesses); err != nil {
		return err
	}
	times, err := jury.infer(args.Config)
	if err != nil {
		return err
	}
	r := &reader{Config: args.Config, listing: source.Of(nil), clock: jury.clock}
	var firsts []uint64 // of each group
	err = r.readAll(ctx, func(ctx context.Context) (err error) {
		firsts, err = r.addRecords(ctx, records)
		return err
	})
	if err != nil {
		return err
	}
	a, err := r.arrangeSurely(times)
	if err != nil {
		return err
	}
	report := sortReport{Items: &r.items, Events: a.events, Ends: a.ends}
	group, groupStart := 0, 0
	for _, end := range a.ends {
		report.Firsts = append(report.Firsts, firsts[group])
		if end == groupStart+int(r.groups.Counts[group]) {
			group, groupStart = group+1, end
		}
	}
	return gob.NewEncoder(&t.Result).Encode(report)
}

// addRecords adds a partition's rows, and returns the position of each group's first.
func (r *reader) addRecords(ctx context.Context, records [][]byte) (firsts []uint64, err error) {
	var groups vocab.Vocabulary
	for _, record := range records {
		var rows []row
		if err := cluster.Decode(record, &rows); err != nil {
			return nil, err
		}
		for _, row := range rows {
			if groups.Add(row.Group, 1) == len(firsts) {
				firsts = append(firsts, row.Position)
			}
			if err := r.addRow(ctx, []string{row.Item}, row.Group, cell{text: row.Time}); err != nil {
				return nil, err
			}
		}
	}
	return firsts, nil
}
