package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/text/korean"
)

// This file gives one spelling to what readers take for one word.

// emojiStyle follows a symbol that is to be drawn as an emoji.
const emojiStyle = '\ufe0f'

// normalizeInvisible undoes what editors change without the writer seeing it:
// decomposed letters, curly apostrophes, and invisible marks inside words.
func normalizeInvisible(chunk string) string {
	return norm.NFC.String(strings.Map(visible, chunk))
}

// visible returns what stands for r, or -1 if it is dropped.
func visible(r rune) rune {
	switch {
	case r < utf8.RuneSelf, korean.IsSyllable(r):
		return r
	case r == '’':
		return '\''
	case r == '\u00ad', r == '\u2060', r == '\ufeff', r == '\ufe0e', r == emojiStyle, unicode.Is(unicode.Bidi_Control, r):
		return -1 // soft hyphen, word joiners, text and emoji style, direction marks
	case r == '\u202f':
		return ' ' // UAX #29 joins words across it, but French puts it before ! ? ; :
	}
	return r
}

// normalizeScripts does as normalizeInvisible does, and also drops what is
// optional in a script and replaces the variant forms of letters.
func normalizeScripts(chunk string) string {
	if !strings.ContainsFunc(chunk, mayChange) {
		return chunk
	}
	if strings.ContainsFunc(chunk, isVariantForm) {
		chunk = replaceVariantForms(chunk)
	}
	previous := rune(0)
	return norm.NFC.String(strings.Map(func(r rune) rune {
		makesEmoji := r == emojiStyle && isSymbol(previous) && !isPicture(previous)
		previous = r
		switch {
		case makesEmoji:
			return r
		case isOptional(r):
			return -1
		}
		return visible(r)
	}, chunk))
}

// mayChange is false for the commonest characters that normalising leaves alone:
// ASCII, Hangul, ideographs, kana and the punctuation that goes with them.
func mayChange(r rune) bool {
	switch {
	case r < utf8.RuneSelf, korean.IsSyllable(r), '一' <= r && r <= '鿿', 'ぁ' <= r && r <= 'ゖ', 'ァ' <= r && r <= 'ー':
		return false
	}
	return !strings.ContainsRune("，。、“”「」《》！？：；·", r)
}

// isOptional reports whether most writers leave a character out.
func isOptional(r rune) bool {
	switch {
	case r == '\u0640': // the tatweel, which stretches an Arabic word
		return true
	case '\u064b' <= r && r <= '\u0652', r == '\u0670': // Arabic vowel marks
		return true
	case '\u0591' <= r && r <= '\u05c7', '\u06d6' <= r && r <= '\u06ed': // Hebrew points, Quranic signs
		return unicode.IsMark(r)
	}
	return '\ufe00' <= r && r <= '\ufe0d' || '\U000e0100' <= r && r <= '\U000e01ef' // these choose a glyph of an ideograph
}

// isVariantForm reports whether r is another width or shape of ordinary characters.
func isVariantForm(r rune) bool {
	switch r {
	case '！', '？', '，', '：', '；': // no space follows these, so they mean more than their ASCII forms
		return false
	}
	isPresentationForm := '\ufb00' <= r && r <= '\ufdef' || '\ufe70' <= r && r <= '\ufefc'
	isOtherWidth := '\uff01' <= r && r <= '\uff9f'
	return isPresentationForm || isOtherWidth
}

// replaceVariantForms applies NFKC to them alone, since it would also turn x² into x2.
func replaceVariantForms(chunk string) string {
	var out []byte
	for _, r := range chunk {
		if isVariantForm(r) {
			out = norm.NFKC.AppendString(out, string(r))
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// isSymbol reports whether emojiStyle can make an emoji of r, as it does of ▶ and ‼.
func isSymbol(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsSymbol(r) || unicode.IsPunct(r))
}

// isPicture covers the pictures among the symbol blocks that hold emoji.
func isPicture(r rune) bool {
	switch {
	case 0x1f000 <= r && r <= 0x1faff, '⏩' <= r && r <= '⏳':
		return true
	case 0x2600 <= r && r <= 0x27bf:
		return unicode.Is(unicode.So, r)
	}
	return r == '⭐' || r == '⭕' || r == '⌚' || r == '⌛'
}

func startsWithPicture(segment string) bool {
	r, _ := utf8.DecodeRuneInString(segment)
	return isPicture(r)
}

// isEmoji also takes the symbols that are emoji by their style: ▶️ is one, and ▶ is a bullet.
func isEmoji(segment string) bool {
	r, size := utf8.DecodeRuneInString(segment)
	next, _ := utf8.DecodeRuneInString(segment[size:])
	return isPicture(r) || next == emojiStyle || r == '⬛' || r == '⬜' || r == '◽' || r == '◾'
}

func (t *Tokenizer) foldCase(word string) string {
	if t.KeepCase || t.Kind == Space {
		return word
	}
	return t.rules().toLower(word)
}

// toLower follows the rules that most languages share.
func toLower(word string) string {
	lower := strings.ToLower(word)
	if lower == word || utf8.RuneCountInString(word) == len(word) {
		return lower
	}
	if strings.ContainsRune(word, 'Σ') { // its lower case depends on its place
		lower = cases.Lower(language.Und).String(word)
	}
	return norm.NFC.String(lower)
}

// toLowerWithTurkish also knows that I is the capital of ı in a Turkish word.
func toLowerWithTurkish(word string) string {
	if strings.IndexByte(word, 'I') >= 0 && hasTurkishI(word) {
		word = strings.ReplaceAll(word, "I", "ı")
	}
	return toLower(word)
}

// hasTurkishI tells a Turkish word by its letters. Romanian is often typed with
// ş too, but has letters of its own, and puts i beside a vowel, where ı never is.
func hasTurkishI(word string) bool {
	if strings.ContainsAny(word, "ıİğĞ") {
		return true
	}
	if !strings.ContainsAny(word, "şŞ") || strings.ContainsAny(word, "ăĂţŢîÎ") || word == "ŞI" {
		return false
	}
	for at := range len(word) {
		if word[at] == 'I' && strings.ContainsAny(word[max(0, at-1):min(len(word), at+2)], "aeouAEOU") {
			return false
		}
	}
	return true
}

// longestRepeat is how many of a letter a word keeps in a row. Latin letters get
// more, for the likes of iiii and xxxxx.
func longestRepeat(r rune) int {
	if r < utf8.RuneSelf {
		return 5
	}
	return 3
}

// shortenRepeats makes one word of ㅋㅋㅋㅋ and ㅋㅋㅋㅋㅋㅋ. A word with a digit
// may be a number or a code, and stays as it is.
func shortenRepeats(word string) string {
	var repeats repeatCounter
	short := strings.Map(func(r rune) rune {
		if repeats.isExcess(r) {
			return -1
		}
		return r
	}, word)
	if len(short) < len(word) && strings.ContainsFunc(word, unicode.IsNumber) {
		return word
	}
	return short
}

// repeatCounter is given a word's characters in order.
type repeatCounter struct {
	last  rune
	count int
}

// isExcess reports whether r is repeated more often than a word keeps it.
func (c *repeatCounter) isExcess(r rune) bool {
	if r != c.last {
		*c = repeatCounter{last: r}
	}
	c.count++
	return c.count > longestRepeat(r)
}
