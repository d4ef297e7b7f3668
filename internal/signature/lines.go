package signature

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
)

// sampleLines is how many lines are looked at.
const sampleLines = 200

// firstLines returns the first lines that are not blank. If the text was cut off,
// its last line is left out, or where that would leave no row, its last field.
func firstLines(text []byte, cut bool) []string {
	var lines []string
	for line := range strings.FieldsFuncSeq(string(text), func(c rune) bool { return c == '\n' || c == '\r' }) {
		if len(lines) == sampleLines {
			return lines
		}
		if strings.TrimFunc(line, isBlank) != "" {
			lines = append(lines, line)
		}
	}
	if !cut || len(lines) == 0 {
		return lines
	}
	last := len(lines) - 1
	if last > 1 || last == 1 && len(lines[0]) > HeadSize/4 {
		return lines[:last]
	}
	lines[last] = lines[last][:max(0, strings.LastIndexAny(lines[last], " \t,"))]
	return lines
}

// endsInDigit is true of every header and row of vectors, but for what may follow a number.
func endsInDigit(line string) bool {
	line = strings.TrimRight(line, " \t.,;\"")
	return line != "" && '0' <= line[len(line)-1] && line[len(line)-1] <= '9'
}

func kindOfLines(lines []string) Kind {
	var spaced [][]string
	for _, line := range lines {
		spaced = append(spaced, strings.FieldsFunc(line, isBlank))
	}
	if _, dim, ok := Header([]byte(lines[0])); ok && fitHeader(spaced[1:], dim, len(lines[len(lines)-1]) > HeadSize/2) {
		return Word2Vec
	}
	if kind := kindOfRows(spaced); kind != Unknown {
		return kind
	}
	for _, separator := range ",\t;" {
		table := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
		table.Comma = separator
		table.LazyQuotes = true
		table.FieldsPerRecord = -1
		rows, _ := table.ReadAll() // a fault leaves no rows
		if kind := kindOfRows(rows); kind != Unknown {
			return kind
		}
	}
	return Unknown
}

// fitHeader reports whether rows are keys with as many numbers as a word2vec header
// says. A lone row that is very long may have been cut.
func fitHeader(rows [][]string, dim int, long bool) bool {
	if long && len(rows) == 1 {
		dim = min(dim, len(rows[0])-1)
	}
	if len(rows) == 0 || dim < 1 {
		return false
	}
	values := lastNumbers(rows, dim, 1)
	// With dimension 1 the header is as long as the rows, and could be one of them.
	return values != nil && (dim > 1 || areComponents(values))
}

func kindOfRows(rows [][]string) Kind {
	if len(rows) == 0 || len(rows[0]) < 2 {
		return Unknown
	}
	width := len(rows[0])
	if dim := Numbered(rows[0]); dim >= max(2, width-1) {
		// A text with no known word has empty cells for its vector.
		filled := slices.DeleteFunc(slices.Clone(rows[1:]), func(row []string) bool { return len(row) == width && row[width-1] == "" })
		if areComponents(lastNumbers(filled, dim, width-dim)) {
			return Columns
		}
	}
	if areComponents(lastNumbers(rows, width, 0)) {
		return Numbers
	}
	if width > 2 && areComponents(lastNumbers(rows, width-1, 1)) && areKeys(rows) {
		return Keyed
	}
	return Unknown
}

// Numbered returns how many names at the end of a header count up from 0 or 1 after
// the same prefix, as v1, v2, v3 do.
func Numbered(names []string) int {
	if len(names) == 0 {
		return 0
	}
	last := strings.TrimSpace(names[len(names)-1])
	prefix := strings.TrimRight(last, "0123456789")
	highest, err := strconv.Atoi(last[len(prefix):])
	if err != nil {
		return 0
	}
	count := 0
	for _, name := range slices.Backward(names) {
		digits, prefixed := strings.CutPrefix(strings.TrimSpace(name), prefix)
		if number, err := strconv.Atoi(digits); !prefixed || err != nil || number != highest-count {
			break
		}
		count++
	}
	if count < highest {
		return 0
	}
	return count
}

// lastNumbers returns the last dim fields of each row, or nil unless they are numbers
// after so many keys. A few keys may have been split at their spaces, or be blank.
func lastNumbers(rows [][]string, dim, keys int) [][]float64 {
	var values [][]float64
	irregular := 0
	for _, row := range rows {
		if len(row) != keys+dim {
			irregular++
		}
		if len(row) < dim || irregular > keys*len(rows)/10 {
			return nil
		}
		numbers := make([]float64, dim)
		for k, field := range row[len(row)-dim:] {
			x, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
			if err != nil {
				return nil
			}
			numbers[k] = x
		}
		values = append(values, numbers)
	}
	return values
}

// isComponent rules out times and long ids.
func isComponent(x float64) bool { return math.Abs(x) < 1e6 }

// areComponents tells vectors from ids, counts and times: some number has a
// fraction, and no column is of whole numbers that go beyond 1.
func areComponents(values [][]float64) bool {
	if len(values) == 0 {
		return false
	}
	anyFraction := false
	for k := range values[0] {
		fraction, largest := false, 0.0
		for _, row := range values {
			if !isComponent(row[k]) {
				return false
			}
			fraction = fraction || row[k] != math.Trunc(row[k])
			largest = max(largest, row[k])
		}
		if !fraction && largest > 1 {
			return false
		}
		anyFraction = anyFraction || fraction
	}
	return anyFraction
}

// areKeys reports whether the rows start with distinct words, as a log's users and
// a table's texts do not.
func areKeys(rows [][]string) bool {
	words := map[string]bool{}
	for _, row := range rows {
		if !strings.Contains(row[0], " ") {
			words[row[0]] = true
		}
	}
	return len(rows)-len(words) <= len(rows)/10
}
