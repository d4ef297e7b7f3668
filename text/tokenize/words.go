package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	uax29 "github.com/clipperhouse/uax29/v2/words"

	"github.com/wordloom/wordloom/text/korean"
)

// isPlain recognises most chunks that are already one word.
func isPlain(chunk string) bool {
	var repeats repeatCounter
	for _, r := range chunk {
		isPlainLetter := 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || korean.IsSyllable(r)
		if !isPlainLetter || repeats.isExcess(r) {
			return false
		}
	}
	return true
}

// asSimpleWord recognises most other chunks: a plain word with a capital, or a comma after it.
func asSimpleWord(chunk string) (word string, ok bool) {
	word = strings.TrimSuffix(chunk, ",")
	if word == "" {
		return "", false
	}
	startsWithLetter := 'a' <= word[0] && word[0] <= 'z' || 'A' <= word[0] && word[0] <= 'Z'
	return word, startsWithLetter && isPlain(word[1:])
}

// appendWords is [Tokenizer.AppendChunk] for a chunk that is not plain.
func (t *Tokenizer) appendWords(words []string, chunk string) []string {
	if word, ok := asSimpleWord(chunk); ok && t.kept == nil {
		return append(words, shortenRepeats(t.foldCase(word)))
	}
	rules := t.rules()
	text := rules.normalize(rules.cleanChunk(chunk))
	first := len(words)
	for text != "" {
		if n := t.keptPrefix(text); n > 0 {
			words = append(words, t.foldCase(text[:n]))
			text = text[n:]
			continue
		}
		segment := t.nextSegment(text)
		text = text[len(segment):]
		previous := "" // within the chunk
		if len(words) > first {
			previous = words[len(words)-1]
		}
		switch {
		case rules.isEmoji(segment):
			if segment != previous {
				words = append(words, segment)
			}
		case strings.ContainsFunc(segment, isAlphanumeric):
			words = append(words, shortenRepeats(t.foldCase(segment)))
		case previous != SentenceEnd && endsSentence(previous, segment, text):
			words = append(words, SentenceEnd)
		}
	}
	return words
}

// nextSegment returns the word, or the other character, that text starts with.
func (t *Tokenizer) nextSegment(text string) string {
	switch {
	case t.Kind == MaxScore:
		return segmentForMaxScore(text)
	case t.joinsRuns():
		return t.segmentWithRuns(text)
	}
	return firstSegment(text)
}

// firstSegment follows UAX #29, but for Korean as it is typed: ㅋㅋ is a word
// of its own, and so is what follows a full stop without a space.
func firstSegment(text string) string {
	segment := uax29.FromString(text).First()
	previous := rune(0)
	for at, r := range segment {
		if at > 0 && breaksInKorean(previous, r, segment[at+utf8.RuneLen(r):]) {
			return segment[:at]
		}
		previous = r
	}
	return segment
}

// breaksInKorean reports whether a word ends before r: where jamo start or end,
// and at punctuation beside a syllable.
func breaksInKorean(previous, r rune, after string) bool {
	if korean.IsJamo(r) != korean.IsJamo(previous) && !unicode.IsMark(r) {
		return true
	}
	next, _ := utf8.DecodeRuneInString(after)
	return (korean.IsSyllable(previous) || korean.IsSyllable(next)) && r != '_' && unicode.IsPunct(r)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
