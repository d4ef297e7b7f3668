package main

import (
	_ "embed"
	"fmt"
)

//go:embed tsne.py
var tsneScript string

// maps times t-SNE. The larger case has the English words down to a count of 1.
func (b *bench) maps() error {
	t := &table{[]string{"case", "program", "seconds", "peak MB", "neighbours kept"}}
	for _, c := range []struct{ name, words, minCount string }{{"tsne", "50000", "5"}, {"tsne-large", "200000", "1"}} {
		if !b.selected.MatchString(c.name) {
			continue
		}
		model, err := b.skipGram(english, "--min-count", c.minCount)
		if err != nil {
			return err
		}
		out := b.path("map.csv")
		row := func(program string, command ...string) error {
			m, err := measure(nil, command...)
			var score measurement
			if err == nil && b.python != "" {
				score, err = measure(nil, b.python, "-c", tsneScript, "score", model, c.words, out)
			}
			t.row(c.name, program, fmt.Sprintf("%.1f", m.seconds), fmt.Sprintf("%.0f", m.megabytes), string(score.output))
			return err
		}
		if err = row("wordloom", b.wordloom, "plot", model, "--top", c.words, "-o", out); err == nil && b.python != "" && c.name == "tsne" {
			err = row("openTSNE", b.python, "-c", tsneScript, "map", model, c.words, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
