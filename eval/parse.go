package eval

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/lazy"
	"github.com/wordloom/wordloom/text/source"
)

// parser turns the rows of one file into a test set.
type parser struct {
	opts     source.Options
	sections map[int64]string // by the number of each row that is in one
	assumed  []string
}

func (p *parser) assume(format string, args ...any) {
	p.assumed = append(p.assumed, fmt.Sprintf(format, args...))
}

func (p *parser) parse(rows []source.Row) (scorer, error) {
	rows = p.takeHeadings(rows)
	if len(rows) == 0 {
		return nil, errNotASet
	}
	set, err := p.parseItems(rows)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if p.opts.Encoding != source.Bytes && !utf8.ValidString(strings.Join(row.Cells, " ")) {
			return nil, fmt.Errorf("%s is not UTF-8; name the file's encoding with `encoding`, such as cp949", row.At)
		}
	}
	return set, nil
}

func (p *parser) parseItems(rows []source.Row) (scorer, error) {
	if len(p.opts.Columns) == 4 {
		return p.parseAnalogyTable(rows)
	}
	if len(p.opts.Columns) == 3 {
		return p.parsePairs(rows)
	}
	if set := parseStems(rows); set != nil {
		return set, nil
	}
	// Four words are an analogy, but with a number among them they are more likely
	// a rated pair with one more column.
	fours, rated := 0, 0
	for _, row := range rows {
		if words := filledCells(row); len(words) == 4 {
			fours++
			if slices.ContainsFunc(words, isNumber) {
				rated++
			}
		}
	}
	inSections := slices.ContainsFunc(rows, func(row source.Row) bool { return strings.HasPrefix(p.sections[row.At.Number], ":") })
	if 2*fours >= len(rows) && (2*rated < fours || inSections) {
		return p.parseAnalogies(rows)
	}
	return p.parsePairs(rows)
}

func filledCells(row source.Row) []string {
	return slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return cell == "" })
}

// takeHeadings returns the rows that are no headings or comments, and records
// which heading each is under. If most rows have too few cells for an item, it
// splits them at spaces.
func (p *parser) takeHeadings(all []source.Row) (rows []source.Row) {
	narrow := 0
	for _, row := range all {
		if len(row.Cells) < 3 && !isHeading(strings.Fields(strings.Join(row.Cells, " "))) {
			narrow++
		} else if !isHeading(row.Cells) {
			narrow--
		}
	}
	p.sections = map[int64]string{}
	heading := ""
	for _, row := range all {
		if narrow > 0 && p.opts.Separator == "" {
			row.Cells = strings.Fields(strings.Join(row.Cells, " "))
			for i, cell := range row.Cells {
				if len(cell) > 2 && cell[0] == '"' { // R quotes every word
					row.Cells[i] = strings.Trim(cell, `"`)
				}
			}
		}
		if isHeading(row.Cells) && row.At.Number != int64(max(0, p.opts.Header)) {
			heading = strings.Join(row.Cells, " ")
			continue
		}
		if heading != "" {
			p.sections[row.At.Number] = heading
		}
		rows = append(rows, row)
	}
	return rows
}

// isHeading reports whether a row opens a section or is a comment. A rated pair
// of hashtags or emoticons is neither: more follows the sign at once.
func isHeading(cells []string) bool {
	first := cells[0]
	if !strings.HasPrefix(first, "#") && !strings.HasPrefix(first, ":") {
		return false
	}
	isPair := len(first) > 1 && first[1] != '#' && first[1] != ' ' && len(cells) > 2 && isNumber(cells[len(cells)-1])
	return !isPair
}

// analogyHeader matches the usual header of a table of analogies.
var analogyHeader = lazy.Regexp(`^(?i:w(ord)?[ _]?[1a],w(ord)?[ _]?[2b],w(ord)?[ _]?[3c],|a,b,c,d$)`)

// parseAnalogies reads rows of four words. Any of them could be a header, so only a few usual ones count as such.
func (p *parser) parseAnalogies(rows []source.Row) (scorer, error) {
	var set analogies
	for _, row := range rows {
		words := filledCells(row)
		mayBeAbove := len(set) == 0 && p.opts.Header == 0
		switch {
		case row.At.Number <= int64(max(0, p.opts.Header)):
		case mayBeAbove && analogyHeader().MatchString(strings.Join(words, ",")):
			p.assume("took %s as the header", row.At)
		case mayBeAbove && len(words) != 4 && p.sections[row.At.Number] == "":
			p.assume("took %s as a title", row.At)
		case len(words) != 4:
			return nil, fmt.Errorf("%s has %d words, but an analogy has 4; correct it, or start it with #", row.At, len(words))
		default:
			set = append(set, p.newAnalogy(row.At, words))
		}
	}
	if len(set) == 0 {
		return nil, errNotASet
	}
	return set, nil
}

// parseAnalogyTable reads the four columns that the user has chosen.
func (p *parser) parseAnalogyTable(rows []source.Row) (scorer, error) {
	table, err := source.TableOf(rows, p.opts)
	if err != nil {
		return nil, err
	}
	columns, err := table.TextColumns(p.opts.Columns)
	if err != nil {
		return nil, err
	}
	p.assumeHeader(table)
	var set analogies
	err = table.Rows(columns, func(at source.Place, words []string) error {
		if slices.Contains(words, "") {
			return fmt.Errorf("%s lacks one of an analogy's 4 words; correct it, or start it with #", at)
		}
		set = append(set, p.newAnalogy(at, words))
		return nil
	})
	if err == nil && len(set) == 0 {
		return nil, errNotASet
	}
	return set, err
}

func (p *parser) assumeHeader(table *source.Table) {
	if table.Header.At.Number > 0 && p.opts.Header == 0 {
		p.assume("took %s as the header", table.Header.At)
	}
}

func (p *parser) newAnalogy(at source.Place, words []string) analogy {
	section := strings.Trim(p.sections[at.Number], ":# ")
	return analogy{section: section, words: [4]string{fold(words[0]), fold(words[1]), fold(words[2]), fold(words[3])}}
}
