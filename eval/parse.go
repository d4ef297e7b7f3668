package eval

import (
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// row is a line that is not blank, cut into trimmed fields.
type row struct {
	line   int
	fields []string
}

// reading is one way to understand a file: a separator, and what the columns mean.
type reading struct {
	separator rune
	rows      []row
	// The words of a pair are in the columns word and word+1. For analogies, rating is -1.
	word, rating int
	fits         int // rows
}

// parseSet tries each separator, and keeps the reading that fits most rows.
func parseSet(lines []string) (scorer, error) {
	var best reading
	content := 0
	for _, separator := range "\t;,| " {
		rows := splitRows(lines, separator)
		content = len(rows)
		for _, r := range []reading{pairReading(rows), {rating: -1}} {
			r.separator, r.rows = separator, rows
			for _, row := range rows {
				if r.fitsRow(row.fields) {
					r.fits++
				}
			}
			if r.rating < 0 && 2*best.fits >= r.fits && best.rating >= 0 && !slices.ContainsFunc(lines, opensSection) {
				continue // pairs with one more column
			}
			if r.fits > best.fits {
				best = r
			}
		}
	}
	if best.fits == 0 || 2*best.fits < content-3 {
		if set := parseStems(lines); set != nil {
			return set, nil
		}
		return nil, ErrNotASet
	}
	return best.parse(lines)
}

// isHeading reports whether a line that is no item opens a section or is a comment.
func isHeading(line string) bool {
	line = strings.TrimLeft(line, "\" \t")
	return strings.HasPrefix(line, ":") || strings.HasPrefix(line, "#")
}

func opensSection(line string) bool { return strings.HasPrefix(line, ":") }

func splitRows(lines []string, separator rune) []row {
	var rows []row
	for i, line := range lines {
		var fields []string
		switch {
		case strings.Trim(line, " \t;,|\"") == "" || isHeading(line) && !isHashtag(line):
			continue
		case separator == ' ':
			fields = strings.FieldsFunc(line, unicode.IsSpace)
		case strings.Contains(line, `"`):
			r := csv.NewReader(strings.NewReader(line))
			r.Comma, r.LazyQuotes, r.TrimLeadingSpace = separator, true, separator != '\t'
			fields, _ = r.Read() // with lazy quotes, one line cannot fail
		default:
			fields = strings.Split(line, string(separator))
		}
		for k := range fields {
			fields[k] = strings.TrimSpace(fields[k])
		}
		for len(fields) > 0 && fields[len(fields)-1] == "" {
			fields = fields[:len(fields)-1]
		}
		rows = append(rows, row{i + 1, fields})
	}
	return rows
}

// isHashtag tells "#love,#hate,2.5" from a comment: a word follows the sign at
// once, and the line ends in a number.
func isHashtag(line string) bool {
	return len(line) > 2 && line[0] == '#' && !strings.ContainsRune("# \t", rune(line[1])) && line[len(line)-1]-'0' < 10
}

// number reads a rating, which may have a decimal comma.
func number(field string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.Replace(strings.Replace(field, ",", ".", 1), "−", "-", 1), 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// pairReading finds the first two neighbouring columns of words, and the first
// column of numbers after them. Where the words are numbers too, as item ids
// are, they are the first two filled columns.
func pairReading(rows []row) reading {
	var numbers, filled [16]int
	for _, row := range rows {
		for k, field := range row.fields[:min(len(numbers), len(row.fields))] {
			if _, ok := number(field); ok {
				numbers[k]++
			}
			if field != "" {
				filled[k]++
			}
		}
	}
	most := slices.Max(filled[:])
	isNumber := func(k int) bool { return 2*numbers[k] >= most }
	isWord := func(k int) bool { return 2*filled[k] > most && !isNumber(k) }
	for word := range len(numbers) - 2 {
		if !isWord(word) || !isWord(word+1) {
			continue
		}
		for rating := word + 2; rating < len(numbers); rating++ {
			if isNumber(rating) {
				return reading{word: word, rating: rating}
			}
		}
		for rating := range word { // only a row number or the rating can come first
			if isNumber(rating) && !isWord(word+2) {
				return reading{word: word, rating: rating}
			}
		}
	}
	first := slices.Index(filled[:], most)
	return reading{word: first, rating: first + 2}
}

func (r reading) fitsRow(fields []string) bool {
	if r.rating < 0 {
		return len(fields) == 4 && !slices.Contains(fields, "") && (r.separator != ' ' || !strings.Contains(fields[1], ","))
	}
	if len(fields) <= max(r.rating, r.word+1) || fields[r.word] == "" || fields[r.word+1] == "" {
		return false
	}
	_, ok := number(fields[r.rating])
	return ok
}

// parse reads the items. Rows that do not fit are titles and headers if they
// come first, and errors later.
func (r reading) parse(lines []string) (scorer, error) {
	var (
		rated     pairs
		questions analogies
		section   string
		seen      int // lines
		headed    bool
	)
	for _, row := range r.rows {
		for _, line := range lines[seen : row.line-1] {
			if isHeading(line) {
				section = strings.Trim(line, ":#\" \t,;")
			}
		}
		seen = row.line
		f := row.fields
		switch {
		case !utf8.ValidString(lines[row.line-1]):
			return nil, fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", row.line)
		case !r.fitsRow(f) && len(rated)+len(questions) == 0 && !headed && !r.looksLikeData(f) && (r.rating >= 0 || section == ""):
			headed = r.rating >= 0 && len(f) > r.rating && r.separator != ' '
		case !r.fitsRow(f) && r.rating < 0:
			return nil, fmt.Errorf("line %d has %d words, but an analogy has 4; correct it, or start it with #", row.line, len(f))
		case !r.fitsRow(f):
			return nil, fmt.Errorf("line %d needs two words and a number in column %d, but is %.60q; correct it, or start it with #",
				row.line, r.rating+1, lines[row.line-1])
		case r.rating >= 0:
			rating, _ := number(f[r.rating])
			rated = append(rated, pair{fold(f[r.word]), fold(f[r.word+1]), rating})
		case len(questions) > 0 || !isAnalogyHeader(f):
			questions = append(questions, analogy{section, [4]string{fold(f[0]), fold(f[1]), fold(f[2]), fold(f[3])}})
		}
	}
	if r.rating >= 0 {
		return rated, nil
	}
	if len(questions) == 0 {
		return nil, ErrNotASet
	}
	return questions, nil
}

var faultyRating = regexp.MustCompile(`(?i)^([-+.,]?\d.*|nan?|n/a|null|-?inf(inity)?|#.*|-)$`)

// looksLikeData tells a first pair with a faulty rating, such as "7..5", from a header.
func (r reading) looksLikeData(fields []string) bool {
	return r.rating >= 0 && len(fields) > max(r.rating, r.word+1) && r.separator != ' ' && faultyRating.MatchString(fields[r.rating])
}

func isAnalogyHeader(fields []string) bool {
	header := strings.NewReplacer("word", "", " ", "", "_", "").Replace(strings.ToLower(strings.Join(fields, ",")))
	return header == "1,2,3,4" || header == "w1,w2,w3,w4"
}
