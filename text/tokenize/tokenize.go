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

	"github.com/wordloom/wordloom/text/internal/unspaced"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// Kind names a way to tokenize.
type Kind string

const (
	// Auto is Korean for a corpus with Hangul, and Words for any other. Either way it
	// also finds the words of Chinese, Japanese, Thai, Lao, Khmer and Burmese.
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
	Kind     Kind
	KeepCase bool
	// Nouns keeps only Korean nouns. It needs Korean or Dictionary.
	Nouns bool
	// KeepEojeols makes Auto leave Korean words whole.
	KeepEojeols bool

	// hasFirstRules marks the tokenizer of a model that records no version of the rules.
	hasFirstRules bool

	lexicon   korean.Lexicon
	cohesions *vocab.Table
	// unspaced has no table unless Auto met a script without spaces.
	unspaced unspaced.Lexicon
	// kept holds the words never to split. It and each layer of phrases are
	// prefix sets; see addSequence.
	kept    *vocab.Table
	phrases []*vocab.Table
	stop    *vocab.Table
	// spellings holds where the entries with Hangul have spaces.
	spellings *vocab.Table
}

// Validate reports settings that do not go together.
func (t *Tokenizer) Validate() error {
	kind := t.Kind
	switch {
	case kind != "" && !slices.Contains(Kinds, kind):
		return fmt.Errorf("there is no tokenizer %q; choose from %s", kind, Kinds)
	case t.KeepCase && kind == Space:
		return errors.New("`keep_case` has no effect with the space tokenizer, which changes nothing")
	case t.Nouns && !t.IsAuto() && kind != Korean && kind != Dictionary:
		return fmt.Errorf("the %s tokenizer cannot tell nouns; use `nouns` with auto, korean or dictionary", kind)
	}
	return nil
}

// IsAuto reports whether the kind is still to be chosen.
func (t *Tokenizer) IsAuto() bool { return t.Kind == "" || t.Kind == Auto }

// IsSpace reports whether c is ASCII white space.
func IsSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

func isSpaceRune(r rune) bool { return r <= ' ' && IsSpace(byte(r)) }

// Chunks yields the runs of text between ASCII white space.
func Chunks(text string) iter.Seq[string] { return strings.FieldsFuncSeq(text, isSpaceRune) }

// Tokens takes a text through all stages.
func (t *Tokenizer) Tokens(text string) []string { return t.tokens(text, (*Tokenizer).AppendParts) }

func (t *Tokenizer) tokens(text string, appendParts func(t *Tokenizer, parts []string, word string) []string) []string {
	if t.IsAuto() { // it has learned nothing
		words := *t
		words.Kind = Words
		return words.tokens(text, appendParts)
	}
	if t.Kind != Space {
		text = t.rules().cleanQuery(text)
	}
	room := min(len(text)/4+2, 256)
	words, tokens := make([]string, 0, room), make([]string, 0, room)
	for line := range strings.Lines(text) {
		words = append(t.appendLine(words, line), SentenceEnd)
	}
	for _, word := range t.JoinStopPhrases(words) {
		tokens = appendParts(t, tokens, word)
	}
	if t.spellings != nil {
		tokens = t.joinSpellings(tokens)
	}
	for layer := range t.phrases {
		tokens = t.joinPhrases(layer, tokens)
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return token == SentenceEnd || t.IsStopWord(token) })
}

// Prepare readies a block of text for [Tokenizer.AppendChunk], by settling what
// spans chunks: tags with attributes, and German ordinals. The text never grows.
func (t *Tokenizer) Prepare(text string) string {
	if t.Kind == Space {
		return text
	}
	return t.rules().cleanBlock(text)
}

// appendLine appends the words of each of a line's chunks.
func (t *Tokenizer) appendLine(words []string, line string) []string {
	for chunk := range Chunks(line) {
		words = t.AppendChunk(words, chunk)
	}
	return words
}

// AppendChunk appends the words of one chunk, which may share its memory, and
// [SentenceEnd] where punctuation ends a sentence.
func (t *Tokenizer) AppendChunk(words []string, chunk string) []string {
	if t.Kind == Space || isPlain(chunk) {
		return append(words, chunk)
	}
	return t.appendWords(words, chunk)
}
