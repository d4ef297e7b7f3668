package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A file's layout is judged by its first sampleLines lines, if it has fewestLines.
	sampleLines = 100
	fewestLines = 6
)

// Advise notes what would spoil the training on a file that is read as plain
// lines of text, with the remedy. The hard wrapping of lines is left unsaid if
// the user has chosen a layout, and a template if they have named the format.
func (l *Listing) Advise(e Entry, f *File, opts Options, layoutChosen bool) {
	if e.From > 0 {
		return
	}
	lines := firstLines(f.head)
	switch {
	case len(lines) < fewestLines:
	case opts.Format == "" && shareTemplate(lines):
		l.Note("most lines start with the same template of dates, numbers or keys, which will be learned as words; take the text alone with --pattern from", e.Name())
	case !layoutChosen && isHardWrapped(lines):
		l.Note("the lines seem hard-wrapped, and each will end a sentence; join them with --layout wrapped in", e.Name())
	}
}

// firstLines returns the first lines that are not blank.
func firstLines(head []byte) (lines []string) {
	for len(head) > 0 && len(lines) < sampleLines {
		advance, line, _ := splitLines(head, true)
		head = head[advance:]
		if text := strings.TrimSpace(string(line)); text != "" {
			lines = append(lines, text)
		}
	}
	return lines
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

// startingShape spells the first three parts of a line: "a" for a run of words,
// "0" for a run of numbers, and any mark as itself. So "[Kim Mina] hello" gives
// "[a]", and "2024-01-02" gives "0-0". A line with fewer parts gives "".
func startingShape(line string) string {
	const parts = 3
	var (
		shape  []rune
		inWord bool
	)
	for _, c := range line {
		inWord = unicode.IsLetter(c) || inWord && (unicode.IsDigit(c) || unicode.IsMark(c))
		part := c
		switch {
		case c == ' ':
			continue
		case inWord:
			part = 'a'
		case unicode.IsDigit(c):
			part = '0'
		}
		if len(shape) == 0 || shape[len(shape)-1] != part {
			shape = append(shape, part)
		}
		if len(shape) == parts {
			return string(shape)
		}
	}
	return ""
}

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
