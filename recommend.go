package wordloom

import (
	"cmp"
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/recommend"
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
	r, err := m.recommender.Get(func() (*recommend.Recommender, error) { return recommend.New(m.vectors) })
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
