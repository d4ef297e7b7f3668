package wordloom

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/option"
)

// Comparison asks how the neighbours of words differ between models.
type Comparison struct {
	// Word lists the words for [Compare].
	Word []string `json:"word,omitzero"`
	// N is how many neighbours to compare, by default 10.
	N int `json:"n,omitzero"`
	// Top uses only so many of the most frequent words: by default all, or for [Differences] 10,000.
	Top int `json:"top,omitzero"`
}

// Neighborhood is one word's neighbours in one model.
type Neighborhood struct {
	Word      string     `json:"word"`
	Model     string     `json:"model"`
	Known     bool       `json:"known"`
	Neighbors []Neighbor `json:"neighbors"`
}

// Compare returns each word's neighbours in each model, ordered by word. A word
// that no model knows is an error.
func Compare(ctx context.Context, c Comparison, models ...*Model) ([]Neighborhood, error) {
	if len(c.Word) == 0 {
		return nil, option.Errorf("word", "must name a word to compare on")
	}
	var all []Neighborhood
	names := Names(models...)
	for _, word := range c.Word {
		var unknown []error
		for k, m := range models {
			near, err := m.Similar(ctx, Query{Plus: []string{word}, N: c.N, Top: c.Top, Exact: true})
			if _, ok := errors.AsType[*UnknownWordError](err); ok {
				unknown = append(unknown, err)
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", names[k], err)
			}
			all = append(all, Neighborhood{word, names[k], err == nil, append([]Neighbor{}, near...)})
		}
		if len(unknown) == len(models) {
			return nil, firstError(unknown...)
		}
	}
	return all, nil
}

// Difference is how one word's neighbours differ between two models.
type Difference = eval.Difference

// Differences ranks the words that two models share by how few of their
// neighbours agree, the fewest first.
func Differences(ctx context.Context, c Comparison, a, b *Model) ([]Difference, error) {
	if err := firstError(reject(c, "on the differences of all words", "word"), notNegative("n", c.N), notNegative("top", c.Top)); err != nil {
		return nil, err
	}
	return eval.Differences(ctx, a.vectors, b.vectors, cmp.Or(c.Top, 10_000), cmp.Or(c.N, 10))
}
