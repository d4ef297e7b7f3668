// Package tokenize cuts text into tokens.
//
// No token crosses ASCII white space, so a tokenizer is defined by what it does
// with one chunk, a run of bytes between white space. That lets a corpus reader
// tokenize each distinct chunk once.
package tokenize

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Kind names a way to tokenize.
type Kind string

const (
	// Auto lets the corpus reader choose.
	Auto Kind = "auto"
	// Words finds Unicode words (UAX #29) and emoji, in NFC and lower case.
	Words Kind = "words"
	// Space splits at ASCII white space and changes nothing.
	Space Kind = "space"
)

// Kinds lists every kind.
var Kinds = []Kind{Auto, Words, Space}

// Tokenizer is a kind with its settings. The zero value is Auto. It is safe
// for concurrent use.
type Tokenizer struct {
	Kind Kind `json:"kind"`
}

// Validate reports a kind that does not exist.
func (t *Tokenizer) Validate() error {
	if t.Kind != "" && !slices.Contains(Kinds, t.Kind) {
		return fmt.Errorf("there is no tokenizer %q; choose from %s", t.Kind, Kinds)
	}
	return nil
}

// IsSpace reports whether c is ASCII white space.
func IsSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// Chunks yields the runs of text between ASCII white space.
func Chunks(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' && IsSpace(byte(r)) })
}

// Tokens returns the tokens of a text.
func (t *Tokenizer) Tokens(text string) []string {
	var tokens []string
	for chunk := range Chunks(text) {
		tokens = t.AppendChunk(tokens, chunk)
	}
	return tokens
}

// AppendChunk appends the tokens of one chunk, which may share its memory.
func (t *Tokenizer) AppendChunk(tokens []string, chunk string) []string {
	if t.Kind == Space {
		return append(tokens, chunk)
	}
	return appendWords(tokens, chunk)
}

// Cut returns a place near the end of an unfinished chunk where it can be cut
// in two without changing its tokens, or 0 if there is none. Scripts without
// spaces have chunks as long as their lines.
func (t *Tokenizer) Cut(chunk string) int {
	if t.Kind == Space {
		return 0
	}
	return lastWordBreak(chunk)
}
