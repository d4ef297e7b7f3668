package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/jedib0t/go-pretty/v6/text"
)

// printable escapes what a terminal would obey or could not show, and so also
// what would break a line of tab-separated fields.
func printable(s string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) || r >= 0x2028 && (r <= 0x2029 || r == utf8.RuneError || unicode.Is(unicode.Bidi_Control, r))
	}
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if char := s[:size]; unsafe(r) {
			out.WriteString(strings.Trim(strconv.Quote(char), `"`))
		} else {
			out.WriteString(char)
		}
		s = s[size:]
	}
	return out.String()
}

// spreadsheetCell keeps a spreadsheet from running a word as a formula. A
// negative whole number, which an id may be, is harmless.
func spreadsheetCell(s string) string {
	if s != "" && strings.IndexByte("=+-@\t\r", s[0]) >= 0 && (len(s) == 1 || s[0] != '-' || strings.Trim(s[1:], "0123456789") != "") {
		return "'" + s
	}
	return s
}

func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.out, format, args...) }

// printFields prints a line of tab-separated fields.
func (a *app) printFields(fields ...string) {
	for i, field := range fields {
		if i > 0 {
			_ = a.out.WriteByte('\t')
		}
		_, _ = a.out.WriteString(printable(field))
	}
	_ = a.out.WriteByte('\n')
}

// printRows prints results for people on a terminal, and for programs otherwise.
func (a *app) printRows(rows [][]string) {
	if a.showing {
		a.printTable(rows)
		return
	}
	for _, row := range rows {
		a.printFields(row...)
	}
}

// printTable aligns columns by their width on the screen.
func (a *app) printTable(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for k, cell := range row {
			if k == len(widths) {
				widths = append(widths, 0)
			}
			widths[k] = max(widths[k], text.StringWidth(printable(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for k, cell := range row {
			cell = printable(cell)
			line.WriteString(cell + strings.Repeat(" ", widths[k]-text.StringWidth(cell)+2))
		}
		a.printf("%s\n", strings.TrimRight(line.String(), " "))
	}
}

func (a *app) printJSON(v any) error { return json.NewEncoder(a.out).Encode(v) }

// jsonList prints one JSON array an element at a time, each on its own line.
type jsonList struct {
	*app
	count int
}

func (l *jsonList) add(v any) error {
	text, err := json.Marshal(v)
	separator := ","
	if l.count++; l.count == 1 {
		separator = "["
	}
	l.printf("%s%s\n", separator, text)
	return err
}

func (l *jsonList) end() {
	if l.count == 0 {
		l.printf("[")
	}
	l.printf("]\n")
}

// jsonWord is a word in JSON, which cannot hold bytes that are not UTF-8.
type jsonWord struct {
	Word  string `json:"word"`
	Bytes []byte `json:"word_base64,omitempty"`
}

func newJSONWord(word string) jsonWord {
	if utf8.ValidString(word) {
		return jsonWord{Word: word}
	}
	return jsonWord{word, []byte(word)}
}

func formatScore[T float32 | float64](x T) string { return strconv.FormatFloat(float64(x), 'f', 4, 64) }

func comma[T int | int64 | uint64](n T) string { return humanize.Comma(int64(n)) }

// shellWord quotes a path for a command that the user is told to type.
func shellWord(s string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-:/"+string(filepath.Separator), r)
	}
	if !strings.ContainsFunc(s, func(r rune) bool { return !plain(r) }) {
		return s
	}
	return "'" + strings.ReplaceAll(printable(s), "'", `'\''`) + "'"
}
