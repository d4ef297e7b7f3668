package embedding

import (
	"cmp"
	"errors"
	"slices"
)

// Similarity returns the cosine of two words or texts, as [Model.Embed] sees them.
func (m *Model) Similarity(a, b string) (float64, error) {
	x, err := m.Embed(a)
	if err != nil {
		return 0, err
	}
	y, err := m.Embed(b)
	if err != nil {
		return 0, err
	}
	return Cosine(x.Vector, y.Vector), nil
}

// Odd ranks three or more words by their cosine with the mean of their unit
// vectors. The odd one out comes first.
func (m *Model) Odd(words ...string) (Answer, error) {
	if len(words) < 3 {
		return Answer{}, errors.New("an odd one out needs at least three words")
	}
	var a Answer
	sum := make([]float32, m.Dim())
	for _, word := range words {
		t, err := m.Lookup(word)
		if err != nil {
			return Answer{}, err
		}
		a.Terms = append(a.Terms, t)
		addUnit(sum, t.Vector, 1)
	}
	for _, t := range a.Terms {
		a.Neighbors = append(a.Neighbors, Neighbor{t.Text, float32(Cosine(t.Vector, sum))})
	}
	slices.SortStableFunc(a.Neighbors, func(x, y Neighbor) int { return cmp.Compare(x.Score, y.Score) })
	return a, nil
}

// Pole returns the direction of the mean of some words' unit vectors, and how they were understood.
func (m *Model) Pole(words []string) (pole []float32, terms []Term, err error) {
	pole = make([]float32, m.Dim())
	for _, word := range words {
		t, err := m.Lookup(word)
		if err != nil {
			return nil, nil, err
		}
		addUnit(pole, t.Vector, 1)
		t.Vector = nil
		terms = append(terms, t)
	}
	Normalize(pole)
	return pole, terms, nil
}

// Axis places words on the line through two poles, which are at −1 and 1. The lowest comes first.
func (m *Model) Axis(from, to []string, words ...string) (a Answer, err error) {
	var poles [2][]float32
	for i, seeds := range [2][]string{from, to} {
		var terms []Term
		if poles[i], terms, err = m.Pole(seeds); err != nil {
			return Answer{}, err
		}
		a.Terms = append(a.Terms, terms...)
	}
	low, high := poles[0], poles[1]
	length := 1 - Cosine(low, high)
	if length < 1e-6 {
		return Answer{}, errors.New("the two ends of the axis have the same vector; choose words that differ")
	}
	for _, word := range words {
		t, err := m.Lookup(word)
		if err != nil {
			return Answer{}, err
		}
		a.Neighbors = append(a.Neighbors, Neighbor{t.Text, float32((Cosine(t.Vector, high) - Cosine(t.Vector, low)) / length)})
		t.Vector = nil
		a.Terms = append(a.Terms, t)
	}
	slices.SortStableFunc(a.Neighbors, func(x, y Neighbor) int { return cmp.Compare(x.Score, y.Score) })
	return a, nil
}
