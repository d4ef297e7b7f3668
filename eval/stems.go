package eval

import (
	"context"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// stems are words, each with the stem that it starts with. They test a model's
// tokenizer and not its vectors.
type stems [][2]string

// parseStems returns nil unless nearly every row is a word and its beginning.
func parseStems(lines []string) (set stems) {
	for _, separator := range "\t;, " {
		rows := splitRows(lines, separator)
		for _, row := range rows {
			if f := row.fields; len(f) == 2 && f[1] != "" && strings.HasPrefix(norm.NFC.String(f[0]), norm.NFC.String(f[1])) {
				set = append(set, [2]string(f))
			}
		}
		if len(set) > 0 && len(set) >= len(rows)-2 && 2*len(set) > len(rows) {
			return set
		}
		set = nil
	}
	return nil
}

// score is the share of words whose first token is the stem.
func (set stems) score(_ context.Context, s *subject) ([]Score, error) {
	t := tally{answered: len(set), total: len(set)}
	for _, item := range set {
		tokens, err := s.model.Tokenize(item[0])
		if err != nil {
			return nil, err
		}
		if len(tokens) > 0 && fold(tokens[0]) == fold(item[1]) {
			t.right++
		}
	}
	return []Score{t.score()}, nil
}
