package eval

import (
	"context"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/text/source"
)

// stems are words, each with the stem that it starts with. They test a model's
// tokenizer and not its vectors.
type stems [][2]string

// parseStems returns nil unless nearly every row is a word and its beginning.
func parseStems(rows []source.Row) (set stems) {
	const headerRows = 2
	for _, row := range rows {
		if len(row.Cells) == 2 && strings.HasPrefix(norm.NFC.String(row.Cells[0]), norm.NFC.String(row.Cells[1])) {
			set = append(set, [2]string(row.Cells))
		}
	}
	if len(set) < len(rows)-headerRows || 2*len(set) <= len(rows) {
		return nil
	}
	return set
}

// score is the share of words whose first token is the stem.
func (set stems) score(_ context.Context, s *subject) ([]Score, error) {
	t := tally{answered: len(set), total: len(set)}
	var items []item
	for _, item := range set {
		tokens, err := s.model.Tokenize(item[0])
		if err != nil {
			return nil, err
		}
		right := len(tokens) > 0 && fold(tokens[0]) == fold(item[1])
		if right {
			t.right++
		}
		items = append(items, judged(true, right, item[1]))
	}
	score := t.score()
	score.sheet.items = items
	return []Score{score}, nil
}
