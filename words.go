package wordloom

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// Ranking says which of a corpus's words [Words] lists.
type Ranking struct {
	// By is the column that puts each row in a group, whose typical words are
	// listed. For [Documents] it must be "labels".
	By string `json:"by,omitzero"`
	// Sort is "count", "cohesion", "entropy" or "variety". It does not go with By.
	Sort string `json:"sort,omitzero"`
	// N is how many to list, with By for each group. By default it is all.
	N int `json:"n,omitzero"`
}

// WordScore is a word and what the corpus says of it; docs/korean.md has the formulas.
type WordScore struct {
	// With [Ranking.By], Score says how typical the word is of Group, and Count
	// is its count there. The other fields are then unset, and not in the JSON.
	Group string  `json:"group,omitzero"`
	Word  string  `json:"word"`
	Count uint64  `json:"count"`
	Score float64 `json:"score,omitzero"`

	Noun         bool    `json:"noun"`
	Cohesion     float64 `json:"cohesion"`
	Backward     float64 `json:"cohesion_backward"`
	LeftEntropy  float64 `json:"left_entropy"`
	RightEntropy float64 `json:"right_entropy"`
	LeftVariety  int     `json:"left_variety"`
	RightVariety int     `json:"right_variety"`
}

// MarshalJSON writes the fields that are set.
func (w WordScore) MarshalJSON() ([]byte, error) {
	type allFields WordScore
	if w.Group == "" {
		return json.Marshal(allFields(w))
	}
	return json.Marshal(struct {
		Group string  `json:"group"`
		Word  string  `json:"word"`
		Count uint64  `json:"count"`
		Score float64 `json:"score"`
	}{w.Group, w.Word, w.Count, w.Score})
}

var wordOrders = map[string]func(WordScore) float64{
	"count":    func(w WordScore) float64 { return float64(w.Count) },
	"cohesion": func(w WordScore) float64 { return w.Cohesion },
	"entropy":  func(w WordScore) float64 { return w.RightEntropy },
	"variety":  func(w WordScore) float64 { return float64(w.RightVariety) },
}

// Words lists the strings that a source's words start with, and the words of
// scripts without spaces. With [Options.Nouns] it lists the Korean nouns that the
// tokenizer finds, and with [Ranking.By] the tokens that are typical of each group, in any language.
func Words(ctx context.Context, s Source, o Options, ranking Ranking) ([]WordScore, error) {
	order := cmp.Or(ranking.Sort, "count")
	byGroup := ranking.By != ""
	err := firstError(
		option.OneOf("sort", order, "count", "cohesion", "entropy", "variety"),
		notNegative("n", ranking.N),
		allowOnly(o, "on the scores of words", slices.Concat(fileOptions, resourceOptions, tokenizerOptions, []string{"min_count"})...),
		rejectIf(byGroup, ranking, "with `by`, which sorts by how typical a word is", "sort"),
		rejectIf(!byGroup, o, "without `by`", "tokenizer"),
		rejectIf(!byGroup && !o.Nouns, o, "without `nouns` or `by`", tokenizerOptions...))
	if err != nil {
		return nil, err
	}
	r, err := newReading(ctx, s, o)
	if err != nil {
		return nil, err
	}
	r.KeepRare = true
	var words []WordScore
	switch {
	case byGroup:
		return r.typicalWords(ctx, ranking)
	case o.Nouns:
		words, err = r.nouns(ctx)
	default:
		words, err = r.prefixes(ctx)
	}
	if err != nil {
		return nil, err
	}
	return ranking.first(sortedBy(words, wordOrders[order])), nil
}

// sortedBy returns the words by falling key, and those that tie in their order.
func sortedBy(words []WordScore, key func(WordScore) float64) []WordScore {
	type keyed struct {
		key   float64
		index int
	}
	order := make([]keyed, len(words))
	for i, w := range words {
		order[i] = keyed{key(w), i}
	}
	parallel.SortFunc(order, func(x, y keyed) int { return cmp.Or(cmp.Compare(y.key, x.key), x.index-y.index) })
	sorted := make([]WordScore, len(words))
	parallel.Ranges(0, len(words), 1<<12, func(_, from, to int) {
		for i := from; i < to; i++ {
			sorted[i] = words[order[i].index]
		}
	})
	return sorted
}

