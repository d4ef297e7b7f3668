package embedding

import (
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/text/tokenize"
)

// lostCharacters returns what a tokenizer drops from a text that may carry meaning:
// the "++" of "C++", the "." of ".NET", or all of a link.
func lostCharacters(t *tokenize.Tokenizer, text string) string {
	var lost strings.Builder
	for chunk := range tokenize.Chunks(text) {
		prefixed := hasSignPrefix(chunk)
		if !prefixed && !strings.ContainsFunc(chunk, isSign) {
			continue
		}
		kept := strings.TrimSpace(strings.Join(t.AppendChunk(nil, chunk), ""))
		if kept == "" {
			lost.WriteString(chunk)
			continue
		}
		if prefixed && kept[0] != chunk[0] {
			lost.WriteByte(chunk[0])
		}
		for _, r := range chunk {
			if isSign(r) && !strings.ContainsRune(kept, r) {
				lost.WriteRune(r)
			}
		}
	}
	return lost.String()
}

// isSign reports whether r is a symbol, or punctuation other than that of ordinary sentences.
func isSign(r rune) bool {
	switch r {
	case '#', '%', '&', '*', '/', '@', '\\', '§', '‰':
		return true
	}
	return (r < 'a' || r > 'z') && unicode.IsSymbol(r)
}

// hasSignPrefix reports whether a chunk starts as ".NET" and "-5" do.
func hasSignPrefix(chunk string) bool {
	if len(chunk) < 2 {
		return false
	}
	next := rune(chunk[1])
	return chunk[0] == '-' && unicode.IsDigit(next) || chunk[0] == '.' && next < unicode.MaxASCII && (unicode.IsLetter(next) || unicode.IsDigit(next))
}
