package format

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// keyRules says which keys a format's readers would get back unchanged.
type keyRules struct {
	forbidden string
	needsUTF8 bool
}

func (r keyRules) allow(text string) bool {
	return !strings.ContainsAny(text, r.forbidden) && (!r.needsUTF8 || utf8.ValidString(text))
}

// lineRules forbids all that Python takes for a line end.
var lineRules = keyRules{forbidden: "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029", needsUTF8: true}

var rules = map[Format]keyRules{
	Binary:       {forbidden: " \n"},
	Text:         {forbidden: " \t\n\r"},
	GloVe:        {forbidden: " \t\n\r"},
	FastText:     {forbidden: " \t\n\r\v\f\x00"},
	NumPy:        lineRules,
	MatrixMarket: lineRules,
	Parquet:      {needsUTF8: true},
	PGVector:     {forbidden: "\x00", needsUTF8: true},
	Projector:    {forbidden: "\t\n\r", needsUTF8: true},
}

// escape writes the bytes of key that f cannot hold as %XX, as in a URL.
func (f Format) escape(key string) string {
	r := rules[f]
	isDelimited := r.forbidden != "" && f != PGVector
	if key == "" && isDelimited {
		return "%00"
	}
	// The Projector skips a blank line, and a reader drops a leading byte-order mark.
	blank := f == Projector && strings.TrimSpace(key) == ""
	startsWithMark := isDelimited && f != Binary && strings.HasPrefix(key, "\ufeff")
	if !blank && !startsWithMark && r.allow(key) {
		return key
	}
	var out strings.Builder
	for i := 0; i < len(key); {
		_, size := utf8.DecodeRuneInString(key[i:])
		char := key[i : i+size]
		if blank || startsWithMark && i == 0 || char == "%" || !r.allow(char) {
			for _, b := range []byte(char) {
				fmt.Fprintf(&out, "%%%02X", b)
			}
		} else {
			out.WriteString(char)
		}
		i += size
	}
	return out.String()
}

// keys returns words as the format can hold them. Without escape, a word that
// would have to change is an error.
func (f Format) keys(words *vocab.Vocabulary, escape bool) (*vocab.Vocabulary, error) {
	first := 0
	for first < words.Len() && f.escape(raw.String(words.Bytes(first))) == raw.String(words.Bytes(first)) {
		first++
	}
	if first == words.Len() {
		return words, nil
	}
	if !escape {
		return nil, fmt.Errorf("the %s format cannot hold the word %q (row %d); write a .wl file, or escape such words with `escape`",
			f, words.Word(first), first+1)
	}
	escaped := &vocab.Vocabulary{}
	for id := range words.Len() {
		key := f.escape(words.Word(id))
		if other := escaped.Add(key, words.Counts[id]); other != id {
			return nil, fmt.Errorf("the words %q and %q would both be written as %q; write a .wl file", words.Word(other), words.Word(id), key)
		}
	}
	return escaped, nil
}
