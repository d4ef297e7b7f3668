package thesaurus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/internal/lazy"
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
// columns, header, separator, sheet and encoding in opts override what the file implies.
// The notes say what was assumed.
func ReadList(ctx context.Context, path string, opts source.Options) (list List, notes []string, err error) {
	if len(opts.Columns) == 1 {
		return nil, nil, errors.New("`column` names one column, but must name that of the words and then those of their synonyms")
	}
	rows, err := source.ReadRows(ctx, path, opts)
	if err != nil {
		return nil, nil, err
	}
	rows = slices.DeleteFunc(rows, func(row source.Row) bool { return strings.HasPrefix(row.Cells[0], "# ") })
	var assumed []string
	if opts.Separator == "" {
		rows, assumed = splitAtSpaces(rows, opts.Header)
	}
	rows, more, err := chooseCells(rows, opts)
	assumed = append(assumed, more...)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	list = List{}
	for _, row := range rows {
		var words []string
		for _, cell := range row.Cells {
			if opts.Separator == "" {
				words = append(words, betweenWords().Split(cell, -1)...)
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
		notes = []string{fmt.Sprintf("%s: %s; `header` and `column` override", path, strings.Join(assumed, ", and "))}
	}
	return list, notes, nil
}

var (
	// betweenWords separates several synonyms in one cell. Solr's lists have the arrow.
	betweenWords   = lazy.Regexp(`"?\s*([,;|]|=>|:\s)\s*"?`)
	wordHeading    = lazy.Regexp(`^(?i:(head|key)?word|term|lemma|단어|표제어)[ _]?1?$`)
	synonymHeading = lazy.Regexp(`^(?i:(synonyms?|동의어|유의어)[ _]?\d*|(word|term)[ _]?[2-9])$`)
)

// splitAtSpaces splits the lines that have no other separator. If those are few,
// the ones that stand first are titles instead, unless header says otherwise.
func splitAtSpaces(rows []source.Row, header int) (split []source.Row, assumed []string) {
	isSeparated := func(row source.Row) bool { return len(row.Cells) > 1 || betweenWords().MatchString(row.Cells[0]) }
	separated := 0
	for _, row := range rows {
		if isSeparated(row) {
			separated++
		}
	}
	if first := slices.IndexFunc(rows, isSeparated); first > 0 && 2*separated > len(rows) && header == 0 {
		assumed = []string{fmt.Sprintf("took what is above %s as a title", rows[first].At)}
		rows = rows[first:]
	}
	for i, row := range rows {
		if !isSeparated(row) {
			rows[i].Cells = strings.Fields(row.Cells[0])
		}
	}
	return rows, assumed
}

// isHeader reports whether a row has the usual name of a column of synonyms, or a
// name over a column of numbers. Other words could as well be synonyms.
func isHeader(row source.Row, below []source.Row) bool {
	for column := 1; column < len(row.Cells); column++ {
		name := row.Cells[column]
		if synonymHeading().MatchString(name) || len(below) > 1 && !isNumber(name) && holdsNumbers(below, column) {
			return true
		}
	}
	return false
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return err == nil
}

func holdsNumbers(rows []source.Row, column int) bool {
	return !slices.ContainsFunc(rows, func(row source.Row) bool { return column >= len(row.Cells) || !isNumber(row.Cells[column]) })
}

// chooseCells drops the header and what is above it, and the columns that hold no words of the lexicon.
func chooseCells(rows []source.Row, opts source.Options) (chosen []source.Row, assumed []string, err error) {
	if len(rows) == 0 {
		return nil, nil, nil
	}
	headerGiven := opts.Header != 0
	if !headerGiven && len(opts.Columns) == 0 && rows[0].At.Number > 0 {
		const mostTitles = 5
		opts.Header = source.NoHeader
		for i, row := range rows[:min(len(rows), mostTitles+1)] {
			if isHeader(row, rows[i+1:]) {
				opts.Header = int(row.At.Number)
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
	if table.Header.At.Number > 0 && !headerGiven {
		assumed = append(assumed, fmt.Sprint("took ", table.Header.At, " as the header"))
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
		return chosen, assumed, err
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
	usualNames := slices.ContainsFunc(names, wordHeading().MatchString) && slices.ContainsFunc(names, synonymHeading().MatchString)
	for column, name := range names {
		holdsWords := !holdsNumbers(rows, column)
		if usualNames && name != "" {
			holdsWords = wordHeading().MatchString(name) || synonymHeading().MatchString(name)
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
