// Package display keeps users' words as text in a terminal, a picture, a
// spreadsheet or JSON.
package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordloom/wordloom/embedding"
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

// Word is a word in JSON, which cannot hold bytes that are not UTF-8.
type Word struct {
	Text  string `json:"word"`
	Bytes []byte `json:"word_base64,omitempty"`
}

// NewWord returns the JSON form of a word.
func NewWord(word string) Word {
	if utf8.ValidString(word) {
		return Word{Text: word}
	}
	return Word{word, []byte(word)}
}

// Understood is what JSON says of terms that were not simply words of the model.
type Understood struct {
	// Parts maps each term that is a mean to its parts.
	Parts   map[string][]string `json:"parts,omitempty"`
	Built   []string            `json:"from_ngrams,omitempty"`
	Unknown []string            `json:"unknown,omitempty"`
}

// Explain gathers that from terms.
func Explain(terms ...embedding.Term) (u Understood) {
	for _, t := range terms {
		if u.Built, u.Unknown = append(u.Built, t.Built...), append(u.Unknown, t.Unknown...); len(t.Parts) > 1 {
			if u.Parts == nil {
				u.Parts = map[string][]string{}
			}
			u.Parts[t.Text] = t.Parts
		}
	}
	return u
}
