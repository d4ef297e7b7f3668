package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/text/korean"
)

// longestRepeat is how many of a letter a word keeps in a row. Latin letters get
// more, for the likes of iiii and xxxxx.
func longestRepeat(r rune) int {
	if r < utf8.RuneSelf {
		return 5
	}
	return 3
}

// isPlain recognises most chunks that are already one word.
func isPlain(chunk string) bool {
	last, run := rune(0), 0
	for _, r := range chunk {
		if run++; r != last {
			last, run = r, 1
		}
		if (r < 'a' || r > 'z') && (r < '0' || r > '9') && !korean.IsSyllable(r) || run > longestRepeat(r) {
			return false
		}
	}
	return true
}

func (t *Tokenizer) appendWords(out []string, chunk string) []string {
	if word := strings.TrimSuffix(chunk, ","); t.kept == nil && word != "" && isPlain(word[1:]) && 'a' <= word[0]|0x20 && word[0]|0x20 <= 'z' {
		return append(out, shortenRepeats(t.foldCase(word))) // the usual case: a capital, or a comma
	}
	text := clean(t.rules().cleanChunk(chunk))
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
		case hasEmoji(segment):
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

// clean undoes what editors change without the writer seeing it: decomposed
// letters, curly apostrophes, and invisible marks inside words.
func clean(chunk string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf, korean.IsSyllable(r):
			return r
		case r == '’':
			return '\''
		case r == '\u00ad', r == '\u2060', r == '\ufeff', r == '\ufe0e', r == '\ufe0f', unicode.Is(unicode.Bidi_Control, r):
			return -1 // soft hyphen, word joiners, text and emoji style, direction marks
		case r == '\u202f':
			return ' ' // UAX #29 joins words across it, but French puts it before ! ? ; :
		}
		return r
	}, chunk))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// hasEmoji covers the pictures among the symbol blocks that hold emoji.
func hasEmoji(segment string) bool {
	r, _ := utf8.DecodeRuneInString(segment)
	return 0x1f000 <= r && r <= 0x1faff || 0x2600 <= r && r <= 0x27bf && unicode.Is(unicode.So, r) ||
		r == '⭐' || r == '⭕' || r == '⌚' || r == '⌛' || '⏩' <= r && r <= '⏳'
}

// isUnspaced reports whether a word starts in a script that is written without spaces.
func isUnspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return r >= 0xe00 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func (t *Tokenizer) foldCase(word string) string {
	if t.KeepCase || t.Kind == Space {
		return word
	}
	lower := strings.ToLower(word)
	if lower == word || utf8.RuneCountInString(word) == len(word) {
		return lower
	}
	if strings.ContainsRune(word, 'Σ') { // its lower case depends on its place
		lower = cases.Lower(language.Und).String(word)
	}
	return norm.NFC.String(lower)
}

// shortenRepeats makes one word of ㅋㅋㅋㅋ and ㅋㅋㅋㅋㅋㅋ. A word with a digit
// may be a number or a code, and stays as it is.
func shortenRepeats(word string) string {
	last, run := rune(-1), 0
	short := strings.Map(func(r rune) rune {
		if run++; r != last {
			last, run = r, 1
		}
		if run > longestRepeat(r) {
			return -1
		}
		return r
	}, word)
	if len(short) < len(word) && strings.ContainsFunc(word, unicode.IsNumber) {
		return word
	}
	return short
}

// lastWordBreak looks for punctuation that neither joins words nor ends
// sentences, or for an ideograph. UAX #29 breaks before each, whatever surrounds it.
func lastWordBreak(chunk string, ideographs bool) int {
	return max(0, strings.LastIndexFunc(chunk, func(r rune) bool {
		return ideographs && unicode.Is(unicode.Unified_Ideograph, r) || strings.ContainsRune("。、\u00a0\u200b|([{-=+", r)
	}))
}
