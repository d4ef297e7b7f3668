package source

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/internal/lazy"
)

// mostTitles is how many rows may stand above a header that is not given by number.
const mostTitles = 30

// header is the row that names a table's columns.
type header struct {
	row   int // among the first rows, or -1 for none
	basis basis
}

// basis is how a header, or the lack of one, is known.
type basis int

const (
	byNumber basis = iota // the user gave it
	byName                // it has a column that the user named
	byContent
	inDoubt // it could as well be data
)

// findHeader chooses among a table's first rows.
func findHeader(rows []Row, opts Options) (header, error) {
	switch {
	case opts.Header > 0 && (len(rows) == 0 || rows[0].At.Number != int64(opts.Header)):
		return header{}, fmt.Errorf("`header` is %d, but no row with any cell filled starts there; count from 1, empty rows too", opts.Header)
	case len(rows) == 0:
		return header{}, errors.New("the table is empty")
	case opts.Header > 0, rows[0].At.Number == 0: // row 0 is the names that the format itself gives
		return header{0, byNumber}, nil
	case opts.Header == NoHeader:
		return header{-1, byNumber}, nil
	}
	top := rows[:min(len(rows), mostTitles+1)]
	width, _ := usualWidth(rows, trimEmpty)
	if i := rowWithNames(top, width, append([]string{opts.ID}, opts.Columns...)); i >= 0 {
		return header{i, byName}, nil
	}
	// Titles are mostly narrower than the table, so the first full row is the likely
	// one. Any other must be clearly a header.
	first := max(0, slices.IndexFunc(top, func(row Row) bool { return len(trimEmpty(row.Cells)) >= width }))
	votes, unlike := headerVotes(rows[first], rows[first+1:])
	best, most := first, max(votes, 1)
	for i, row := range top {
		if i == first || len(trimEmpty(row.Cells)) < 2 || slices.ContainsFunc(row.Cells, isNumeric) || !slices.ContainsFunc(row.Cells, isUsualName) {
			continue
		}
		if other, _ := headerVotes(row, rows[i+1:]); other > most && !slices.Equal(row.Cells, rows[best].Cells) {
			best, most = i, other
		}
	}
	// Titles and then an empty row mostly stand over a header, whatever it says.
	underTitle := first > 0 && rows[first].At.Number > rows[first-1].At.Number+1 && !slices.ContainsFunc(rows[first].Cells, hasDigit)
	switch {
	case best != first || votes > 0:
		return header{best, byContent}, nil
	case votes == 0 && (unlike || underTitle):
		return header{first, inDoubt}, nil
	}
	return header{-1, byContent}, nil
}

// rowWithNames returns the first row that has most of the names, or -1. A row as
// wide as the table comes before a title that happens to be such a name.
func rowWithNames(rows []Row, width int, names []string) int {
	best, most := -1, 0
	for i, row := range rows {
		score := 0
		for _, name := range names {
			_, err := strconv.Atoi(name)
			if err != nil && name != "" && slices.ContainsFunc(row.Cells, func(cell string) bool { return sameName(cell, name) }) {
				score += 2
			}
		}
		if score > 0 && len(trimEmpty(row.Cells)) >= width {
			score++
		}
		if score > most {
			best, most = i, score
		}
	}
	return best
}

// headerVotes compares each cell of a row with the cells below it. The sum is
// positive if the row names the columns, and negative if it is data. unlike
// reports whether any cell differs from its column at all.
func headerVotes(row Row, below []Row) (votes int, unlike bool) {
	filled, differing, overText := 0, 0, false
	for k := range beforeNumbering(trimEmpty(row.Cells)) {
		cell := row.cell(k)
		if isMissing(cell) {
			continue
		}
		c := describeColumn(k, row, below)
		words := len(strings.Fields(cell))
		differs := false
		switch {
		case isNumeric(cell), decimal().MatchString(cell) && c.mostly(c.numeric):
			votes -= 3
		case c.mostly(c.numeric):
			votes += 2
			differs = true
			if isUsualName(cell) {
				votes++
			}
		case hasDigit(cell) && c.mostly(c.withDigits), words > 4:
			votes--
		case c.values[cell]:
			if !isUsualName(cell) {
				votes--
			}
		case isUsualName(cell):
			votes++
			differs = true
		case words == 1 && !isText(cell) && c.mostly(c.texts):
			differs, overText = true, true
		default:
			differs = c.mostly(c.withDigits) || 2*len(c.values) < c.filled
		}
		filled++
		if differs {
			differing++
		}
	}
	if overText && filled > 1 && differing == filled {
		votes++
	}
	return votes, differing > 0
}

