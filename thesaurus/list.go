package thesaurus

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/text/source"
)

// List is a [Lexicon] of a user's synonyms, by the word in lower case.
type List map[string][]Link

// Add makes the first word and each of the others synonyms.
func (l List) Add(word string, synonyms ...string) {
	for _, synonym := range synonyms {
		l[keyOf(word)] = append(l[keyOf(word)], Link{synonym, 1})
		l[keyOf(synonym)] = append(l[keyOf(synonym)], Link{word, 1})
	}
}

// Links implements [Lexicon].
func (l List) Links(word string) ([]Link, error) { return l[keyOf(word)], nil }

// ReadList reads a file whose rows each have a word and then its synonyms. The
// columns, header, separator and encoding in opts override what the file implies.
// The notes say what was assumed.
func ReadList(ctx context.Context, path string, opts source.Options) (list List, notes []string, err error) {
	rows, err := source.ReadRows(ctx, path, opts)
	if err != nil {
		return nil, nil, err
	}
	rows = slices.DeleteFunc(rows, func(row source.Row) bool { return strings.HasPrefix(row.Cells[0], "# ") })
	if opts.Separator == "" {
		for i, row := range rows {
			if len(row.Cells) == 1 && !betweenWords.MatchString(row.Cells[0]) {
				rows[i].Cells = strings.Fields(row.Cells[0])
			}
		}
	}
	rows, assumed, err := chooseCells(rows, opts)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	list = List{}
	for _, row := range rows {
		var words []string
		for _, cell := range row.Cells {
			if opts.Separator == "" {
				words = append(words, betweenWords.Split(cell, -1)...)
			} else {
				words = append(words, cell)
			}
		}
		words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
		if len(words) > 1 {
			list.Add(words[0], words[1:]...)
		}
	}
	if len(list) == 0 {
		return nil, nil, fmt.Errorf("%s: no line has two words; put a word and its synonyms on each line", path)
	}
	if len(assumed) > 0 {
		notes = []string{fmt.Sprintf("%s: %s; --header and --column override", path, strings.Join(assumed, ", and "))}
	}
	return list, notes, nil
}

var (
	// betweenWords separates several synonyms in one cell. Solr's lists have the arrow.
	betweenWords   = regexp.MustCompile(`"?\s*([,;|]|=>)\s*"?`)
	wordHeading    = regexp.MustCompile(`^(?i:(head|key)?word|term|lemma|단어|표제어)[ _]?1?$`)
	synonymHeading = regexp.MustCompile(`^(?i:(synonyms?|동의어|유의어)[ _]?\d*|(word|term)[ _]?[2-9])$`)
)

// chooseCells drops the header and what is above it, and the columns that hold no words of the lexicon.
func chooseCells(rows []source.Row, opts source.Options) (chosen []source.Row, assumed []string, err error) {
	if len(rows) == 0 {
		return nil, nil, nil
	}
	if opts.Header == 0 && len(opts.Columns) == 0 {
		// Any row of a lexicon is words, so only these names tell a header.
		const mostTitles = 5
		opts.Header = source.NoHeader
		for _, row := range rows[:min(len(rows), mostTitles+1)] {
			if slices.ContainsFunc(row.Cells[1:], synonymHeading.MatchString) && row.At.Number > 0 {
				opts.Header = int(row.At.Number)
				assumed = append(assumed, fmt.Sprint("took ", row.At, " as the header"))
				break
			}
		}
	}
	table, err := source.TableOf(rows, opts)
	if err != nil {
		return nil, nil, err
	}
	if table.Header.Cells != nil {
		rows = slices.DeleteFunc(rows, func(row source.Row) bool { return row.At.Number <= table.Header.At.Number })
	}
	if len(opts.Columns) > 0 {
		columns, err := table.TextColumns(opts.Columns)
		if err != nil {
			return nil, nil, err
		}
		err = table.Rows(columns, func(at source.Place, cells []string) error {
			chosen = append(chosen, source.Row{At: at, Cells: slices.Clone(cells)})
			return nil
		})
		return chosen, nil, err
	}
	for _, column := range otherColumns(table.Names, rows) {
		assumed = append(assumed, fmt.Sprint("left out column ", column+1))
		for _, row := range rows {
			if column < len(row.Cells) {
				row.Cells[column] = ""
			}
		}
	}
	return rows, assumed, nil
}

// otherColumns returns the columns of row numbers or weights, and those that a
// header with the usual names calls something else.
func otherColumns(names []string, rows []source.Row) (others []int) {
	usualNames := slices.ContainsFunc(names, wordHeading.MatchString) && slices.ContainsFunc(names, synonymHeading.MatchString)
	for column, name := range names {
		holdsWords := slices.ContainsFunc(rows, func(row source.Row) bool {
			if column >= len(row.Cells) {
				return true
			}
			_, err := strconv.ParseFloat(strings.Replace(row.Cells[column], ",", ".", 1), 64)
			return err != nil
		})
		if usualNames && name != "" {
			holdsWords = wordHeading.MatchString(name) || synonymHeading.MatchString(name)
		}
		if !holdsWords {
			others = append(others, column)
		}
	}
	if len(names)-len(others) < 2 { // the words are numbers too, as item ids are
		return nil
	}
	return others
}
