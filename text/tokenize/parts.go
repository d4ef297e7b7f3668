package tokenize

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// analyse is the Dictionary tokenizer, once it has been linked.
var analyse func(parts []string, word string, nouns bool) []string

// RegisterDictionary is called by package tokenize/dictionary.
func RegisterDictionary(appendMorphemes func(parts []string, word string, nouns bool) []string) {
	analyse = appendMorphemes
}

// NeedsLearning reports whether [Tokenizer.Learn] has yet to be called.
func (t *Tokenizer) NeedsLearning() bool {
	return t.IsAuto() || t.Kind == Korean && !t.lexicon.IsLearned() || (t.Kind == Cohesion || t.Kind == MaxScore) && t.cohesions == nil
}

// CanSplit reports whether a word is of the sort that the tokenizer learns from and splits.
func (t *Tokenizer) CanSplit(word string) bool {
	const longestSpaced = 24
	switch t.Kind {
	case Words, Space:
		return false
	case MaxScore:
		return korean.HasSyllable(word) || IsUnspaced(word) || utf8.RuneCountInString(word) > longestSpaced
	default:
		return korean.HasSyllable(word) && !t.KeepEojeols
	}
}

// Learn learns to split from those of a corpus's words that [Tokenizer.CanSplit]
// accepts, with their counts. It also settles Auto.
func (t *Tokenizer) Learn(ctx context.Context, words *vocab.Vocabulary) error {
	switch {
	case t.Kind == Cohesion || t.Kind == MaxScore:
		t.cohesions = korean.Cohesions(words, t.Kind == MaxScore)
	case t.Nouns && words.Len() == 0:
		return errors.New("`nouns` finds Korean nouns, and there is no Korean text")
	case t.IsAuto() && words.Len() == 0:
		t.Kind = Words
	default:
		return t.learnKorean(ctx, words)
	}
	return nil
}

// Splits reports whether [Tokenizer.AppendParts] can change a word.
func (t *Tokenizer) Splits() (bool, error) {
	if t.Kind == Dictionary && analyse == nil {
		return false, errors.New(`the dictionary tokenizer needs: import _ "github.com/wordloom/wordloom/text/tokenize/dictionary"`)
	}
	return t.Kind != Words && t.Kind != Space || t.unspaced.CutsAny(), nil
}

// AppendParts appends the parts of one word. They add up to the word, unless
// only nouns are kept.
func (t *Tokenizer) AppendParts(parts []string, word string) []string {
	if word == SentenceEnd || isSequence(t.kept, word) || t.IsStopWord(word) {
		return append(parts, word)
	}
	switch {
	case !t.NeedsLearning() && t.CanSplit(word):
		first := len(parts)
		parts = t.split(parts, word)
		if t.Nouns || t.hasFirstRules {
			return parts
		}
		return append(parts[:first], mendClusters(parts[first:], word)...)
	case t.Nouns:
		return parts
	case t.unspaced.CutsAny():
		return t.unspaced.Split(parts, word)
	}
	return append(parts, word)
}

// split appends the parts of a word that [Tokenizer.CanSplit] accepts.
func (t *Tokenizer) split(parts []string, word string) []string {
	if t.Kind == Korean {
		return t.appendKorean(parts, word)
	}
	if from, to := t.keptWithin(word); to > 0 {
		return t.splitAround(parts, word, from, to)
	}
	switch {
	case t.Kind == MaxScore:
		return korean.SplitMaxScore(parts, t.cohesions, word)
	case t.Kind == Dictionary && analyse != nil:
		return analyse(parts, word, t.Nouns)
	case t.Kind == Cohesion:
		if stem := korean.SplitBest(t.cohesions, word); stem < len(word) {
			return append(parts, word[:stem], word[stem:])
		}
	}
	return append(parts, word)
}

// splitAround appends the parts of a word, of which word[from:to] is kept whole.
func (t *Tokenizer) splitAround(parts []string, word string, from, to int) []string {
	if from > 0 {
		parts = t.AppendParts(parts, word[:from])
	}
	parts = append(parts, word[from:to])
	switch rest := word[to:]; {
	case rest == "" || t.Nouns:
		return parts
	case t.Kind == MaxScore:
		return t.AppendParts(parts, rest)
	default:
		return append(parts, rest)
	}
}

// keptWithin finds a word never to split inside a longer one: at its start, or
// for MaxScore anywhere.
func (t *Tokenizer) keptWithin(word string) (from, to int) {
	if t.kept == nil {
		return 0, 0
	}
	for from := range word {
		if n := longestSequence(t.kept, word[from:], func(int) bool { return true }); n > 0 {
			return from, from + n
		}
		if t.Kind != MaxScore {
			break
		}
	}
	return 0, 0
}

// keptPrefix returns the length of a word never to split that text starts with,
// such as c++, where UAX #29 would cut it. Otherwise it returns 0.
func (t *Tokenizer) keptPrefix(text string) int {
	if t.kept == nil {
		return 0
	}
	folded := t.foldCaseInPlace(text[:min(len(text), longestKept)])
	return longestSequence(t.kept, folded, func(n int) bool {
		if t.joinsRuns() && isRun(text[:n]) {
			return false // the lexicon will find it
		}
		last, _ := utf8.DecodeLastRuneInString(text[:n])
		next, _ := utf8.DecodeRuneInString(text[n:])
		endsWord := !isAlphanumeric(next) || !isAlphanumeric(last) || korean.IsSyllable(next) || IsUnspaced(text[n:])
		segment := len(firstSegment(text))
		return endsWord && (n > segment || n == segment && !isPlain(folded[:n]))
	})
}

// foldCaseInPlace leaves each character where it is, and so leaves out any change of length.
func (t *Tokenizer) foldCaseInPlace(text string) string {
	if folded := t.foldCase(text); len(folded) == len(text) {
		return folded
	}
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, strings.ToValidUTF8(text, ""))
}
