package tokenize

import (
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/text/vocab"
)

// German writes an ordinal with a full stop, as in "am 3. Oktober". The words
// around it tell that from a number at the end of a sentence.
var (
	beforeOrdinal = vocab.Of(strings.Fields(`der die das des dem den am im vom zum zur beim ins
		seinem seinen seiner seines ihrem ihren ihrer ihres jeden jedem jeder`)...)
	afterOrdinal = vocab.Of(strings.Fields(`Januar Jänner Februar März April Mai Juni Juli August
		September Oktober November Dezember Jahrhundert Jahrhunderts Jh`)...)
)

// longestOrdinal is in digits. A longer number is most often a year.
const longestOrdinal = 3

// blankOrdinalStops replaces the full stop of each German ordinal by a character
// that ends a word but no sentence.
func blankOrdinalStops(text string) string {
	var changed []byte
	for at := 0; ; at++ {
		skip := strings.IndexByte(text[at:], '.')
		if skip < 0 {
			break
		}
		at += skip
		if !isOrdinalStop(text, at) {
			continue
		}
		if changed == nil {
			changed = []byte(text)
		}
		changed[at] = '-'
	}
	if changed == nil {
		return text
	}
	return string(changed)
}

func isOrdinalStop(text string, at int) bool {
	before, isNumber := cutSmallNumber(text[:at])
	if !isNumber {
		return false
	}
	after := strings.TrimLeft(text[at+1:], " \u00a0\u202f\r\n")
	if len(after) == len(text[at+1:]) {
		return false
	}
	if _, listed := afterOrdinal.ID(firstLetters(after)); listed {
		return true
	}
	before, hasSpace := strings.CutSuffix(before, " ")
	return hasSpace && endsInArticle(before)
}

// cutSmallNumber removes from the end of text a number that may be an ordinal.
func cutSmallNumber(text string) (before string, found bool) {
	start := len(text)
	for start > 0 && '0' <= text[start-1] && text[start-1] <= '9' {
		start--
	}
	digits := len(text) - start
	isFraction := start > 0 && (text[start-1] == '.' || text[start-1] == ',')
	return text[:start], digits > 0 && digits <= longestOrdinal && !isFraction
}

// endsInArticle reports whether the last word of text is in beforeOrdinal, and is not that of "I am".
func endsInArticle(text string) bool {
	rest := strings.TrimRightFunc(text, unicode.IsLetter)
	_, listed := beforeOrdinal.ID(strings.ToLower(text[len(rest):]))
	return listed && !strings.HasSuffix(" "+text[max(0, len(text)-5):], " I am")
}

func firstLetters(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
}

// mayBeInOrdinal reports whether the words after text may decide on an ordinal at its end.
func mayBeInOrdinal(text string) bool {
	number, hasStop := strings.CutSuffix(text, ".")
	_, isNumber := cutSmallNumber(number)
	return hasStop && isNumber || endsInArticle(text) || strings.HasSuffix(text, " I")
}
