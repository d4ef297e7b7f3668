package pieces

import (
	"encoding/binary"
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/internal/lazy"
)

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

// normalizer returns what a step does to a text. A nil step does nothing.
func (s *step) normalizer() (func(text string) string, error) {
	if s == nil {
		return func(text string) string { return text }, nil
	}
	if form, ok := normalForms[s.Type]; ok {
		return form.String, nil
	}
	switch s.Type {
	case "Sequence":
		return sequenceOf(s.Normalizers)
	case "BertNormalizer":
		return s.normalizeAsBERT, nil
	case "Lowercase":
		return lower, nil
	case "StripAccents":
		return func(text string) string { return without(text, unicode.M) }, nil
	case "Strip":
		return s.strip, nil
	case "Prepend":
		return s.prepend, nil
	case "Replace":
		return s.replacer()
	case "Precompiled":
		table, err := parseCharsmap(s.Charsmap)
		return table.apply, err
	}
	return nil, unsupported("normalizer", s.Type)
}

func sequenceOf(steps []*step) (_ func(string) string, err error) {
	all := make([]func(string) string, len(steps))
	for i, s := range steps {
		if all[i], err = s.normalizer(); err != nil {
			return nil, err
		}
	}
	return func(text string) string {
		for _, normalize := range all {
			text = normalize(text)
		}
		return text
	}, nil
}

func (s *step) normalizeAsBERT(text string) string {
	if isPrintableASCII(text) {
		if s.Lowercase {
			return strings.ToLower(text)
		}
		return text
	}
	var spaced strings.Builder
	spaced.Grow(len(text))
	for _, r := range text {
		if ' ' <= r && r <= '~' {
			spaced.WriteByte(byte(r))
			continue
		}
		isControl := r != '\t' && r != '\n' && r != '\r' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
		switch {
		case s.CleanText && (isControl || r == utf8.RuneError):
		case s.CleanText && unicode.IsSpace(r):
			spaced.WriteByte(' ')
		case s.Chinese && isIdeograph(r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	text = spaced.String()
	if s.StripAccents == nil && s.Lowercase || s.StripAccents != nil && *s.StripAccents {
		text = without(norm.NFD.String(text), unicode.Mn)
	}
	if s.Lowercase {
		text = lower(text)
	}
	return text
}

func isPrintableASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// isIdeograph is true within the blocks that BERT takes for Chinese.
func isIdeograph(r rune) bool {
	within := func(first, last rune) bool { return first <= r && r <= last }
	return within(0x4e00, 0x9fff) || within(0x3400, 0x4dbf) || within(0xf900, 0xfaff) ||
		within(0x20000, 0x2a6df) || within(0x2a700, 0x2b81f) || within(0x2b920, 0x2ceaf) || within(0x2f800, 0x2fa1f)
}

// lower gives İ its dot, as Unicode's full mapping does.
func lower(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }

func without(text string, class *unicode.RangeTable) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(class, r) {
			return -1
		}
		return r
	}, text)
}

func (s *step) strip(text string) string {
	if s.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if s.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

func (s *step) prepend(text string) string {
	if text == "" {
		return ""
	}
	return s.Prepend + text
}

// unicodeClass finds the classes that Go would take for ASCII, but for a \s outside brackets.
var unicodeClass = lazy.Regexp(`\\[wWdDbBS]|\[[^\]]*\\s`)

func (s *step) replacer() (func(string) string, error) {
	if s.Pattern.String != "" {
		return func(text string) string { return strings.ReplaceAll(text, s.Pattern.String, s.Content) }, nil
	}
	pattern, err := regexp.Compile(strings.ReplaceAll(s.Pattern.Regex, `\s`, `[\s\v\x{85}\p{Z}]`))
	if err != nil || s.Pattern.Regex == "" || unicodeClass().MatchString(s.Pattern.Regex) {
		return nil, unsupported("normalizer", "Replace "+s.Pattern.Regex)
	}
	return func(text string) string { return pattern.ReplaceAllLiteralString(text, s.Content) }, nil
}

// charsmap is SentencePiece's table of replacements: a double-array trie, whose values
// are the places of texts that each end in a zero.
type charsmap struct {
	units        []uint32
	replacements string
}

func parseCharsmap(data []byte) (*charsmap, error) {
	if len(data) < 8 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return nil, errors.New("the character map in tokenizer.json is cut short")
	}
	size := binary.LittleEndian.Uint32(data)
	c := &charsmap{units: make([]uint32, max(1, size/4)), replacements: string(data[4+size:])}
	_, err := binary.Decode(data[4:], binary.LittleEndian, c.units)
	return c, err
}

// find returns the replacement for the shortest start of key that has one.
func (c *charsmap) find(key string) (string, bool) {
	const leafBit, valueBit, longOffsetBit = 1 << 8, 1 << 31, 1 << 9
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & longOffsetBit >> 6) }
	at := offset(c.units[0])
	for _, b := range []byte(key) {
		at ^= uint32(b)
		if b == 0 || uint64(at) >= uint64(len(c.units)) || c.units[at]&(valueBit|0xff) != uint32(b) {
			break
		}
		unit := c.units[at]
		at ^= offset(unit)
		if unit&leafBit != 0 && uint64(at) < uint64(len(c.units)) {
			start := min(int(c.units[at]&^valueBit), len(c.replacements))
			replacement, _, _ := strings.Cut(c.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// apply replaces each short grapheme whole if it can, and else each of its characters.
func (c *charsmap) apply(text string) string {
	const shortGrapheme = 6
	var out strings.Builder
	out.Grow(len(text))
	for each := graphemes.FromString(text); each.Next(); {
		grapheme := each.Value()
		if replacement, ok := c.find(grapheme); ok && len(grapheme) < shortGrapheme {
			out.WriteString(replacement)
			continue
		}
		for _, r := range grapheme {
			if replacement, ok := c.find(string(r)); ok {
				out.WriteString(replacement)
			} else {
				out.WriteRune(r)
			}
		}
	}
	return out.String()
}
