package tokenize

import (
	"slices"
	"strings"
	"unicode"
)

// Cut returns a place near the end of an unfinished text where it can be cut in
// two without changing its tokens, or 0 if there is none. That is before white
// space if it can be, so that a CRLF or a blank line is seen whole.
func (t *Tokenizer) Cut(text string) int {
	lastChunk := strings.LastIndexFunc(text, isSpaceRune) + 1
	end := endOfChunkBefore(text, lastChunk)
	if end > 0 {
		return t.beforeUnfinished(text[:end])
	}
	if t.Kind == Space {
		return 0
	}
	// Scripts without spaces have chunks as long as their lines.
	within := strings.LastIndexAny(text[lastChunk:], wordBreaks)
	if within <= 0 && t.Kind != MaxScore {
		// This changes no token of Words. It parts a run of Auto, but only one of a whole block's length.
		within = strings.LastIndexFunc(text[lastChunk:], isIdeograph)
	}
	if within <= 0 {
		return 0
	}
	return lastChunk + within
}

// wordBreaks is punctuation before which UAX #29 breaks, whatever surrounds it.
const wordBreaks = "。、\u00a0\u200b|([{-=+"

func isIdeograph(r rune) bool { return unicode.Is(unicode.Unified_Ideograph, r) }

// endOfChunkBefore returns where the last chunk ends that white space parts from text[at:].
func endOfChunkBefore(text string, at int) int {
	start := strings.LastIndexFunc(text[:at], isSpaceRune) + 1
	return len(strings.TrimRightFunc(text[:start], isSpaceRune))
}

// beforeUnfinished returns the length of text without the last chunks that may
// start a tag, an ordinal or a stop phrase. If all may, it gives up and returns len(text).
func (t *Tokenizer) beforeUnfinished(text string) int {
	phrases := t.StopPhrases()
	for end := len(text); end > 0; {
		if tag := unfinishedTag(text[:end]); tag < end {
			end = endOfChunkBefore(text, tag)
			continue
		}
		previous := endOfChunkBefore(text, end)
		mayBeInPhrase := len(phrases) > 0 && mayGoOn(t.appendLine(nil, text[previous:end]), phrases)
		if !mayBeInPhrase && !mayBeInOrdinal(text[:end]) {
			return end
		}
		end = previous
	}
	return len(text)
}

// mayGoOn reports whether one of the phrases may go on after a chunk's words.
func mayGoOn(words []string, phrases []Phrase) bool {
	return len(words) == 0 || slices.ContainsFunc(phrases, func(p Phrase) bool {
		return slices.Contains(p.Words[:len(p.Words)-1], words[len(words)-1])
	})
}
