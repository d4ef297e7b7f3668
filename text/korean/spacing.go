package korean

import (
	"math"
	"slices"
	"sync"
	"unicode/utf8"
)

// This file restores the spaces of words that were typed without them. A word
// is either one eojeol, whose stem may be a new compound or name, or a run of
// several. The Viterbi algorithm finds the best reading of each sort:
//
//	P(run)      = rate · Π P(eojeol) · nextSpace^(spaces − 1)
//	P(eojeol)   = P(stem alone), or P(stem, class) · P(ending | class, sound)
//	P(new stem) = newStem · Π P(part | not last) · P(last part)
//
// A part is a known noun or a single character. So 관광 + 공사 is a likely
// compound, while 너무 is no part of anything. rate is how often the corpus's
// writers leave a space out.

// The columns of a piece are logarithms. The first are P(stem, class), with an ending.
const (
	aloneColumn = int(classes) + iota
	innerPartColumn
	lastPartColumn
	pieceWidth
)

// runRate is the key of the piece whose first column is the rate. No word holds a space.
const runRate = "run rate"

const (
	longestPiece = 7 // characters
	// shortestRun spares new words of two syllables: most pairs of syllables are two words too.
	shortestRun = 3
)

// Logarithms of the chances that are not learned.
var (
	impossible   = float32(math.Inf(-1))
	nextSpace    = ln(0.4)
	newStem      = ln(0.05)
	newStemInRun = ln(0.002)
	newVerb      = ln(0.01) // that a new stem is a verb
	newAlone     = ln(0.5)  // that it has no ending
	hasEnding    = ln(0.65) // that a stem has one
)

func ln(x float32) float32 { return float32(math.Log(float64(x))) }

var lattices = sync.Pool{New: func() any { return &lattice{} }}

// appendByParts appends the eojeols of a word whose stem is new, or is known as
// a run. asOne is what [Lexicon.split] makes of it.
func (l *Lexicon) appendByParts(eojeols []Eojeol, word string, asOne Eojeol) []Eojeol {
	t := lattices.Get().(*lattice)
	defer lattices.Put(t)
	t.build(l, word)
	run := t.readAsRun().eojeol
	spaces := t.spacesBefore(run)
	one := t.readAsOne().eojeol
	isRun := asOne.label() == labelRunTogether || run.score-nextSpace+l.pieces.Get(runRate)[0] >= one.score
	if len(spaces) > 0 && isRun {
		from := 0
		for _, to := range append(spaces, len(word)) {
			eojeols = append(eojeols, l.split(word[from:to]))
			from = to
		}
		return eojeols
	}
	// The last part of a compound may only look like an ending, as in 도시철도.
	if at := t.positions[one.last].offset; asOne.known == nil && at > len(asOne.Stem) {
		asOne = Eojeol{Stem: word[:at], Ending: word[at:], known: l.stems.Get(word[:at])}
	}
	return append(eojeols, asOne)
}

// hasRoomForSpace reports whether a syllable comes before a stem's last character.
func hasRoomForSpace(stem string) bool {
	_, size := utf8.DecodeLastRuneInString(stem)
	return HasSyllable(stem[:len(stem)-size])
}

// lattice holds the known pieces and endings within one word.
type lattice struct {
	positions       []position // before each character, and after the last
	pieces, endings []arc      // in the order of their starts
}

// arc is a piece or an ending between two positions.
type arc struct {
	from, to int
	id       int
	row      []float32
}

// path is the best reading up to a position.
type path struct {
	score float32
	start int // the position at which its last eojeol starts
	last  int // of an eojeol, the position at which its stem ends; of a new stem, the arc of its last part
}

func (p *path) offer(score float32, start, last int) {
	if score > p.score {
		*p = path{score, start, last}
	}
}

type position struct {
	offset int
	next   rune
	sound  sound // of the character before
	// The paths that end here with an eojeol, a stem of each class, a whole new
	// stem, and a part that is not a new stem's last.
	eojeol  path
	stem    [classes]path
	newStem path
	inner   path
}

