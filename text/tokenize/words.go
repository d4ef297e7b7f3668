package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"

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

func (t *Tokenizer) appendWords(out []string, chunk string) []string {
	if word := strings.TrimSuffix(chunk, ","); t.kept == nil && word != "" && isPlain(word[1:]) && 'a' <= word[0]|0x20 && word[0]|0x20 <= 'z' {
		return append(out, shortenRepeats(t.foldCase(word))) // the usual case: a capital, or a comma
	}
	rules := t.rules()
	text := rules.normalize(rules.cleanChunk(chunk))
	first := len(out)
	for len(text) > 0 {
		segment := firstSegment(text)
		if n := t.keptPrefix(text); n > 0 {
			out, text = append(out, t.foldCase(text[:n])), text[n:]
			continue
		}
		for t.Kind == MaxScore && len(segment) < len(text) && isUnspaced(segment) && isUnspaced(firstSegment(text[len(segment):])) {
			segment = text[:len(segment)+len(firstSegment(text[len(segment):]))]
		}
		before := ""
		if len(out) > first {
			before = out[len(out)-1]
		}
		switch text = text[len(segment):]; {
		case rules.isEmoji(segment):
			if segment != before {
				out = append(out, segment)
			}
		case strings.ContainsFunc(segment, isAlphanumeric):
			out = append(out, shortenRepeats(t.foldCase(segment)))
		case before != SentenceEnd && endsSentence(before, segment, text):
			out = append(out, SentenceEnd)
		}
	}
	return out
}

// firstSegment follows UAX #29, but for Korean as it is typed: ㅋㅋ is a word
// of its own, and so is what follows a full stop without a space.
func firstSegment(text string) string {
	segment := words.FromString(text).First()
	last := rune(0)
	for at, r := range segment {
		hangul := korean.IsSyllable(r) || korean.IsSyllable(last)
		if at > 0 && (korean.IsJamo(r) != korean.IsJamo(last) && !unicode.IsMark(r) || hangul && r != '_' && unicode.IsPunct(r)) {
			return segment[:at]
		}
		if next, _ := utf8.DecodeRuneInString(segment[at+utf8.RuneLen(r):]); at > 0 && r != '_' && korean.IsSyllable(next) && unicode.IsPunct(r) {
			return segment[:at]
		}
		last = r
	}
	return segment
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// isUnspaced reports whether a word starts in a script that is written without spaces.
func isUnspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return r >= 0xe00 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// lastWordBreak looks for punctuation that neither joins words nor ends
// sentences, or for an ideograph. UAX #29 breaks before each, whatever surrounds it.
func lastWordBreak(chunk string, ideographs bool) int {
	return max(0, strings.LastIndexFunc(chunk, func(r rune) bool {
		return ideographs && unicode.Is(unicode.Unified_Ideograph, r) || strings.ContainsRune("。、\u00a0\u200b|([{-=+", r)
	}))
}
