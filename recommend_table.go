package wordloom

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/wordloom/wordloom/internal/records"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/recommend"
	"github.com/wordloom/wordloom/text/events"
)

// recommendationRow is one item for one user. Label is empty if the model has none for it.
type recommendationRow struct {
	User  string  `json:"user" parquet:"user"`
	Rank  int32   `json:"rank" parquet:"rank"`
	Item  string  `json:"item" parquet:"item"`
	Score float32 `json:"score" parquet:"score"`
	Label string  `json:"label" parquet:"label"`
}

// WriteRecommendations writes the next items for every user of an event log, as a table
// with the columns user, rank, item, score and label. o names the log's columns, and h no items.
func WriteRecommendations(ctx context.Context, m *Model, log Source, o Options, h History, to Output) error {
	if o.GroupBy == "" {
		return option.Errorf("group_by", "must name the log's column of users, and `column` that of items")
	}
	err := firstError(reject(h, "on the users of a log", "items"), reject(o, "on the users of a log, whose whole histories count", "gap"),
		allowOnly(o, "on recommending", slices.Concat(fileOptions, eventOptions)...))
	if err != nil {
		return err
	}
	r, err := newReading(ctx, log, o)
	if err != nil {
		return err
	}
	t := &records.Table[recommendationRow]{Header: []string{"user", "rank", "item", "score", "label"}}
	t.AppendRow = func(line []byte, row *recommendationRow) []byte {
		line = strconv.AppendInt(t.Append(line, row.User), int64(row.Rank), 10)
		line = strconv.AppendFloat(t.Append(append(line, t.Separator), row.Item), float64(row.Score), 'f', 4, 64)
		line = t.Append(append(line, t.Separator), row.Label)
		return line[:len(line)-1]
	}
	in := inputs{files: slices.Concat(m.inputs, h.Among.files()), corpus: log, include: o.Include}
	r.Outputs = []string{to.Path}
	return writeTable(ctx, to, in, t, "ids and labels", func(yield func([]recommendationRow, error) bool) {
		if err := m.recommendToUsers(ctx, r, h, yield); err != nil {
			yield(nil, err)
		}
	})
}

func (m *Model) recommendToUsers(ctx context.Context, r *reading, h History, yield func([]recommendationRow, error) bool) error {
	o, err := m.choice(ctx, h)
	if err != nil {
		return err
	}
	r.events.KeepGroups = true
	log, err := r.loadEvents(ctx)
	if err != nil {
		return err
	}
	users := &userHistories{model: m, log: log}
	users.exclude, _ = m.findAll(h.Exclude)
	for batch := range users.batches(max(64, min(4096, 1<<20/o.N))) {
		found, err := m.recommend(ctx, batch.histories, o)
		if err != nil {
			return err
		}
		var rows []recommendationRow
		for i, items := range found {
			for rank, item := range items {
				rows = append(rows, recommendationRow{batch.names[i], int32(rank + 1), item.Word, item.Score, m.label(item.Word)})
			}
		}
		if !yield(rows, nil) {
			return nil
		}
	}
	users.note(ctx)
	return nil
}

// userHistories turns a log into histories, and counts what it skips.
type userHistories struct {
	model   *Model
	log     *events.Log
	exclude []int

	users, strangers, events, skipped int
	firstSkipped                      string
}

type userBatch struct {
	names     []string
	histories []recommend.History
}

func (u *userHistories) batches(size int) iter.Seq[userBatch] {
	return func(yield func(userBatch) bool) {
		var batch userBatch
		for name, items := range u.log.Groups() {
			batch.names = append(batch.names, name)
			batch.histories = append(batch.histories, u.history(items))
			if len(batch.names) < size {
				continue
			}
			if !yield(batch) {
				return
			}
			batch = userBatch{}
		}
		yield(batch)
	}
}

// history takes a log's items for ids, and never for labels.
func (u *userHistories) history(items []string) recommend.History {
	h := recommend.History{Exclude: u.exclude}
	for _, item := range items {
		if id, ok := u.model.vectors.ID(item); ok {
			h.Items = append(h.Items, id)
		} else {
			u.firstSkipped = cmp.Or(u.firstSkipped, item)
		}
	}
	u.users++
	u.events += len(items)
	u.skipped += len(items) - len(h.Items)
	if len(h.Items) == 0 {
		u.strangers++
	}
	return h
}

func (u *userHistories) note(ctx context.Context) {
	if u.skipped > 0 {
		notef(ctx, "left out %s of %s events, whose items are not in the model, such as %q", comma(u.skipped), comma(u.events), u.firstSkipped)
	}
	if u.strangers > 0 {
		notef(ctx, "%s of %s users have no known item, and get the most popular", comma(u.strangers), comma(u.users))
	}
}
