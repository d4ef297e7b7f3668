package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/internal/unspaced"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// In a script without spaces, Auto takes a whole run of letters for one word at
// first, and splits it by the lexicon that the corpus then gives.

// LearnUnspaced gives an Auto tokenizer the lexicon of the scripts without
// spaces, before [Tokenizer.Learn] settles it. Package corpus calls it. learn is
// given the kept words in those scripts, and returns nil if the corpus has none of them.
func (t *Tokenizer) LearnUnspaced(learn func(kept []string) (*vocab.Table, error)) error {
	var (
		runs   []string
		others *vocab.Table
	)
	for word := range sequences(t.kept) {
		if isRun(word) {
			runs = append(runs, word)
		} else {
			others = addSequence(others, strings.Split(word, ""))
		}
	}
	table, err := learn(runs)
	if table != nil {
		t.unspaced.Table = table
		t.kept = others // the lexicon has the runs
	}
	return err
}

// joinsRuns reports whether a run of letters is one word until it is split. Else UAX #29 cuts it into characters.
func (t *Tokenizer) joinsRuns() bool {
	return t.unspaced.Table != nil || t.IsAuto() && !t.hasFirstRules
}

func isRun(word string) bool {
	run, script := unspaced.FirstRun(word)
	return run == word && script != unspaced.Other
}

func startsWithRun(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unspaced.ScriptOf(r) != unspaced.Other
}

// segmentWithRuns is firstSegment, but takes whole runs and the words that they
// touch, so that T恤 can stay whole in text that is already split.
func (t *Tokenizer) segmentWithRuns(text string) string {
	end := 0
	if !startsWithRun(text) {
		segment := firstSegment(text)
		if !startsWithRun(text[len(segment):]) || !canTouchRun(segment) {
			return segment
		}
		end = len(segment)
	}
	for startsWithRun(text[end:]) {
		run, _ := unspaced.FirstRun(text[end:])
		if at := t.keptLeavingRun(text[end:], len(run)); at < len(run) && end+at > 0 {
			return text[:end+at]
		}
		end += len(run)
		if startsWithRun(text[end:]) { // in another script
			continue
		}
		if next, _ := utf8.DecodeRuneInString(text[end:]); !isAlphanumeric(next) || t.keptPrefix(text[end:]) > 0 {
			break
		}
		if next := firstSegment(text[end:]); canTouchRun(next) {
			end += len(next)
		}
	}
	return text[:end]
}

// canTouchRun leaves out Hangul, which is split in its own way.
func canTouchRun(segment string) bool {
	return strings.ContainsFunc(segment, isAlphanumeric) && !korean.HasSyllable(segment) && !strings.ContainsFunc(segment, korean.IsJamo)
}

// keptLeavingRun returns where in the run text[:end] a kept word starts that goes
// on after it, as 卡拉ok and 马丁·路德 do, or else end.
func (t *Tokenizer) keptLeavingRun(text string, end int) int {
	if t.kept == nil || end == len(text) {
		return end
	}
	_, size := utf8.DecodeRuneInString(text[end:])
	throughNext := text[:end] + t.foldCase(text[end:end+size])
	for at := range text[:end] {
		if end-at < longestKept && t.kept.Has(throughNext[at:]) && at+t.keptPrefix(text[at:]) > end {
			return at
		}
	}
	return end
}

// segmentForMaxScore is firstSegment, but joins again the characters of a script without spaces.
func segmentForMaxScore(text string) string {
	segment := firstSegment(text)
	for len(segment) < len(text) && IsUnspaced(segment) && IsUnspaced(text[len(segment):]) {
		segment = text[:len(segment)+len(firstSegment(text[len(segment):]))]
	}
	return segment
}

// IsUnspaced reports whether a word starts with any character of a script without spaces.
func IsUnspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return r >= 0xe00 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// mendClusters joins those parts of a word that were cut where no word can end,
// such as before a combining mark or within katakana. It works in place.
func mendClusters(parts []string, word string) []string {
	start, end, mended := 0, 0, 0
	for _, part := range parts {
		end += len(part)
		if end == len(word) || unspaced.CanCut(word, end) {
			parts[mended] = word[start:end]
			mended++
			start = end
		}
	}
	return parts[:mended]
}
