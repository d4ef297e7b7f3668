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

// Axis places words on the line through the unit vectors of two others, which
// are at −1 and 1. The lowest comes first.
func (m *Model) Axis(from, to string, words ...string) (a Answer, err error) {
	for _, word := range append([]string{from, to}, words...) {
		t, err := m.Lookup(word)
		if err != nil {
			return Answer{}, err
		}
		a.Terms = append(a.Terms, t)
	}
	low, high := a.Terms[0].Vector, a.Terms[1].Vector
	length := 1 - Cosine(low, high)
	if length < 1e-6 {
		return Answer{}, errors.New("the two ends of the axis have the same vector; choose words that differ")
	}
	for _, t := range a.Terms[2:] {
		a.Neighbors = append(a.Neighbors, Neighbor{t.Text, float32((Cosine(t.Vector, high) - Cosine(t.Vector, low)) / length)})
	}
	slices.SortStableFunc(a.Neighbors, func(x, y Neighbor) int { return cmp.Compare(x.Score, y.Score) })
	return a, nil
}
