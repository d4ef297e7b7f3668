package korean

import (
	"strings"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// Few words end like these forms by chance: 가을 does not, since 을 follows only a consonant.
var (
	caseMarks = append(forms(afterAnyHangul, 1, "를 에 에서 에게"), forms(afterConsonant, 1, "을")...)
	// Some analysers leave these on, so they count only where the text is too short for case marks to tell.
	otherMarks = append(
		forms(afterAnyHangul, 1, "는 했다 었다 았다 한다 된다 이다 니다 어요 아요 해요 네요 하고 지만 는데"),
		forms(afterConsonant, 1, "은 으로 들이")...,
	)
)

const (
	// Prose has case marks on a tenth to a fifth of its words.
	minMarkedShare = 0.01
	shortText      = 300 // words
)

// IsAlreadySplit reports whether the counted Korean words lack their particles:
// an analyser has split them off, or the text is a list of nouns.
func IsAlreadySplit(words *vocab.Vocabulary) bool {
	var total, attached, detached, other float64
	for _, m := range parallel.Map(words.Len(), parallelPiece, func(from, to int) marks { return countMarks(words, from, to) }) {
		total, attached, detached, other = total+m.total, attached+m.attached, detached+m.detached, other+m.other
	}
	if detached > 1+4*attached {
		return true
	}
	if total <= shortText {
		attached += other
	}
	return attached < minMarkedShare*total
}

// marks counts words: all, those with a case mark, those that are one, and in a short text those with another mark.
type marks struct{ total, attached, detached, other float64 }

func countMarks(words *vocab.Vocabulary, from, to int) (m marks) {
	for id := from; id < to; id++ {
		word, count := raw.String(words.Bytes(id)), float64(words.Counts[id])
		if !HasSyllable(word) {
			continue
		}
		m.total += count
		switch {
		case isForm(word, caseMarks):
			m.detached += count
		case endsInForm(word, caseMarks):
			m.attached += count
		case m.total <= shortText && !isForm(word, otherMarks) && endsInForm(word, otherMarks):
			m.other += count
		}
	}
	return m
}

func isForm(word string, list []form) bool {
	for _, f := range list {
		if f.text == word {
			return true
		}
	}
	return false
}

func endsInForm(word string, list []form) bool {
	for _, f := range list {
		stem, ok := strings.CutSuffix(word, f.text)
		if ok && (f.after | afterNotHangul).has(lastSound(stem)) {
			return true
		}
	}
	return false
}
