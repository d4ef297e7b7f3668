package eval

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/internal/lazy"
	"github.com/wordloom/wordloom/text/source"
)

// number reads a rating, which may have a decimal comma or a typeset minus.
func number(cell string) (float64, bool) {
	cell = strings.Replace(cell, ",", ".", 1)
	cell = strings.Replace(cell, "−", "-", 1)
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

func isNumber(cell string) bool {
	_, ok := number(cell)
	return ok
}

// parsePairs reads a table in which two columns hold words and another their rating.
func (p *parser) parsePairs(rows []source.Row) (scorer, error) {
	table, err := source.TableOf(rows, p.opts)
	if err != nil {
		return nil, err
	}
	var chosen []int
	if len(p.opts.Columns) > 0 {
		chosen, err = table.TextColumns(p.opts.Columns)
	} else {
		chosen, err = choosePairColumns(describeColumns(table, rows))
	}
	if err != nil {
		return nil, err
	}
	if chosen[0] == chosen[1] || slices.Contains(chosen[:2], chosen[2]) {
		return nil, errors.New("`column` names one column twice; give two words and a rating")
	}
	p.assumeHeader(table)
	if len(p.opts.Columns) == 0 && (len(table.Names) > 3 || chosen[2] != 2) {
		label := func(i int) string { return columnLabel(chosen[i], table.Names[chosen[i]]) }
		p.assume("took the words from columns %s and %s and the rating from %s (`column` overrides)", label(0), label(1), label(2))
	}

	var set pairs
	err = table.Rows(chosen, func(at source.Place, cells []string) error {
		rating, ok := number(cells[2])
		switch {
		case ok && cells[0] != "" && cells[1] != "":
			set = append(set, pair{strings.Clone(cells[0]), strings.Clone(cells[1]), rating})
		case len(set) == 0 && table.Header.Cells == nil && p.opts.Header == 0 && cells[2] == "" && (cells[0] == "" || cells[1] == ""):
			p.assume("took %s as a title", at)
		default:
			return fmt.Errorf("%s needs two words and, in column %d, a number, but has %.30q, %.30q and %.30q; correct it, or start it with #",
				at, chosen[2]+1, cells[0], cells[1], cells[2])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(set) == 0 {
		return nil, errNotASet
	}
	if set.areSentences() {
		return sentences(set), nil
	}
	for i, words := range set {
		set[i].a, set[i].b = fold(words.a), fold(words.b)
	}
	if set.dropPartsOfSpeech() {
		p.assume("dropped the part of speech from each word, as in sun-n")
	}
	return set, nil
}

var taggedLemma = lazy.Regexp(`.-[nvjar]$`)

// dropPartsOfSpeech turns "sun-n" into "sun" if all words end so, as in MEN's lemma form.
func (set pairs) dropPartsOfSpeech() bool {
	if slices.ContainsFunc(set, func(p pair) bool { return !taggedLemma().MatchString(p.a) || !taggedLemma().MatchString(p.b) }) {
		return false
	}
	for i, p := range set {
		set[i].a = p.a[:len(p.a)-len("-n")]
		set[i].b = p.b[:len(p.b)-len("-n")]
	}
	return true
}

// column is what one column of a table holds.
type column struct {
	index      int
	name       string
	numeric    bool
	rowNumbers bool // it counts up from 0 or 1
	tags       bool // it has few values or single letters, as parts of speech do
}

func columnLabel(index int, name string) string {
	if name == "" {
		return strconv.Itoa(index + 1)
	}
	return strconv.Quote(name)
}

// describeColumns describes those columns that are filled in most rows below the header.
func describeColumns(table *source.Table, rows []source.Row) (columns []column) {
	const widest = 64 // a rating for each of many raters can follow
	if table.Header.Cells != nil {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row source.Row) bool { return row.At.Number <= table.Header.At.Number })
	}
	for index, name := range table.Names[:min(len(table.Names), widest)] {
		filled, numbers, letters, counting := 0, 0, 0, true
		values := map[string]bool{}
		start := 0.0
		for _, row := range rows {
			if index >= len(row.Cells) || row.Cells[index] == "" {
				continue
			}
			cell := row.Cells[index]
			x, ok := number(cell)
			if ok {
				numbers++
			}
			if len(cell) == 1 {
				letters++
			}
			if filled == 0 {
				start = x
			}
			counting = counting && ok && (start == 0 || start == 1) && x == start+float64(filled)
			values[cell] = true
			filled++
		}
		if 2*filled > len(rows) {
			few := len(values) == 1 || len(values) <= min(10, filled/5)
			columns = append(columns, column{index, name, 2*numbers >= filled, counting && filled > 1, few || letters == filled})
		}
	}
	return columns
}

func keep(columns []column, wanted func(column) bool) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !wanted(c) })
}

