package korean

import (
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// syllableFacts is what a lexicon's tables say of one syllable. An array of
// them spares most lookups in the tables.
type syllableFacts struct {
	inEnding, endsTail bool
	// Its ids in those tables, or otherLetter's.
	letter, piece int32
}

// indexSyllables gathers the facts from the tables that the lexicon has so far.
func (l *Lexicon) indexSyllables() {
	l.syllables = new([lastSyllable - firstSyllable + 1]syllableFacts)
	for _, r := range raw.String(l.endings.Text) {
		if IsSyllable(r) {
			l.factsOf(r).inEnding = true
		}
	}
	for id := 0; l.tails != nil && id < l.tails.Len(); id++ {
		if r, _ := utf8.DecodeLastRune(l.tails.Bytes(id)); IsSyllable(r) {
			l.factsOf(r).endsTail = true
		}
	}
	for r := firstSyllable; r <= lastSyllable && l.letters != nil; r++ {
		l.factsOf(r).letter = int32(idOrOther(l.letters, string(r)))
		if l.pieces != nil {
			l.factsOf(r).piece = int32(idOrOther(l.pieces, string(r)))
		}
	}
}

func (l *Lexicon) factsOf(syllable rune) *syllableFacts { return &l.syllables[syllable-firstSyllable] }

// isInEnding reports whether any ending holds a character.
func (l *Lexicon) isInEnding(r rune) bool { return IsSyllable(r) && l.factsOf(r).inEnding }

// letterID returns a character's row among the letters. The character is r, spelled as text.
func (l *Lexicon) letterID(r rune, text string) int {
	if IsSyllable(r) {
		return int(l.factsOf(r).letter)
	}
	return idOrOther(l.letters, text)
}

// pieceID is letterID for the pieces.
func (l *Lexicon) pieceID(r rune, text string) int {
	if IsSyllable(r) {
		return int(l.factsOf(r).piece)
	}
	return idOrOther(l.pieces, text)
}

func idOrOther(table *vocab.Table, letter string) int {
	id, ok := table.ID(letter)
	if !ok {
		id, _ = table.ID(otherLetter)
	}
	return id
}
