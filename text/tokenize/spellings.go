package tokenize

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// Korean writers space a name as they please, so an entry with Hangul matches
// any few tokens that add up to it. Tokenizer.spellings maps the entry without
// its spaces to a number whose bit i says that it has a space before character i.

// These limit the ways to cut an entry. One beyond them matches only as it is written.
const (
	longestRespaced    = 16 // characters
	mostRespacedTokens = 5
)

// addSpelling lists an entry that may be spaced in any way, and reports whether it is one.
func (t *Tokenizer) addSpelling(words []string) bool {
	joined := strings.Join(words, "")
	fits := len(words) <= mostRespacedTokens && utf8.RuneCountInString(joined) <= longestRespaced
	if t.hasFirstRules || t.Kind == Space || !fits || !korean.HasSyllable(joined) {
		return false
	}
	if t.spellings == nil {
		t.spellings = &vocab.Table{Width: 1}
	}
	if t.spellings.Has(joined) {
		return true // the first spelling counts
	}
	spaces, at := 0, 0
	for _, word := range words[:len(words)-1] {
		at += utf8.RuneCountInString(word)
		spaces |= 1 << at
	}
	t.spellings.Put(joined)[0] = float32(spaces)
	t.kept = addSequence(t.kept, strings.Split(joined, ""))
	return true
}

// spelling returns the token of the entry that some tokens add up to, or "".
func (t *Tokenizer) spelling(tokens []string) string {
	joined := strings.Join(tokens, "")
	row := t.spellings.Get(joined)
	if row == nil {
		return ""
	}
	spaces := uint(row[0])
	// A first token that may be a particle belongs to the word before: 아버지 가 방 has no 가방.
	isFirstWord := utf8.RuneCountInString(tokens[0]) == bits.TrailingZeros(spaces)
	if len(tokens) > 1 && !isFirstWord && t.lexicon.IsEnding(tokens[0]) {
		return ""
	}
	var token strings.Builder
	for i, r := range []rune(joined) {
		if spaces>>i&1 == 1 {
			token.WriteString(phraseJoiner)
		}
		token.WriteRune(r)
	}
	return token.String()
}

// joinSpellings gives each entry its one token. The longest that matches is taken.
func (t *Tokenizer) joinSpellings(tokens []string) (joined []string) {
	for len(tokens) > 0 {
		length, token, prefix := 1, tokens[0], ""
		for n := 1; n <= min(len(tokens), mostRespacedTokens); n++ {
			if prefix += tokens[n-1]; !t.kept.Has(prefix) {
				break
			}
			if entry := t.spelling(tokens[:n]); entry != "" {
				length, token = n, entry
			}
		}
		joined = append(joined, token)
		tokens = tokens[length:]
	}
	return joined
}

// spellingPhrases lists all that joinSpellings would join.
func (t *Tokenizer) spellingPhrases() (phrases []Phrase) {
	var cut func(tokens []string, rest string)
	cut = func(tokens []string, rest string) {
		all := append(slices.Clip(tokens), rest)
		if token := t.spelling(all); token != "" {
			phrases = append(phrases, Phrase{Words: all, Token: token})
		}
		for at := range rest {
			if at > 0 && len(all) < mostRespacedTokens {
				cut(append(slices.Clip(tokens), rest[:at]), rest[at:])
			}
		}
	}
	for id := range t.spellings.Len() {
		cut(nil, t.spellings.Word(id))
	}
	return phrases
}
