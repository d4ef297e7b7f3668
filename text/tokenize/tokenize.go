// Package tokenize cuts text into tokens, in stages that a corpus reader can
// each apply once to what is distinct:
//
//  1. Text is cut at ASCII white space into chunks, and chunks into words.
//  2. A word may be split into parts, by what was learned from the corpus.
//  3. Runs of tokens may be joined into phrases.
//  4. Stop words are dropped.
package tokenize

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// Kind names a way to tokenize.
type Kind string

const (
	// Auto is Korean for a corpus with Hangul, and Words for any other.
	Auto Kind = "auto"
	// Words finds Unicode words (UAX #29) and emoji, in NFC and lower case.
	Words Kind = "words"
	// Space splits at ASCII white space and changes nothing.
	Space Kind = "space"
	// Korean is Words, and splits each eojeol into its stem and its ending.
	Korean Kind = "korean"
	// Cohesion is Words, and splits each eojeol after its most cohesive prefix.
	Cohesion Kind = "cohesion"
	// MaxScore finds the most cohesive substrings in text without spaces.
	MaxScore Kind = "maxscore"
	// Dictionary is Words, and splits each eojeol into morphemes by mecab-ko-dic.
	// A program must import package tokenize/dictionary to use it.
	Dictionary Kind = "dictionary"
)

// Kinds lists every kind.
var Kinds = []Kind{Auto, Words, Space, Korean, Cohesion, MaxScore, Dictionary}

// SentenceEnd is the token that [Tokenizer.AppendChunk] gives where a sentence ends.
const SentenceEnd = "\n"

// Tokenizer is a kind with its settings and what it has learned. The zero value
// is Auto. Once it is set up, it is safe for concurrent use.
type Tokenizer struct {
	Kind     Kind `json:"kind"`
	KeepCase bool `json:"keep_case,omitempty"`
	// Nouns keeps only Korean nouns. It needs Korean or Dictionary.
	Nouns bool `json:"nouns,omitempty"`

	lexicon   korean.Lexicon
	cohesions *vocab.Table
	// kept holds the words never to split. It and each layer of phrases are
	// prefix sets; see addSequence.
	kept    *vocab.Table
	phrases []*vocab.Table
	stop    *vocab.Table
}

// Validate reports settings that do not go together.
func (t *Tokenizer) Validate() error {
	kind := t.Kind
	switch {
	case kind != "" && !slices.Contains(Kinds, kind):
		return fmt.Errorf("there is no tokenizer %q; choose from %s", kind, Kinds)
	case t.KeepCase && kind == Space:
		return errors.New("--keep-case has no effect with the space tokenizer, which changes nothing")
	case t.Nouns && !t.IsAuto() && kind != Korean && kind != Dictionary:
		return fmt.Errorf("the %s tokenizer cannot tell nouns; use --nouns with auto, korean or dictionary", kind)
	}
	return nil
}

// IsAuto reports whether the kind is still to be chosen.
func (t *Tokenizer) IsAuto() bool { return t.Kind == "" || t.Kind == Auto }

// IsSpace reports whether c is ASCII white space.
func IsSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// Chunks yields the runs of text between ASCII white space.
func Chunks(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' && IsSpace(byte(r)) })
}

// Tokens takes a text through all stages.
func (t *Tokenizer) Tokens(text string) []string {
	if t.Kind != Space {
		text = StripMarkup(text) // as for a table's cell in training: a tag can span chunks
	}
	var tokens []string
	for line := range strings.Lines(text) {
		tokens = append(t.parts(tokens, line), SentenceEnd)
	}
	for layer := range t.phrases {
		tokens = t.joinPhrases(layer, tokens)
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return token == SentenceEnd || t.IsStopWord(token) })
}

// parts appends a text's tokens after the first two stages.
func (t *Tokenizer) parts(tokens []string, text string) []string {
	var words []string
	for chunk := range Chunks(text) {
		words = t.AppendChunk(words[:0], chunk)
		for _, word := range words {
			tokens = t.AppendParts(tokens, word)
		}
	}
	return tokens
}

// AppendChunk appends the words of one chunk, which may share its memory, and
// [SentenceEnd] where punctuation ends a sentence.
func (t *Tokenizer) AppendChunk(words []string, chunk string) []string {
	if t.Kind == Space || isPlain(chunk) {
		return append(words, chunk)
	}
	return t.appendWords(words, chunk)
}

// Cut returns a place near the end of an unfinished chunk where it can be cut
// in two without changing its words, or 0 if there is none. Scripts without
// spaces have chunks as long as their lines.
func (t *Tokenizer) Cut(chunk string) int {
	if t.Kind == Space {
		return 0
	}
	return lastWordBreak(chunk, t.Kind != MaxScore)
}
