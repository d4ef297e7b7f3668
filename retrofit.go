package wordloom

import (
	"cmp"
	"context"
	"slices"

	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/thesaurus"
)

// Synonyms says what [Retrofit] pulls words toward. The default is the system's WordNet.
type Synonyms struct {
	// WordNet is the folder of WordNet's files.
	WordNet string `json:"wordnet,omitzero"`
	// Lexicon is a file to use instead, with a word and its synonyms in each row.
	Lexicon string `json:"lexicon,omitzero"`
	// Column names the lexicon's column of words and then those of synonyms. It,
	// Header, Separator, Sheet and Encoding are as in [Options].
	Column    []string `json:"column,omitzero"`
	Header    int      `json:"header,omitzero"`
	Separator string   `json:"separator,omitzero"`
	Sheet     string   `json:"sheet,omitzero"`
	Encoding  string   `json:"encoding,omitzero"`
	// Strength is how much a word's synonyms count, with the word as 1; by default 0.6.
	Strength float64 `json:"strength,omitzero"`
}

// Retrofit returns a copy of a model whose words are pulled toward their synonyms
// (Faruqui et al. 2015), and the number that moved.
func Retrofit(ctx context.Context, m *Model, s Synonyms) (fitted *Model, moved int, err error) {
	err = firstError(option.InRange("strength", s.Strength, 0, 100),
		rejectIf(s.Lexicon == "", s, "without `lexicon`", tableOptions...),
		rejectIf(s.Lexicon != "", s, "with `lexicon`", "wordnet"))
	if err != nil {
		return nil, 0, err
	}
	lexicon, err := s.open(ctx)
	if err != nil {
		return nil, 0, err
	}
	vectors, moved, err := thesaurus.Retrofit(ctx, m.vectors, lexicon, cmp.Or(s.Strength, thesaurus.DefaultStrength))
	if err != nil {
		return nil, 0, m.named(err)
	}
	m.noteLostRuns(ctx, false)
	fitted = newModel(vectors, "", format.Wordloom)
	fitted.inputs = slices.Concat(m.inputs, []string{s.Lexicon, s.WordNet})
	return fitted, moved, nil
}

func (s Synonyms) open(ctx context.Context) (thesaurus.Lexicon, error) {
	if s.Lexicon == "" {
		return thesaurus.Open(s.WordNet)
	}
	opts, err := checkedTable(s.Column, s.Header, s.Separator, s.Sheet, s.Encoding)
	if err != nil {
		return nil, err
	}
	list, notes, err := thesaurus.ReadList(ctx, s.Lexicon, opts)
	noteAll(ctx, notes)
	return list, err
}
