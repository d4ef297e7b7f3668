package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
)

func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.out, format, args...) }

// yieldStdout sends what is printed from now on to standard error, if a file was written to standard output.
func (a *app) yieldStdout(written string) {
	if fileio.IsStdout(written) {
		a.out.Reset(a.stderr)
	}
}

// report tells of a file that was written: as JSON, or in a line apart from the results.
func (a *app) report(written string, result any, format string, args ...any) error {
	if a.json {
		a.yieldStdout(written)
		return a.printJSON(result)
	}
	a.say(format, args...)
	return nil
}

// printFields prints a line of tab-separated fields.
func (a *app) printFields(fields ...string) {
	for i, field := range fields {
		if i > 0 {
			_ = a.out.WriteByte('\t')
		}
		_, _ = a.out.WriteString(display.Printable(field))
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
			widths[k] = max(widths[k], text.StringWidth(display.Printable(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for k, cell := range row {
			cell = display.Printable(cell)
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

// startList returns a list, which without --json stays empty and prints nothing.
func (a *app) startList() *jsonList { return &jsonList{app: a} }

// add prints an element. An object gets the text of its query, if there is any, as its first field.
func (l *jsonList) add(query string, v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if query != "" {
		quoted, _ := json.Marshal(query) // any string has a JSON form
		text = slices.Concat([]byte(`{"query":`), quoted, []byte(","), text[1:])
	}
	separator := ","
	if l.count == 0 {
		separator = "["
	}
	l.count++
	l.printf("%s%s\n", separator, text)
	return nil
}

func (l *jsonList) end() {
	if !l.json {
		return
	}
	if l.count == 0 {
		l.printf("[")
	}
	l.printf("]\n")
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
	return "'" + strings.ReplaceAll(display.Printable(s), "'", `'\''`) + "'"
}
