package wordloom

import (
	"cmp"
	"context"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/tokenize"
)

// Ranking says which of a corpus's words [Words] lists.
type Ranking struct {
	// Sort is "count", "cohesion", "entropy" or "variety".
	Sort string `json:"sort,omitzero"`
	// N is how many to list, by default all.
	N int `json:"n,omitzero"`
}

// WordScore is the evidence that a string is a word; docs/korean.md has the formulas.
type WordScore struct {
	Word         string  `json:"word"`
	Count        uint64  `json:"count"`
	Noun         bool    `json:"noun"`
	Cohesion     float64 `json:"cohesion"`
	Backward     float64 `json:"cohesion_backward"`
	LeftEntropy  float64 `json:"left_entropy"`
	RightEntropy float64 `json:"right_entropy"`
	LeftVariety  int     `json:"left_variety"`
	RightVariety int     `json:"right_variety"`
}

var wordOrders = map[string]func(WordScore) float64{
	"count":    func(w WordScore) float64 { return float64(w.Count) },
	"cohesion": func(w WordScore) float64 { return w.Cohesion },
	"entropy":  func(w WordScore) float64 { return w.RightEntropy },
	"variety":  func(w WordScore) float64 { return float64(w.RightVariety) },
}

// Words lists the strings that a source's words start with, and with
// [Options.Nouns] only Korean nouns.
func Words(ctx context.Context, s Source, o Options, ranking Ranking) ([]WordScore, error) {
	order := cmp.Or(ranking.Sort, "count")
	err := firstError(option.OneOf("sort", order, "count", "cohesion", "entropy", "variety"), notNegative("n", ranking.N),
		allowOnly(o, "on the scores of words", slices.Concat(fileOptions, resourceOptions, []string{"nouns", "min_count"})...))
	if err != nil {
		return nil, err
	}
	r, err := newReading(ctx, s, o)
	if err != nil {
		return nil, err
	}
	r.Tokenizer = tokenize.Tokenizer{Kind: tokenize.Words}
	r.KeepRare = true
	c, _, err := r.load(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	words, err := scoreWords(ctx, c, o.MinCount, o.Nouns)
	key := wordOrders[order]
	slices.SortStableFunc(words, func(x, y WordScore) int { return cmp.Compare(key(y), key(x)) })
	return words[:min(len(words), cmp.Or(ranking.N, len(words)))], err
}

func scoreWords(ctx context.Context, c *corpus.Corpus, minCount int, onlyNouns bool) (words []WordScore, err error) {
	if minCount == 0 && c.Stats.Tokens < 10_000 {
		minCount = 2
	}
	if err := machine.Need(uint64(2*korean.BytesPerWord*c.Vocab.Len()), "scoring "+comma(c.Vocab.Len())+" distinct words", "give less text"); err != nil {
		return nil, err
	}
	var (
		scores  []korean.WordScore
		lexicon *korean.Lexicon
	)
	parallel.For(0, 2, func(_, task int) {
		if task == 0 {
			scores = korean.Score(c.Vocab, cmp.Or(minCount, corpus.DefaultMinCount))
		} else {
			lexicon, err = korean.Learn(ctx, c.Vocab)
		}
	})
	if err != nil {
		return nil, err
	}
	words = []WordScore{}
	for _, s := range scores {
		f, b := s.Forward, s.Backward
		if noun := lexicon.IsNoun(s.Word); noun || f.Cohesion > 0 && !onlyNouns {
			words = append(words, WordScore{s.Word, f.Count, noun, f.Cohesion, b.Cohesion, b.Entropy, f.Entropy, b.Variety, f.Variety})
		}
	}
	return words, nil
}