// beforeNumbering drops the last cells if they count up, as years, raters and
// dimensions do in a header, and as data seldom does.
func beforeNumbering(cells []string) []string {
	const shortestRun = 3
	start := len(cells) - 1
	for ; start > 0; start-- {
		n, err := strconv.Atoi(cells[start-1])
		if err != nil || cells[start] != strconv.Itoa(n+1) {
			break
		}
	}
	if len(cells)-start < shortestRun {
		return cells
	}
	return cells[:start]
}

// columnKind counts the kinds of cell in a column.
type columnKind struct {
	filled, numeric, withDigits, texts int
	values                             map[string]bool
}

func (c columnKind) mostly(count int) bool { return 2*count > c.filled }

func describeColumn(column int, header Row, below []Row) columnKind {
	c := columnKind{values: map[string]bool{}}
	for _, row := range below {
		cell := row.cell(column)
		if isMissing(cell) || len(row.Cells) > 1 && slices.Equal(row.Cells, header.Cells) {
			continue
		}
		c.filled++
		c.values[cell] = true
		switch {
		case isNumeric(cell):
			c.numeric++
			c.withDigits++
		case isText(cell):
			c.texts++
		case hasDigit(cell):
			c.withDigits++
		}
	}
	return c
}

func hasDigit(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }

// isNumeric reports whether a cell is a number, a date or the like: it starts
// with a digit, not a letter, and is mostly digits.
func isNumeric(cell string) bool {
	digits, letters := 0, 0
	for _, r := range cell {
		switch {
		case unicode.IsDigit(r):
			digits++
		case unicode.IsLetter(r) && digits == 0:
			return false
		case unicode.IsLetter(r):
			letters++
		}
	}
	return digits > letters
}

// decimal matches a fraction, which no name of a column holds.
var decimal = lazy.Regexp(`\s\d+[.,]\d+$`)

var missingValues = []string{"", "na", "n/a", "#n/a", "#div/0!", "#value!", "#ref!", "nan", "inf", "null", "none", `\n`, "-", "?"}

func isMissing(cell string) bool {
	return len(cell) <= len("#value!") && slices.Contains(missingValues, strings.ToLower(cell))
}

// usualName matches what people commonly call a column, alone or joined as in
// "Review Text" and "userId", and anything that ends as an id does.
var usualName = lazy.Regexp(`^\s*(\pL+([_ ](?i:id)|Id|ID)|(?i:((` +
	`id|key|index|name|user|customer|visitor|session|basket|item|product|sku|movie|track|artist|time|timestamp|date|author|url|` +
	`text|title|body|content|document|sentence|review|comment|message|description|question|answer|query|tweet|headline|` +
	`feedback|abstract|summary|response|` +
	`label|category|class|sentiment|score|rating|count|frequency|freq|word|stopword|keyword|term|token|synonym|lemma|` +
	`번호|이름|사용자|고객|상품|날짜|제목|내용|본문|문장|리뷰|댓글|텍스트|분류|점수|평점|빈도|단어|불용어|키워드|동의어|유의어` +
	`)s?[-_ .]?)+\d?))\s*$`)

func isUsualName(cell string) bool { return usualName().MatchString(cell) }

// notes says what was assumed of the first rows, as [Table.Notes] does.
func (h header) notes(rows []Row) []string {
	switch {
	case h.basis == byContent && h.row < 0:
		return []string{"found no header (`header` names one), so every row is data, in"}
	case h.basis != byNumber && h.row > 0:
		return []string{fmt.Sprintf("took %s as the header and left out what is above it (`header` overrides) in", rows[h.row].At)}
	case h.basis == byContent:
		return []string{fmt.Sprintf("took %s as the header (`header` overrides) in", rows[h.row].At)}
	}
	return nil
}

// doubt returns the error for a first row that could be either a header or data.
func (h header) doubt(rows []Row) error {
	if h.basis != inDoubt {
		return nil
	}
	row := rows[h.row]
	return fmt.Errorf("%s, %.60q, could be a header or data; give `header=%d` or `header=none`",
		row.At, strings.Join(trimEmpty(row.Cells), ", "), row.At.Number)
}
