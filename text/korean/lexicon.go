package korean

import (
	"iter"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/vocab"
)

// class is a kind of stem.
type class int

const (
	noun class = iota // or any word that does not conjugate
	verb              // or adjective
	classes
)

// Widths of a lexicon's tables.
const (
	stemWidth   = int(classes) + 1
	endingWidth = int(classes) * int(sounds)
	letterWidth = int(classes) * 2
	tailWidth   = int(classes)
)

// labelColumn of a stem holds one of the labels, or 0.
const labelColumn = int(classes)

const (
	labelNoun         = 1 + iota // takes case particles
	labelWhole                   // one of wholeWords
	labelRunTogether             // frequent, but only as words typed without their space
	labelFunctionNoun            // one of functionNouns
)

const (
	// otherLetter is the key for characters that the corpus lacked, and newStems
	// for the weight of all stems that it lacked.
	otherLetter = "other"
	newStems    = "new"

	syllableBytes = 3
	longestEnding = 8   // syllables
	longestWord   = 120 // bytes; longer ones are text without spaces
)

// Lexicon splits an eojeol into a stem L and an ending R. It takes the split and
// the class c of the stem that maximise
//
//	(weight(L, c) + new(c)·P(L's letters | c)) · P(R | c, L's last sound)
//
// so a known stem wins by its weight, and a new one by looking like a stem.
// The zero value has learned nothing.
type Lexicon struct {
	// stems holds a weight for each class, and a label.
	stems *vocab.Table
	// endings holds P(R | class, sound).
	endings *vocab.Table
	// letters holds P(character | class) within a stem, and then at its end.
	letters *vocab.Table
	// tails holds what a stem of each class cannot end in, after how many syllables.
	tails *vocab.Table
	// pieces is the model that restores spaces. Without it, none is restored.
	pieces *vocab.Table

	syllables *[lastSyllable - firstSyllable + 1]syllableFacts
}

// EachTable calls visit with each table that a file must hold for the lexicon.
func (l *Lexicon) EachTable(visit func(name string, table **vocab.Table, width int)) {
	visit("stems", &l.stems, stemWidth)
	visit("endings", &l.endings, endingWidth)
	visit("letters", &l.letters, letterWidth)
	visit("tails", &l.tails, tailWidth)
	visit("pieces", &l.pieces, pieceWidth)
}

// IsLearned reports whether the lexicon can be used.
func (l *Lexicon) IsLearned() bool { return l.stems != nil }

// Prepare readies a lexicon whose tables came from a file. It reports whether
// they have the entries that it relies on.
func (l *Lexicon) Prepare() bool {
	if !l.IsLearned() {
		return true
	}
	if l.endings == nil || !l.letters.Has(newStems) || !l.letters.Has(otherLetter) {
		return false
	}
	if l.pieces != nil && (!l.pieces.Has(otherLetter) || !l.pieces.Has(runRate)) {
		return false
	}
	l.indexSyllables()
	return true
}

// Eojeol is a stem and its ending, which may be empty.
type Eojeol struct {
	Stem, Ending string

	class class
	known []float32 // the stem's row, or nil
}

func (e Eojeol) label() float32 {
	if e.known == nil {
		return 0
	}
	return e.known[labelColumn]
}

// AppendEojeols appends the eojeols of a word: one, unless it was typed
// without spaces. They add up to the word.
func (l *Lexicon) AppendEojeols(eojeols []Eojeol, word string) []Eojeol {
	asOne := l.split(word)
	isNew := asOne.known == nil && hasRoomForSpace(asOne.Stem) && utf8.RuneCountInString(word) >= shortestRun
	if l.pieces != nil && (isNew || asOne.label() == labelRunTogether) {
		return l.appendByParts(eojeols, word, asOne)
	}
	return append(eojeols, asOne)
}

// IsEnding reports whether s is a particle or an ending.
func (l *Lexicon) IsEnding(s string) bool { return l.endings.Has(s) }

// cuts yields each place where a word can split, with the id of the ending.
// The whole word, with the empty ending, comes first.
func (l *Lexicon) cuts(word string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		at := len(word)
		for length := 0; at > 0 && length <= longestEnding; length++ {
			if id, ok := l.endings.ID(word[at:]); ok && !yield(at, id) {
				return
			}
			if r, _ := utf8.DecodeLastRuneInString(word[:at]); !l.isInEnding(r) {
				return
			}
			at -= syllableBytes
		}
	}
}

// endingColumn is the column of P(ending | c, s).
func endingColumn(c class, s sound) int { return int(c)*int(sounds) + int(s) }

