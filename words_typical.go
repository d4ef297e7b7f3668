package wordloom

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
)

// maxGroups refuses a column that names rows rather than groups.
const maxGroups = 10_000

// tally counts tokens by their ids.
type tally struct {
	counts map[uint32]uint64
	total  uint64
}

func (t *tally) add(ids []uint32) {
	if t.counts == nil {
		t.counts = map[uint32]uint64{}
	}
	for _, id := range ids {
		if !corpus.IsBreak(id) {
			t.counts[id]++
			t.total++
		}
	}
}

// typicalWords lists for each group the words that it uses more than the others do.
func (r *reading) typicalWords(ctx context.Context, ranking Ranking) ([]WordScore, error) {
	if r.source.inMemory() && (r.source.documents == nil || ranking.By != "labels") {
		return nil, option.Errorf("by", `is %q, but texts that are not in files have no columns; give documents with labels, and "labels"`, ranking.By)
	}
	if !r.source.inMemory() {
		r.Label = ranking.By
	}
	r.KeepDocuments = true
	c, minCount, err := r.loadForWords(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	groups, all, err := countByGroup(ctx, c, ranking.By)
	if err != nil {
		return nil, err
	}
	words := []WordScore{}
	for _, name := range slices.SortedFunc(maps.Keys(groups), compareGroups) {
		var typical []WordScore
		for id, count := range groups[name].counts {
			score := weightedLogOdds(float64(count), float64(groups[name].total), float64(all.counts[id]), float64(all.total))
			if score > 0 && all.counts[id] >= uint64(minCount) {
				typical = append(typical, WordScore{Group: name, Word: c.Vocab.Word(int(id)), Count: count, Score: score})
			}
		}
		slices.SortFunc(typical, func(x, y WordScore) int {
			return cmp.Or(cmp.Compare(y.Score, x.Score), cmp.Compare(x.Word, y.Word))
		})
		words = append(words, ranking.first(typical)...)
	}
	return words, nil
}

// countByGroup counts the tokens of each group, and of all documents that are in one.
func countByGroup(ctx context.Context, c *corpus.Corpus, column string) (groups map[string]*tally, all tally, err error) {
	groups = map[string]*tally{}
	ungrouped := 0
	err = c.EachDocument(ctx, func(doc Document, ids []uint32) error {
		names := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(doc.Labels))), func(name string) bool { return name == "" })
		if len(names) == 0 {
			ungrouped++
			return nil
		}
		all.add(ids)
		for _, name := range names {
			if groups[name] == nil {
				groups[name] = &tally{}
			}
			groups[name].add(ids)
		}
		if len(groups) > maxGroups {
			return option.Errorf("by", "is %q, which has over %s values; name a column that many rows share", column, comma(maxGroups))
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, all, err
	case len(groups) < 2:
		return nil, all, option.Errorf("by", "is %q, which has fewer than two values to compare; name another column", column)
	case ungrouped > 0:
		notef(ctx, "rows left out, since %q is empty: %s", column, comma(ungrouped))
	}
	return groups, all, nil
}

// weightedLogOdds is the z-score of a word's log-odds ratio between a group and
// the rest (Monroe, Colaresi and Quinn 2008). The word is y of the group's n
// tokens, and a of all m. Those counts, a and m, are also the Dirichlet prior:
//
//	δ = ln((y + a)/(n + m − y − a)) − the same for the rest
//	z = δ / √(1/(y + a) + 1/(the rest's y + a))
func weightedLogOdds(y, n, a, m float64) float64 {
	logOdds := func(y, n float64) float64 { return math.Log((y + a) / (n + m - y - a)) }
	restY, restN := a-y, m-n
	return (logOdds(y, n) - logOdds(restY, restN)) / math.Sqrt(1/(y+a)+1/(restY+a))
}

// compareGroups puts numbers first, by their value, and then other names.
func compareGroups(a, b string) int {
	value := func(name string) float64 {
		x, err := strconv.ParseFloat(name, 64)
		if err != nil {
			return math.Inf(1)
		}
		return x
	}
	return cmp.Or(cmp.Compare(value(a), value(b)), cmp.Compare(a, b))
}