// build finds the arcs of a word. A character that is no piece is otherLetter.
func (t *lattice) build(l *Lexicon, word string) {
	t.positions, t.pieces, t.endings = t.positions[:0], t.pieces[:0], t.endings[:0]
	for offset, r := range word {
		t.positions = append(t.positions, position{offset: offset, next: r, sound: lastSound(word[:offset])})
	}
	t.positions = append(t.positions, position{offset: len(word)})
	end := len(t.positions) - 1
	between := func(from, to int) string { return word[t.positions[from].offset:t.positions[to].offset] }
	for from := range end {
		id := l.pieceID(t.positions[from].next, between(from, from+1))
		t.pieces = append(t.pieces, arc{from, from + 1, id, l.pieces.Row(id)})
		for to := from + 2; to <= min(end, from+longestPiece); to++ {
			if id, ok := l.pieces.ID(between(from, to)); ok {
				t.pieces = append(t.pieces, arc{from, to, id, l.pieces.Row(id)})
			}
		}
		for to := from + 1; from > 0 && to <= min(end, from+longestEnding) && l.isInEnding(t.positions[to-1].next); to++ {
			if id, ok := l.endings.ID(between(from, to)); ok {
				t.endings = append(t.endings, arc{from, to, id, l.endings.Row(id)})
			}
		}
	}
}

func (t *lattice) readAsOne() *position { return t.viterbi(impossible, newStem) }

func (t *lattice) readAsRun() *position { return t.viterbi(nextSpace, newStemInRun) }

// viterbi finds the best paths, given the scores of a space and of starting a
// new stem. It returns the last position.
func (t *lattice) viterbi(space, startNew float32) *position {
	none := path{score: impossible}
	for i := range t.positions {
		p := &t.positions[i]
		p.eojeol, p.stem, p.newStem, p.inner = none, [classes]path{none, none}, none, none
	}
	piece, ending := 0, 0
	for i := range t.positions {
		here := &t.positions[i]
		here.stem[noun].offer(here.newStem.score+hasEnding, here.newStem.start, 0)
		here.stem[verb].offer(here.newStem.score+newVerb, here.newStem.start, 0)
		here.eojeol.offer(here.newStem.score+newAlone, here.newStem.start, i)
		for ; ending < len(t.endings) && t.endings[ending].from == i; ending++ {
			t.followEnding(here, &t.endings[ending])
		}

		begin := impossible // an eojeol here
		if i == 0 {
			begin = 0
		} else if here.sound != foreign {
			begin = here.eojeol.score + space
		}
		beforePart := here.inner
		beforePart.offer(begin+startNew, i, 0)
		for ; piece < len(t.pieces) && t.pieces[piece].from == i; piece++ {
			row, next := t.pieces[piece].row, &t.positions[t.pieces[piece].to]
			next.eojeol.offer(begin+row[aloneColumn], i, t.pieces[piece].to)
			next.stem[noun].offer(begin+row[noun], i, 0)
			next.stem[verb].offer(begin+row[verb], i, 0)
			next.inner.offer(beforePart.score+row[innerPartColumn], beforePart.start, piece)
			next.newStem.offer(here.inner.score+row[lastPartColumn], here.inner.start, piece)
		}
	}
	return &t.positions[len(t.positions)-1]
}

func (t *lattice) followEnding(here *position, ending *arc) {
	for c, stem := range here.stem {
		chance := ending.row[endingColumn(class(c), here.sound)]
		if chance > 0 && stem.score > impossible {
			t.positions[ending.to].eojeol.offer(stem.score+ln(chance)-hasEnding, stem.start, ending.from)
		}
	}
}

// spacesBefore returns the byte offsets of the spaces on a path.
func (t *lattice) spacesBefore(p path) (offsets []int) {
	for ; p.start > 0; p = t.positions[p.start].eojeol {
		offsets = append(offsets, t.positions[p.start].offset)
	}
	slices.Reverse(offsets)
	return offsets
}
