package tokenize

import (
	"slices"
	"strings"
)

// stopJoiner stands between the words of a stop phrase. The phrase becomes one
// token before words are split, and is then a stop word like any other.
const stopJoiner = " "

// Stop lists words and phrases to drop. Each is normalised as text is. An entry
// of several words is dropped only where they stand together. Stop returns how
// many of the entries hold a word.
func (t *Tokenizer) Stop(entries ...string) (usable int) {
	for _, entry := range entries {
		words := t.wordsOf(entry)
		if len(words) == 0 {
			continue
		}
		t.stop = addSequence(t.stop, strings.SplitAfter(strings.Join(words, stopJoiner), stopJoiner))
		usable++
	}
	return usable
}

// wordsOf returns the words of a text, without its sentence ends.
func (t *Tokenizer) wordsOf(text string) []string {
	return slices.DeleteFunc(t.appendLine(nil, text), func(word string) bool { return word == SentenceEnd })
}

// IsStopWord reports whether a token is dropped.
func (t *Tokenizer) IsStopWord(token string) bool { return isSequence(t.stop, token) }

// StopPhrases returns the stop entries of several words.
func (t *Tokenizer) StopPhrases() (phrases []Phrase) {
	for entry := range sequences(t.stop) {
		if strings.Contains(entry, stopJoiner) {
			phrases = append(phrases, Phrase{Words: strings.Split(entry, stopJoiner), Token: entry})
		}
	}
	return phrases
}

// JoinStopPhrases makes one word of each stop phrase. It does not change its argument.
func (t *Tokenizer) JoinStopPhrases(words []string) []string {
	if t.stop == nil {
		return words
	}
	joined := make([]string, 0, len(words))
	for len(words) > 0 {
		length, phrase := 1, words[0]
		for n := 1; n < len(words) && t.stop.Has(phrase+stopJoiner); n++ {
			phrase += stopJoiner + words[n]
			if t.IsStopWord(phrase) {
				length = n + 1
			}
		}
		joined = append(joined, strings.Join(words[:length], stopJoiner))
		words = words[length:]
	}
	return joined
}
