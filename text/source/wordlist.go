package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/lazy"
)

// ReadList reads a list of words or phrases: an entry a line, one column of a
// table, or entries run together with commas. Of opts it uses only the encoding,
// and only if the file is not UTF-8, so they can be those of the corpus. The
// notes say what was assumed. A list without entries is an error.
func ReadList(ctx context.Context, path string, opts Options) (entries, notes []string, err error) {
	small, err := readSmall(ctx, path, Options{Encoding: opts.Encoding}, true)
	if err != nil {
		return nil, nil, err
	}
	l := wordList{smallTable: small}
	entries, err = l.entries()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	entries = slices.DeleteFunc(entries, func(entry string) bool { return entry == "" })
	if len(entries) == 0 {
		return nil, nil, fmt.Errorf("%s has no entries; put a word or phrase on each line", path)
	}
	if !slices.ContainsFunc(entries, func(entry string) bool { return !singleQuoted().MatchString(entry) }) {
		for i, entry := range entries {
			entries[i] = entry[1 : len(entry)-1]
		}
	}
	if len(l.assumed) > 0 {
		notes = []string{path + ": " + strings.Join(l.assumed, ", and ")}
	}
	return entries, notes, nil
}

var (
	// listComment matches from "# " or Snowball's "| " on, at a line's start or after two spaces.
	listComment = lazy.Regexp(`(^\s*|\s\s)[#|]\s+\S.*`)
	// pythonList matches what Python prints for a list or a set of strings.
	pythonList   = lazy.Regexp(`^\s*[\[{](\s*('[^']*'|"[^"]*")\s*,?)+\s*[\]}]\s*$`)
	singleQuoted = lazy.Regexp(`^'.+'$`)
	pythonString = lazy.Regexp(`'[^']*'|"[^"]*"`)
)

// isBare reports whether a list has nothing but an entry on each line: no space, and no
// mark that could be a comment, a separator, a quote or a tag. Millions of ids are so read quickly.
func isBare(text string) bool {
	hangul := false
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			if !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) {
				return false
			}
			hangul = hangul || unicode.Is(unicode.Hangul, r)
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9', r >= 'A' && r <= 'Z', r == '\n':
		case !strings.ContainsRune("_-.:/@+=%&?\r", r):
			return false
		}
	}
	return !strings.Contains(text, "::") && (!hangul || !strings.Contains(text, "/"))
}

// listLines returns a list's text in UTF-8 and without comments. An array of JSON or Python becomes an entry a line.
func listLines(text, encoding string, spreadsheet bool) (string, error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		line, err := decode(line, encoding)
		if err != nil {
			return "", fmt.Errorf("line %d %w", i+1, err)
		}
		if strings.ContainsAny(line, "#|") && !strings.Contains(line, "\t") || strings.HasPrefix(line, "# ") {
			line = listComment().ReplaceAllString(line, "")
		}
		if !spreadsheet {
			line = strings.TrimLeft(line, " \t") // an indent is no empty cell
		}
		lines[i] = line
	}
	text = strings.Join(lines, "\n")
	var array []string
	switch {
	case json.Unmarshal([]byte(text), &array) == nil && array != nil:
	case pythonList().MatchString(text):
		array = nil
		for _, quoted := range pythonString().FindAllString(text, -1) {
			array = append(array, quoted[1:len(quoted)-1])
		}
	case json.Valid([]byte(text)) && strings.ContainsAny(text, "{[") && strings.TrimSpace(text)[0] != '"':
		return "", errors.New("this is JSON, but not an array of strings; give such an array, or an entry on each line")
	default:
		return text, nil
	}
	return strings.Join(array, "\t\n") + "\t", nil // the tabs keep an entry's commas from separating
}

// wordList is the rows of a list, in which the entries are yet to be found.
type wordList struct {
	*smallTable
	assumed []string
}

func (l *wordList) assume(format string, args ...any) {
	l.assumed = append(l.assumed, fmt.Sprintf(format, args...))
}

// entryHeading matches what people call the column of a list's entries.
var entryHeading = lazy.Regexp(entryNames)

const entryNames = `^(?i:(stop[-_ ]?|key)?words?|terms?|tokens?|lemmas?|entry|entries|불용어|단어|키워드)$`

// loneHeading also matches a column of ids, which are the entries if there is no other.
var loneHeading = lazy.Regexp(entryNames + `|^(?i:(item[-_ ]?)?ids?|sku)$`)

func (l *wordList) entries() ([]string, error) {
	if len(l.rows) == 0 {
		return l.bare, nil
	}
	width, agreeing := usualWidth(l.rows, allCells)
	if width == 1 && l.separator == "" || !slices.ContainsFunc(l.rows, func(row Row) bool { return len(row.Cells) > 1 }) {
		return append(l.loneColumn(), l.bare...), nil
	}
	first := l.rows[0].Cells
	if len(l.rows) == 1 {
		if slices.ContainsFunc(first, entryHeading().MatchString) && !slices.ContainsFunc(first, func(cell string) bool { return !isUsualName(cell) }) {
			return nil, nil // it is a header alone
		}
		if !isAnnotated(l.rows) && (l.separator != "" || len(first) > 2) {
			return l.runTogether(), nil
		}
	}
	if below := l.rows[1:]; first[0] == "" && len(first) == 2 && isRanking(cellsOf(below, 0)) { // as pandas saves a Series
		l.assume("took the entries from column 2, under the header in %s", l.rows[0].At)
		return cellsOf(below, 1), nil
	}
	h, err := findHeader(l.rows[:min(len(l.rows), sampleRows)], Options{})
	if err != nil {
		return nil, err
	}
	if h.row >= 0 && h.basis != inDoubt {
		names := l.rows[h.row].Cells
		column := slices.IndexFunc(names, entryHeading().MatchString)
		if column < 0 {
			column = slices.IndexFunc(names, func(name string) bool { return name != "" }) // pandas' row numbers have none
		}
		l.assume("took the entries from column %q", names[column])
		if h.basis == byContent {
			l.assume("%s for the header", l.rows[h.row].At)
		}
		return cellsOf(l.rows[h.row+1:], column), nil
	}
	switch {
	case l.separator == "" || isAnnotated(l.rows):
		column := 0
		if isRanking(cellsOf(l.rows, 0)) && !slices.ContainsFunc(cellsOf(l.rows[:min(len(l.rows), 3)], 1), isNumeric) {
			column = 1
		}
		l.assume("took the entries from column %d", column+1)
		return cellsOf(l.rows, column), nil
	case agreeing < len(l.rows) && width > 2:
		return l.runTogether(), nil
	}
	return nil, fmt.Errorf("most lines have %d fields, which could all be entries, or an entry and remarks, or parts of one; "+
		"put one entry on each line, in quotes if it holds a %q, or head their column \"word\"", width, l.separator)
}

