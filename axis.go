package wordloom

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/sets"
	"github.com/wordloom/wordloom/option"
)

// Axis asks where words lie between two poles, each of one word or the mean of several.
type Axis struct {
	// From is the pole at −1, and To that at 1.
	From []string `json:"from"`
	To   []string `json:"to"`
	// Word and Among list the words to place. Without them and Grow, those are the
	// poles' own, and frequent ones that are near both.
	Word  []string `json:"word,omitzero"`
	Among *Among   `json:"among,omitzero"`
	// Grow instead finds so many new words for each pole: near to it, and far from the
	// other. It searches Among, or else the Top most frequent words, by default 20,000.
	Grow int `json:"grow,omitzero"`
	Top  int `json:"top,omitzero"`
}

// Axis places words on the line between two poles. The lowest comes first.
func (m *Model) Axis(ctx context.Context, a Axis) ([]Neighbor, error) {
	switch {
	case len(a.From) == 0:
		return nil, option.Errorf("from", "must name a word for the first pole")
	case len(a.To) == 0:
		return nil, option.Errorf("to", "must name a word for the second pole")
	case a.Grow > 0 && len(a.Word) > 0:
		return nil, option.Errorf("grow", "finds the words itself; name none, or list those to choose from in `among`")
	}
	err := firstError(ctx.Err(), notNegative("grow", a.Grow), notNegative("top", a.Top),
		rejectIf(a.Grow == 0 && (len(a.Word) > 0 || a.Among != nil), a, "on words that are named", "top"))
	if err != nil {
		return nil, err
	}
	if a.Among != nil { // the runs must not read its file again
		listed, err := m.chosenWords(ctx, Query{Among: a.Among})
		if err != nil {
			return nil, err
		}
		a.Among = &Among{Words: listed}
	}
	words, err := m.axisWords(ctx, a)
	if err != nil {
		return nil, err
	}
	placed, err := m.ranked(m.vectors.Axis(a.From, a.To, words...))
	if err != nil {
		return nil, err
	}
	return placed, m.spreadAxis(ctx, a, placed)
}

// axisWords returns the words to place.
func (m *Model) axisWords(ctx context.Context, a Axis) ([]string, error) {
	const frequent, nearBoth = 20_000, 24
	seeds := slices.Concat(a.From, a.To)
	search := Query{Top: a.Top, Among: a.Among, Exact: true}
	if a.Among == nil {
		search.Top = cmp.Or(a.Top, frequent)
	}
	switch {
	case a.Grow > 0:
		search.N = a.Grow
		return m.grow(ctx, a, search)
	case a.Among != nil:
		return slices.Concat(a.Word, sets.Without(a.Among.Words, a.Word)), nil
	case len(a.Word) > 0:
		return a.Word, nil
	}
	search.Plus, search.N = seeds, nearBoth
	near, err := m.Similar(ctx, search)
	return append(seeds, wordsOf(near)...), err
}

// grow ranks words for each pole by cos(own) + (cos(own) − cos(other)): by nearness, and by
// their lead, since opposites are near to each other. Only words on its side count.
func (m *Model) grow(ctx context.Context, a Axis, search Query) (words []string, err error) {
	var poles [2]struct {
		vector []float32
		terms  []embedding.Term
	}
	for i, seeds := range [2][]string{a.From, a.To} {
		if poles[i].vector, poles[i].terms, err = m.vectors.Pole(seeds); err != nil {
			return nil, m.public(err)
		}
		for _, t := range poles[i].terms {
			search.Exclude = append(search.Exclude, t.Parts...)
		}
	}
	for i, side := range []float32{-1, 1} {
		search.Vector = make([]float32, m.Dim())
		for k := range search.Vector {
			search.Vector[k] = 2*poles[i].vector[k] - poles[1-i].vector[k]
		}
		near, err := m.Similar(ctx, search)
		if err != nil {
			return nil, err
		}
		placed, err := m.vectors.Axis(a.From, a.To, wordsOf(near)...)
		if err != nil {
			return nil, m.public(err)
		}
		for _, n := range placed.Neighbors {
			if n.Score*side > 0 {
				words = append(words, n.Word)
			}
		}
	}
	return words, nil
}

// spreadAxis places the words in each run, and grows the lexicon anew.
func (m *Model) spreadAxis(ctx context.Context, a Axis, placed []Neighbor) error {
	if m.Runs() == 0 || slices.ContainsFunc(slices.Concat(a.From, a.To), m.isBuilt) {
		return nil
	}
	words := slices.DeleteFunc(wordsOf(placed), m.isBuilt)
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	r := newRecurrence()
	err := m.eachRun(ctx, func(ctx context.Context, run *Model) error {
		scored, err := run.vectors.Axis(a.From, a.To, words...)
		if err != nil || a.Grow == 0 {
			r.add(scored.Neighbors, nil)
			return err
		}
		grown, err := run.axisWords(ctx, a)
		r.add(scored.Neighbors, grown)
		return err
	})
	r.spread(placed, math.Inf(1))
	return err
}

// isBuilt reports whether a word has its vector, or a part of it, only from n-grams.
func (m *Model) isBuilt(word string) bool {
	t, _ := m.vectors.Lookup(word)
	return len(t.Built) > 0
}
