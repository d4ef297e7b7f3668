// Package display keeps users' words as text in a terminal, a picture or a spreadsheet.
package display

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes what a terminal would obey or could not show, and so also
// what would break a line of tab-separated fields.
func Printable(s string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) || r >= 0x2028 && (r <= 0x2029 || r == utf8.RuneError || r == 0xfffe || r == 0xffff || unicode.Is(unicode.Bidi_Control, r))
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

// Cell keeps a spreadsheet from running a word as a formula. A
// negative whole number, which an id may be, is harmless.
func Cell(s string) string {
	if s != "" && strings.IndexByte("=+-@\t\r", s[0]) >= 0 && (len(s) == 1 || s[0] != '-' || strings.Trim(s[1:], "0123456789") != "") {
		return "'" + s
	}
	return s
}

// AppendVector appends each number in the fewest digits that read back exactly.
func AppendVector(out []byte, vector []float32, separator byte) []byte {
	for k, x := range vector {
		if k > 0 {
			out = append(out, separator)
		}
		out = strconv.AppendFloat(out, float64(x), 'g', -1, 32)
	}
	return out
}

// Abridge lists so many words, and counts the rest.
func Abridge(words []string, shown int) string {
	if len(words) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:shown], ", "), len(words)-shown)
	}
	return strings.Join(words, ", ")
}