// runTogether takes every cell for an entry.
func (l *wordList) runTogether() (entries []string) {
	for _, row := range l.rows {
		entries = append(entries, row.Cells...)
	}
	l.assume("took %q to separate entries; put an entry that holds one in quotes", cmp.Or(l.separator, "\t"))
	return entries
}

var (
	wordAndCount = lazy.Regexp(`^([^\s\p{Lu}]+) +(\d+)$`)
	countAndWord = lazy.Regexp(`^(\d+) +([^\s\p{Lu}]+)$`) // as uniq -c writes
	// taggedWord matches a line of jieba's dictionary, with its count and part of speech, or a Korean word and its tag.
	taggedWord = lazy.Regexp(`^(\S*\p{Han}\S*)( \d+| [a-z]{1,3}| \d+ [a-z]{1,3})$|^(\S*\p{Hangul}\S*)[ /][NVM][A-Z]{1,2}$`)
)

// loneColumn takes each line for an entry, unless it is too long for a phrase or is a word with its count.
func (l *wordList) loneColumn() []string {
	const longestPhrase = 8 // words, on average
	lines := cellsOf(l.rows, 0)
	if l.rows[0].At.Number == 0 { // the name that JSON or Parquet gives the column
		return lines[1:]
	}
	if l.spreadsheet {
		if i := slices.IndexFunc(lines[:min(len(lines), 3)], loneHeading().MatchString); i == 0 || i > 0 && l.rows[i].At.Number > int64(i+1) {
			l.assume("took %s for a header", l.rows[i].At)
			return lines[i+1:]
		}
		return lines
	}
	if words := strings.Fields(strings.Join(lines, " ")); len(words) > longestPhrase*len(lines) {
		l.assume("took spaces to separate entries, since the lines are too long for phrases")
		return words
	}
	if untagged, tagged := dropTags(lines); 2*tagged > len(lines) {
		l.assume("left out the counts and parts of speech; if they belong to the entries, name the file .csv")
		return untagged
	}
	var words, counts []string
	for _, line := range lines {
		if m := wordAndCount().FindStringSubmatch(line); m != nil {
			words, counts = append(words, m[1]), append(counts, m[2])
		} else if m := countAndWord().FindStringSubmatch(line); m != nil {
			words, counts = append(words, m[2]), append(counts, m[1])
		} else {
			return lines
		}
	}
	if len(lines) < 3 || !isRanking(counts) {
		return lines
	}
	l.assume("took the number on each line for a count or a rank; if it belongs to the entry, name the file .csv")
	return words
}

// dropTags returns the lines without what follows a [taggedWord], and how many were such.
func dropTags(lines []string) (words []string, tagged int) {
	for _, line := range lines {
		if m := taggedWord().FindStringSubmatch(line); m != nil {
			line = m[1] + m[3]
			tagged++
		}
		words = append(words, line)
	}
	return words, tagged
}

func cellsOf(rows []Row, column int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = row.cell(column)
	}
	return cells
}

// isRanking reports whether cells are row numbers, or counts from the highest down.
func isRanking(cells []string) bool {
	numbering, falling, previous := true, true, 0
	for i, cell := range cells {
		n, err := strconv.Atoi(cell)
		if err != nil {
			return false
		}
		numbering = numbering && (i == 0 && n <= 1 || n == previous+1)
		falling = falling && (i == 0 || n <= previous)
		previous = n
	}
	return len(cells) > 1 && (numbering || falling)
}

// annotation matches a count, a weight, a part of speech such as NNP, or MeCab's empty feature.
var annotation = lazy.Regexp(`^(-?[\d.,]+%?|[NVJM][A-Z]{1,3}|\*|)$`)

// isAnnotated reports whether some column holds no entries: nearly all its cells
// are annotations, or they repeat as categories do.
func isAnnotated(rows []Row) bool {
	width, _ := usualWidth(rows, allCells)
	if len(rows) == 1 { // a line of entries may well have a number among them
		cells := rows[0].Cells
		return annotation().MatchString(cells[1]) && !annotation().MatchString(cells[0])
	}
	for column := range width {
		var cells []string
		for _, row := range rows[:min(len(rows), sampleRows)] {
			if column < len(row.Cells) {
				cells = append(cells, row.Cells[column])
			}
		}
		others := slices.DeleteFunc(slices.Clone(cells), annotation().MatchString)
		distinct := slices.Compact(slices.Sorted(slices.Values(others)))
		if 2*len(distinct) <= len(cells) {
			return true
		}
	}
	return false
}
