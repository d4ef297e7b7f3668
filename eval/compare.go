package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wordloom/wordloom/embedding"
)

// Difference is how one word's neighbours differ between two models.
type Difference struct {
	Word string `json:"word"`
	// Overlap is the share of its neighbours that both models have.
	Overlap float64 `json:"overlap"`
	// Neighbors holds the first model's and the second's, the nearest first.
	Neighbors [2][]string `json:"neighbors"`
}

// Differences ranks the first top words that a and b share by how few of their
// n nearest neighbours agree, the fewest first. Neighbours are sought among
// those words too, so that vocabularies and rare words do not blur the result.
func Differences(ctx context.Context, a, b *embedding.Model, top, n int) ([]Difference, error) {
	subjects, err := newSubjects([]*embedding.Model{a, b}, Options{})
	if err != nil {
		return nil, err
	}
	var words [2][]string // as each model spells them
	for id := 0; id < subjects[0].folded.Len() && len(words[0]) < top; id++ {
		word := subjects[0].folded.Word(id)
		if other := subjects[1].spellings(word); other != nil {
			words[0] = append(words[0], subjects[0].spellings(word)[0])
			words[1] = append(words[1], other[0])
		}
	}
	if len(words[0]) < 2 {
		return nil, errors.New("the models share fewer than two words, so their neighbours cannot be compared")
	}
	inA, err := neighborsAmong(ctx, a, words[0], n)
	if err != nil {
		return nil, err
	}
	inB, err := neighborsAmong(ctx, b, words[1], n)
	if err != nil {
		return nil, err
	}
	differences := make([]Difference, len(words[0]))
	neighborCount := min(n, len(differences)-1)
	for i, word := range words[0] {
		overlap := float64(countShared(inA[i], inB[i])) / float64(neighborCount)
		differences[i] = Difference{Word: word, Overlap: overlap, Neighbors: [2][]string{inA[i], inB[i]}}
	}
	slices.SortStableFunc(differences, func(x, y Difference) int { return cmp.Compare(x.Overlap, y.Overlap) })
	return differences, nil
}

// neighborsAmong returns for each of some words the n nearest of the others.
func neighborsAmong(ctx context.Context, m *embedding.Model, words []string, n int) (lists [][]string, err error) {
	filter, err := m.Filter(words)
	if err != nil {
		return nil, err
	}
	err = m.EachSimilar(ctx, words, embedding.Search{N: n, Filter: filter}, func(_ string, answer embedding.Answer) error {
		var list []string
		for _, neighbor := range answer.Neighbors {
			list = append(list, neighbor.Word)
		}
		lists = append(lists, list)
		return nil
	})
	return lists, err
}

// countShared returns how many words of a are in b, when both are folded.
func countShared(a, b []string) (count int) {
	inB := map[string]bool{}
	for _, word := range b {
		inB[fold(word)] = true
	}
	for _, word := range a {
		if inB[fold(word)] {
			count++
		}
	}
	return count
}