func named(pattern string) func(column) bool {
	name := lazy.Regexp(`(?i)` + pattern)
	return func(c column) bool { return name().MatchString(c.name) }
}

// These pick the columns of words and of ratings, the surest first.
var (
	wordTests = []func(column) bool{
		named(`^(w|word|term|item|concept|단어|sentence|text|문장)[ _]?[12ab]$`),
		func(c column) bool { return !c.numeric },
		func(c column) bool { return !c.numeric && !c.tags },
	}
	ratingTests = []func(column) bool{
		func(column) bool { return true },
		named(`^(score|rating|sim|similarity|relatedness|simlex999|gold|점수|유사도)$`),
		named(`mean|average|avg|평균`),
		named(`score|rating|sim|related|human`),
		func(c column) bool { return !c.rowNumbers },
	}
	// besideRating picks the numbers that often stand beside a rating.
	besideRating = named(`(^|[^a-z])(id|n|sd|std|stdev|var|variance|count|freq|frequency)([^a-z]|$)`)
)

// firstToPick returns the columns of the first test that picks just so many, or nil.
func firstToPick(count int, columns []column, tests []func(column) bool) []column {
	for _, test := range tests {
		if picked := keep(columns, test); len(picked) == count {
			return picked
		}
	}
	return nil
}

// choosePairColumns returns the columns of the two words and the rating, or an
// error if there is more than one likely choice.
func choosePairColumns(columns []column) ([]int, error) {
	// Row numbers stand first, and are no rating there.
	if len(columns) > 2 && columns[0].rowNumbers && (len(columns) > 3 || !columns[1].numeric) {
		columns = columns[1:]
	}
	texts := keep(columns, func(c column) bool { return !c.numeric })
	firstNumber := max(0, slices.IndexFunc(columns, func(c column) bool { return c.numeric }))
	leading := keep(columns[:firstNumber], func(c column) bool { return !c.tags || firstNumber == 2 })
	words := firstToPick(2, columns, wordTests)
	switch {
	case words != nil:
	case len(texts) == 0 && len(columns) == 3: // the words are numbers too, as item ids are
		words = columns[:2]
	case len(texts) < 2 || len(texts) == len(columns):
		return nil, errNotASet
	case len(leading) == 2: // remarks follow the rating
		words = leading
	default:
		return nil, fmt.Errorf("the words could be in any of the columns %s; give `column` for each word and for the rating", labels(texts))
	}
	numbers := keep(columns, func(c column) bool { return c.numeric && !slices.Contains(words, c) })
	if len(numbers) == 0 {
		return nil, errNotASet
	}
	likely := keep(numbers, func(c column) bool { return len(numbers) == 1 || !besideRating(c) })
	ratings := firstToPick(1, likely, ratingTests)
	if ratings == nil && numbers[0].name == "" { // without a header, the mean comes before each rater's own
		ratings = keep(numbers, func(c column) bool { return c.index > words[1].index })
	}
	if len(ratings) == 0 {
		return nil, fmt.Errorf("the rating could be in any of the columns %s; give `column` for each word and for the rating", labels(numbers))
	}
	return []int{words[0].index, words[1].index, ratings[0].index}, nil
}

func labels(columns []column) string {
	var all []string
	for _, c := range columns {
		all = append(all, columnLabel(c.index, c.name))
	}
	return strings.Join(all, ", ")
}
