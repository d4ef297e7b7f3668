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
	var (
		differences []Difference
		words       [2][]string
	)
	for id := 0; id < subjects[0].folded.Len() && len(differences) < top; id++ {
		word := subjects[0].folded.Word(id)
		if other := subjects[1].spellings(word); other != nil {
			own := subjects[0].spellings(word)[0]
			differences, words[0], words[1] = append(differences, Difference{Word: own}), append(words[0], own), append(words[1], other[0])
		}
	}
	if len(differences) < 2 {
		return nil, errors.New("the models share fewer than two words, so their neighbours cannot be compared")
	}
	for side, s := range subjects {
		done := 0
		shared, err := s.model.Filter(words[side])
		if err != nil {
			return nil, err
		}
		err = s.model.EachSimilar(ctx, words[side], embedding.Search{N: n, Filter: shared}, func(_ string, a embedding.Answer) error {
			for _, neighbor := range a.Neighbors {
				differences[done].Neighbors[side] = append(differences[done].Neighbors[side], neighbor.Word)
			}
			done++
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for i := range differences {
		d := &differences[i]
		second := map[string]bool{}
		for _, word := range d.Neighbors[1] {
			second[fold(word)] = true
		}
		shared := 0
		for _, word := range d.Neighbors[0] {
			if second[fold(word)] {
				shared++
			}
		}
		d.Overlap = float64(shared) / float64(min(n, len(differences)-1))
	}
	slices.SortStableFunc(differences, func(x, y Difference) int { return cmp.Compare(x.Overlap, y.Overlap) })
	return differences, nil
}
