package source

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/raw"
)

const (
	// A file's layout is judged by up to sampleLines lines, if it has fewestLines.
	sampleLines = 100
	fewestLines = 6
)

// Advise notes what would spoil the training on a file of plain lines, with the
// remedy. The hard wrapping of lines is left unsaid if the user has chosen a
// layout, and the rest if they have named the format.
func (l *Listing) Advise(e Entry, f *File, opts Options, layoutChosen bool) {
	if e.From > 0 {
		return
	}
	lines := typicalLines(f.head)
	switch {
	case len(lines) < fewestLines:
	case opts.Format == "" && areItems(lines):
		l.Note("the rows seem to be lists of items, which will be split into words; keep them whole with `format=baskets` for", e.Name())
	case f.Table != nil:
	case opts.Format == "" && shareTemplate(lines):
		l.Note("most lines start with the same template of dates, numbers or keys, which will be learned as words; take the text alone with `pattern` from", e.Name())
	case !layoutChosen && isHardWrapped(lines):
		l.Note("the lines seem hard-wrapped, and each will end a sentence; join them with `layout=wrapped` in", e.Name())
	}
}

// typicalLines returns some lines that are not blank. In a long file they come
// from the middle of its head, past any title and table of contents.
func typicalLines(head []byte) (lines []string) {
	if len(head) >= headSize {
		advance, _, _ := splitLines(head[len(head)/2:], true)
		head = head[len(head)/2+advance:]
	}
	for len(head) > 0 && len(lines) < sampleLines {
		advance, line, _ := splitLines(head, true)
		head = head[advance:]
		if text := bytes.TrimSpace(line); len(text) > 0 {
			lines = append(lines, raw.String(text))
		}
	}
	return lines
}

// areItems reports whether most lines have commas, differing in number, and none
// that a space follows, as it would in prose.
func areItems(lines []string) bool {
	counts, listed := map[int]bool{}, 0
	for _, line := range lines {
		if strings.Contains(line, ", ") {
			return false
		}
		if commas := strings.Count(line, ","); commas > 0 {
			counts[commas] = true
			listed++
		}
	}
	return len(counts) > 2 && 2*listed > len(lines)
}

// shareTemplate reports whether most lines start in the same shape, and that is not the shape of prose.
func shareTemplate(lines []string) bool {
	counts := map[string]int{}
	for _, line := range lines {
		if shape := startingShape(line); strings.ContainsAny(shape, "0[:=|\t") {
			counts[shape]++
			if 2*counts[shape] > len(lines) {
				return true
			}
		}
	}
	return false
}

// startingShape spells the first parts of a line: "a" for a run of words,
// "0" for a run of numbers, and any mark as itself. So "[Kim Mina] hello" gives
// "[a]", and "2024-01-02" gives "0-0". It takes three parts, or six while there is
// no mark, since prose too mixes words and numbers. A line with fewer gives "".
func startingShape(line string) string {
	const longestStart = 48 // bytes
	var (
		shape  []rune
		inWord bool
	)
	for _, c := range line[:min(len(line), longestStart)] {
		inWord = unicode.IsLetter(c) || inWord && (unicode.IsDigit(c) || unicode.IsMark(c))
		part := c
		switch {
		case c == ' ', c == utf8.RuneError:
			continue
		case inWord:
			part = 'a'
		case unicode.IsDigit(c):
			part = '0'
		}
		if len(shape) == 0 || shape[len(shape)-1] != part {
			shape = append(shape, part)
		}
		if len(shape) == 6 || len(shape) >= 3 && slices.ContainsFunc(shape, isMark) {
			return string(shape)
		}
	}
	return ""
}

func isMark(part rune) bool { return part != 'a' && part != '0' }

// isHardWrapped reports whether sentences end within the lines, while most
// lines stop near one margin in the middle of a sentence.
func isHardWrapped(lines []string) bool {
	const narrowest, widest = 30, 130
	widths := make([]int, len(lines))
	for i, line := range lines {
		widths[i] = utf8.RuneCountInString(line)
	}
	margin := slices.Sorted(slices.Values(widths))[len(widths)*9/10]
	if margin < narrowest || margin > widest {
		return false
	}
	broken, punctuated := 0, false
	for i, line := range lines {
		last, _ := utf8.DecodeLastRuneInString(line)
		if 4*widths[i] >= 3*margin && (last == ',' || !unicode.IsPunct(last)) {
			broken++
		}
		punctuated = punctuated || strings.Contains(line, ". ") || strings.Contains(line, "。")
	}
	return punctuated && 2*broken >= len(lines)
}
