package study

import (
	"context"
	"fmt"
	"strings"

	"github.com/wordloom/wordloom/internal/lazy"
	"github.com/wordloom/wordloom/text/source"
)

// pairHeading matches the usual names of a dictionary's columns.
var pairHeading = lazy.Regexp(`^(?i:from,to|source,target|src,(tgt|trg|dst)|a,b|word[ _]?1,word[ _]?2|word,translation)$`)

// ReadPairs reads a dictionary: a word and its counterpart in each row of a table, or
// on each line with spaces between. The columns, header, separator, sheet and
// encoding in opts override what the file implies.
func ReadPairs(ctx context.Context, path string, opts source.Options) (pairs [][2]string, err error) {
	if n := len(opts.Columns); n != 0 && n != 2 {
		return nil, fmt.Errorf("`column` names %d columns, but must name that of the words and that of their counterparts", n)
	}
	rows, err := readUncommented(ctx, path, opts)
	if err != nil {
		return nil, err
	}
	if len(opts.Columns) > 0 {
		pairs, err = pairsInColumns(rows, opts)
	} else {
		pairs, err = pairsInRows(rows, opts.Header)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case len(pairs) == 0:
		return nil, fmt.Errorf("%s holds no pair; put a word and its counterpart on each line", path)
	}
	return pairs, nil
}

func pairsInColumns(rows []source.Row, opts source.Options) (pairs [][2]string, err error) {
	table, err := source.TableOf(rows, opts)
	if err != nil {
		return nil, err
	}
	columns, err := table.TextColumns(opts.Columns)
	if err != nil {
		return nil, err
	}
	err = table.Rows(columns, func(_ source.Place, words []string) error {
		pairs = append(pairs, [2]string{strings.Clone(words[0]), strings.Clone(words[1])})
		return nil
	})
	return pairs, err
}

func pairsInRows(rows []source.Row, header int) (pairs [][2]string, err error) {
	const titleRows = 3 // which may stand above a header
	for _, row := range rows[:min(len(rows), titleRows+1)] {
		if header == 0 && len(row.Cells) == 2 && pairHeading().MatchString(strings.Join(row.Cells, ",")) && len(rows[0].Cells) == 1 {
			header = int(row.At.Number)
		}
	}
	for i, row := range rows {
		words := row.Cells
		if len(words) == 1 {
			words = strings.Fields(words[0])
		}
		switch {
		case row.At.Number <= int64(max(0, header)):
		case i == 0 && header == 0 && pairHeading().MatchString(strings.Join(words, ",")):
		case len(words) != 2:
			return nil, fmt.Errorf("%s has %d words, but a pair has 2; correct it, or choose two columns with `column`", row.At, len(words))
		default:
			pairs = append(pairs, [2]string(words))
		}
	}
	return pairs, nil
}
