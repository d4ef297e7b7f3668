package wordloom

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/records"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/recommend"
	"github.com/wordloom/wordloom/text/events"
)

// History asks what comes after some items.
type History struct {
	// Items are ids or labels, the oldest first. They are taken exactly as they are,
	// and those that the model lacks are skipped.
	Items []string `json:"items,omitzero"`
	// Exclude lists more items that must not be recommended, as those of the history never are.
	Exclude []string `json:"exclude,omitzero"`
	// N is how many items to give, by default 10.
	N int `json:"n,omitzero"`
	// Top, Among and Where narrow the choice as in a [Query].
	Top   int      `json:"top,omitzero"`
	Among *Among   `json:"among,omitzero"`
	Where []string `json:"where,omitzero"`
}

// Recommend returns the likeliest next items, the best first. If it knows no item
// of the history, they are the most popular. Each says so, and which were skipped.
func (m *Model) Recommend(ctx context.Context, h History) ([]Neighbor, error) {
	answers, err := m.RecommendBatch(ctx, []History{h})
	if err != nil {
		return nil, err
	}
	return answers[0].Neighbors, answers[0].Err
}

// RecommendBatch answers many histories, several times faster than one by one and with the same results.
func (m *Model) RecommendBatch(ctx context.Context, histories []History) ([]Answer, error) {
	groups := map[index.Options][]int{} // histories that search alike share a pass over the vectors
	for i, h := range histories {
		o, err := m.choice(ctx, h)
		if err != nil {
			return nil, err
		}
		groups[o] = append(groups[o], i)
	}
	answers := make([]Answer, len(histories))
	for o, members := range groups {
		known, how := make([]recommend.History, len(members)), make([]Understood, len(members))
		for k, i := range members {
			known[k].Items, how[k].Unknown = m.findAll(histories[i].Items)
			known[k].Exclude, _ = m.findAll(histories[i].Exclude)
			how[k].Popular = len(known[k].Items) == 0
		}
		found, err := m.recommend(ctx, known, o)
		if err != nil {
			return nil, err
		}
		for k, i := range members {
			answers[i].Neighbors = make([]Neighbor, len(found[k]))
			for rank, item := range found[k] {
				answers[i].Neighbors[rank] = Neighbor{Key: m.Key(item.Word), Score: item.Score, Understood: how[k]}
			}
		}
	}
	return answers, nil
}

// choice returns which items a history may get, and how many.
func (m *Model) choice(ctx context.Context, h History) (index.Options, error) {
	search, err := m.search(ctx, Query{N: h.N, Top: h.Top, Among: h.Among, Where: h.Where})
	return index.Options{N: cmp.Or(h.N, 10), Top: h.Top, Filter: search.Filter.IDs()}, err
}

func (m *Model) findAll(names []string) (ids []int, unknown []string) {
	for _, name := range names {
		if id, ok := m.vectors.Find(name); ok {
			ids = append(ids, id)
		} else if name != "" {
			unknown = append(unknown, name)
		}
	}
	return ids, unknown
}

func (m *Model) recommend(ctx context.Context, histories []recommend.History, o index.Options) ([][]embedding.Neighbor, error) {
	r, err := m.recommender.get(func() (*recommend.Recommender, error) { return recommend.New(m.vectors) })
	if err != nil {
		return nil, m.named(err)
	}
	hits, err := r.Recommend(ctx, histories, o)
	if err != nil {
		return nil, err
	}
	found := make([][]embedding.Neighbor, len(hits))
	return found, m.vectors.ViewIndex(func(d *embedding.Data, _ *index.Index) error {
		for i := range hits {
			for _, hit := range hits[i] {
				found[i] = append(found[i], embedding.Neighbor{Word: d.Vocab.Word(hit.ID), Score: hit.Score})
			}
		}
		return nil
	})
}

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

// loadEvents reads an event log without making a corpus of it.
func (r *reading) loadEvents(ctx context.Context) (*events.Log, error) {
	progress := startStage(ctx, "reading")
	r.events.Options = r.Options
	log, err := events.Load(ctx, r.source.paths, *r.events)
	progress.end()
	if err == nil {
		noteAll(ctx, log.Notes)
	}
	return log, err
}
