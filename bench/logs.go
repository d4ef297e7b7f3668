package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/wordloom/wordloom"
)

// logs reports the hit rates of the default model, as its summary gives them.
func (b *bench) logs() error {
	const prepared = "--column item --group-by user --order-by step"
	t := &table{[]string{"case", "seconds", "hit rate", "decayed counts", "popular", "nDCG", "decayed counts"}}
	for _, c := range []struct{ name, path, flags string }{
		{"logs-beauty", "tasks/logs/beauty.csv.gz", prepared},
		{"logs-lastfm", "tasks/logs/lastfm.csv.gz", prepared},
		{"logs-movielens", "corpora/movielens-ratings.csv.gz", "--column movieId --group-by userId --order-by timestamp"},
	} {
		if !b.selected.MatchString(c.name) {
			continue
		}
		m, err := measure(nil, append([]string{b.wordloom, "train", b.data(c.path), "-o", b.path("items.wl"), "--json"}, strings.Fields(c.flags)...)...)
		if err != nil {
			return err
		}
		var s wordloom.Summary
		if err := json.Unmarshal(m.output, &s); err != nil {
			return err
		}
		cells := []string{c.name, fmt.Sprintf("%.1f", m.seconds)}
		for _, score := range []float64{s.Holdout.Model, s.Holdout.Counts, s.Holdout.Popular, s.Holdout.ModelNDCG, s.Holdout.CountsNDCG} {
			cells = append(cells, fmt.Sprintf("%.2f", 100*score))
		}
		t.row(cells...)
	}
	return nil
}