// Only a word's last letters tell its splits apart, and the product over many
// would underflow. So skippedLetters stands for all before the last scoredBytes.
const (
	scoredBytes    = syllableBytes * (longestEnding + 4)
	skippedLetters = 1e-12
)

// split reads a word as one eojeol.
func (l *Lexicon) split(word string) Eojeol {
	best := Eojeol{Stem: word, known: l.stems.Get(word)}
	if best.label() == labelWhole {
		return best
	}
	asWhole := best.known
	start := max(0, len(word)-scoredBytes)
	for back := 1; back < utf8.UTFMax && start > 0 && !utf8.RuneStart(word[start]); back++ {
		start--
	}
	var newWeights [scoredBytes + utf8.UTFMax][classes]float64
	l.weighAsNew(newWeights[:], word[start:])

	bestScore := 0.0
	for at, ending := range l.cuts(word) {
		stem, known := word[:at], asWhole
		chances, sound := l.endings.Row(ending), lastSound(stem)
		if chances[endingColumn(noun, sound)] == 0 && chances[endingColumn(verb, sound)] == 0 {
			continue
		}
		if at < len(word) {
			known = l.stems.Get(stem)
		}
		for c := range classes {
			weight := newWeights[at-start][c]
			if start > 0 {
				weight *= skippedLetters
			}
			if known != nil {
				weight += float64(known[c])
			}
			score := weight * float64(chances[endingColumn(c, sound)])
			if score > bestScore && !l.barredClasses(stem)[c] {
				best, bestScore = Eojeol{stem, word[at:], c, known}, score
			}
		}
	}
	return best
}

// barredClasses reports for each class whether a stem's last one or two
// syllables rule it out. The longer tail decides.
func (l *Lexicon) barredClasses(stem string) (barred [classes]bool) {
	if r, _ := utf8.DecodeLastRuneInString(stem); !IsSyllable(r) || !l.factsOf(r).endsTail {
		return barred
	}
	for at := len(stem) - syllableBytes; at >= max(0, len(stem)-2*syllableBytes); at -= syllableBytes {
		for c, syllablesBefore := range l.tails.Get(stem[at:]) {
			if syllablesBefore > 0 {
				barred[c] = utf8.RuneCountInString(stem[:at]) >= int(syllablesBefore)
			}
		}
	}
	return barred
}

// weighAsNew sets weights[n][c] to new(c)·P(word[:n]'s letters | c).
func (l *Lexicon) weighAsNew(weights [][classes]float64, word string) {
	prior := l.letters.Get(newStems)
	soFar := [classes]float64{float64(prior[noun]), float64(prior[verb])}
	for at := 0; at < len(word); {
		r, size := utf8.DecodeRuneInString(word[at:])
		chances := l.letters.Row(l.letterID(r, word[at:at+size]))
		at += size
		for c := range classes {
			weights[at][c] = soFar[c] * float64(chances[classes+c])
			soFar[c] *= float64(chances[c])
		}
	}
}

// HasNoun reports whether an eojeol's stem is a noun: one that the corpus shows
// with particles, a compound of such, or a new stem before a core particle.
func (l *Lexicon) HasNoun(e Eojeol) bool {
	isLoneParticle := e.Ending == "" && len(e.Stem) == syllableBytes && l.IsEnding(e.Stem)
	isWholeWord := e.Ending == "" && e.label() == labelWhole
	if e.class != noun || isLoneParticle || isWholeWord || e.label() == labelFunctionNoun || !HasSyllable(e.Stem) {
		return false
	}
	return e.label() == labelNoun || len(e.Stem) > syllableBytes && isCore(e.Ending) || l.isCompound(e.Stem)
}

// IsNoun reports whether a token, seen without its ending, is a noun.
func (l *Lexicon) IsNoun(token string) bool {
	e := l.split(token)
	return e.Ending == "" && !l.IsEnding(token) && l.HasNoun(e)
}

func (l *Lexicon) hasLabel(stem string, label float32) bool {
	row := l.stems.Get(stem)
	return row != nil && row[labelColumn] == label
}

// isCompound reports whether a stem is made of known nouns of two or more syllables.
func (l *Lexicon) isCompound(stem string) bool {
	if len(stem) > longestWord {
		return false
	}
	var endsNoun [longestWord + 1]bool
	for from := range stem {
		if from > 0 && !endsNoun[from] {
			continue
		}
		for to := from + 2*syllableBytes; to <= len(stem); to += syllableBytes {
			endsNoun[to] = endsNoun[to] || l.hasLabel(stem[from:to], labelNoun)
		}
	}
	return endsNoun[len(stem)]
}
