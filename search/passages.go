package search

import (
	"iter"
	"strings"
	"unicode/utf8"
)

const (
	// longestSentence is the most characters that go without a cut.
	longestSentence = 400
	// A snippet takes in the sentences that follow, while it has fewer characters than this.
	shortSnippet = 120
	// titleLength is the most characters of a document's label.
	titleLength = 60
)

// sentences yields the start and the end of each sentence. A lone line end is none,
// since text may be wrapped.
func sentences(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); {
			end := start + sentenceLength(text[start:])
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// sentenceLength returns the bytes in the first sentence of a text that is not empty.
func sentenceLength(text string) int {
	var (
		letters, lastSpace int
		before             rune
	)
	for i, r := range text {
		isSpace := r == ' ' || r == '\n' || r == '\t' || r == '\r'
		switch {
		case before == '。', before == '！', before == '？', before == '\f',
			isSpace && (before == '.' || before == '!' || before == '?' || before == '।'),
			before == '\n' && (r == '\n' || r == '\r'):
			return i
		case letters == longestSentence && lastSpace > i/2:
			return lastSpace
		case letters == longestSentence:
			return i
		case isSpace:
			lastSpace = i
		}
		before = r
		letters++
	}
	return len(text)
}

// snippet returns, on one line, the sentence that starts at a place, with those after it if it is short.
// A short text is shown whole.
func snippet(text string, start int) string {
	if len(text) <= 8*shortSnippet && utf8.RuneCountInString(text) <= 2*shortSnippet {
		return oneLine(text)
	}
	end := start
	for end < len(text) && utf8.RuneCountInString(text[start:end]) < shortSnippet {
		end += sentenceLength(text[end:])
	}
	shown := oneLine(text[start:end])
	if strings.TrimSpace(text[:start]) != "" {
		shown = "… " + shown
	}
	if strings.TrimSpace(text[end:]) != "" {
		shown += " …"
	}
	return shown
}

// title returns the start of a text, on one line.
func title(text string) string {
	text = strings.TrimSpace(text)
	letters := 0
	for i := range text {
		if letters == titleLength {
			return oneLine(text[:i]) + "…"
		}
		letters++
	}
	return oneLine(text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