func (r Ranking) first(words []WordScore) []WordScore {
	if r.N == 0 {
		return words
	}
	return words[:min(len(words), r.N)]
}

// loadForWords reads every token, and returns the least count of a word that is listed.
func (r *reading) loadForWords(ctx context.Context) (c *corpus.Corpus, minCount int, err error) {
	const tinyCorpus = 10_000 // tokens
	if c, _, err = r.load(ctx); err != nil {
		return nil, 0, err
	}
	if c.Stats.Tokens+c.Stats.NotNouns < tinyCorpus {
		return c, cmp.Or(r.MinCount, 2), nil
	}
	return c, cmp.Or(r.MinCount, corpus.DefaultMinCount), nil
}

// prefixes scores the nouns and longer strings that words start with. Of a script
// without spaces it scores the words that the tokenizer finds, and not their prefixes.
func (r *reading) prefixes(ctx context.Context) ([]WordScore, error) {
	r.Tokenizer = tokenize.Tokenizer{KeepEojeols: true}
	c, minCount, err := r.loadForWords(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if err := needRoomToScore(2 * c.Vocab.Len()); err != nil {
		return nil, err
	}
	lexicon, err := korean.Learn(ctx, c.Vocab)
	if err != nil {
		return nil, err
	}
	scores := korean.Score(c.Vocab, minCount)
	words := make([]WordScore, len(scores))
	parallel.Ranges(0, len(scores), 1<<10, func(_, from, to int) {
		for i := from; i < to; i++ {
			w := newWordScore(scores[i], lexicon.IsNoun(scores[i].Word))
			isListed := w.Noun || w.Cohesion > 0
			if tokenize.IsUnspaced(w.Word) && !korean.HasSyllable(w.Word) {
				id, isToken := c.Vocab.ID(w.Word)
				if isListed = isToken && c.Vocab.Counts[id] >= uint64(minCount); isListed {
					w.Count = c.Vocab.Counts[id]
				}
			}
			if isListed {
				words[i] = w
			}
		}
	})
	return slices.DeleteFunc(words, func(w WordScore) bool { return w.Word == "" }), nil
}

// nouns counts the tokens of a tokenizer that keeps only nouns.
func (r *reading) nouns(ctx context.Context) ([]WordScore, error) {
	var eojeols *vocab.Vocabulary
	r.OnLearn = func(words *vocab.Vocabulary) { eojeols = words }
	c, minCount, err := r.loadForWords(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	words := []WordScore{} // by id, since the vocabulary is in the order of the counts
	for id, count := range c.Vocab.Counts {
		if count >= uint64(minCount) {
			words = append(words, WordScore{Word: c.Vocab.Word(id), Count: count, Noun: true})
		}
	}
	if err := needRoomToScore(eojeols.Len()); err != nil {
		return nil, err
	}
	for _, s := range korean.Score(eojeols, minCount) {
		if id, ok := c.Vocab.ID(s.Word); ok && id < len(words) {
			words[id] = newWordScore(s, true)
			words[id].Count = c.Vocab.Counts[id]
		}
	}
	return words, nil
}

func needRoomToScore(words int) error {
	return machine.Need(uint64(korean.BytesPerWord*words), "scoring the distinct words", "give less text")
}

func newWordScore(s korean.WordScore, isNoun bool) WordScore {
	return WordScore{
		Word: s.Word, Count: s.Forward.Count, Noun: isNoun,
		Cohesion: s.Forward.Cohesion, RightEntropy: s.Forward.Entropy, RightVariety: s.Forward.Variety,
		Backward: s.Backward.Cohesion, LeftEntropy: s.Backward.Entropy, LeftVariety: s.Backward.Variety,
	}
}
