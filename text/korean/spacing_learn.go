package korean

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

const (
	// A noun gets this share of its count alone as a count with endings, and the reverse.
	unseenUse = 0.01
	// Before the parts of stems are counted, nouns are guessed to be this share
	// of them, and characters the rest. The guess keeps the weight partPrior.
	nounParts = 0.3
	partPrior = 0.2
	// priorRate is the rate of runs before it is measured, and is worth priorWords words.
	priorRate  = 0.007
	priorWords = 1000
	// Words that belong together meet far more often than by chance. So a stem
	// is a run unless P(stem) > collocation · P(run). A noun that may be a
	// compound or a name is given more credit.
	collocation     = 6000
	nounCollocation = 600
	// A stem is no run if it has this share of its first noun's count alone: 재미없, 인생영화.
	maxRunShare = 0.15
	// sampledStems is about how many stems are enough to count runs and parts in.
	sampledStems = 600_000
)

// learnSpacing fills the table of pieces, and labels the stems that are runs.
func (l *learner) learnSpacing(words *vocab.Vocabulary) {
	l.pieces = &vocab.Table{Width: pieceWidth}
	l.pieces.Reserve(l.stems.Len() + l.letters.Len())
	total := float32(max(1, words.Total()))
	l.countUses(words)
	l.guessParts()
	for id := range l.pieces.Len() {
		row := l.pieces.Row(id)
		for column, x := range row {
			if column <= aloneColumn {
				x /= total
			}
			row[column] = ln(x)
		}
	}

	l.indexSyllables()

	parts := partCounts{counts: make([][2]float32, l.pieces.Len())}
	runs := l.readRareStems(&parts)
	rate := (runs + priorRate*priorWords) / (total + priorWords)
	l.readKnownStems(&parts, rate)
	l.estimateParts(&parts)
	l.pieces.Put(runRate)[0] = ln(rate)
}

// countUses makes a piece of each stem, with the same id, and counts how often
// it is alone and how often it has an ending.
func (l *learner) countUses(words *vocab.Vocabulary) {
	uses := make([][aloneColumn + 1]float32, len(l.evidence))
	for i, eojeol := range l.eojeols {
		for _, c := range l.candidatesOf(i) {
			for column, share := range c.share {
				if c.ending == emptyEnding {
					column = aloneColumn
				}
				uses[c.stem][column] += share / eojeol.weight * eojeol.count
			}
		}
	}
	for id := range l.stems.Len() {
		stem := raw.String(l.stems.Bytes(id))
		row := l.pieces.Put(stem)
		var use [aloneColumn + 1]float32
		if candidate, ok := l.allStems.ID(stem); ok {
			use = uses[candidate]
		}
		if l.stems.Row(id)[labelColumn] == labelWhole { // these were no candidates
			if word, ok := words.ID(stem); ok {
				use[aloneColumn] = float32(words.Counts[word])
			}
		}
		row[noun] = use[noun] + unseenUse*use[aloneColumn]
		row[verb] = use[verb]
		row[aloneColumn] = use[aloneColumn] + unseenUse*use[noun]
	}
	for _, ending := range append(strandedEndings(), strings.Fields(boundForms)...) {
		clear(l.pieces.Get(ending))
	}
}

// guessParts lets nouns be parts by their weights, and characters by their chances.
func (l *learner) guessParts() {
	var (
		nouns []int
		sum   float32
	)
	for id := range l.stems.Len() {
		if row := l.stems.Row(id); row[labelColumn] == labelNoun && len(l.stems.Bytes(id)) > syllableBytes {
			nouns = append(nouns, id)
			sum += row[noun]
		}
	}
	for _, id := range nouns {
		row := l.pieces.Row(id)
		row[innerPartColumn] = nounParts / 2 * l.stems.Row(id)[noun] / sum
		row[lastPartColumn] = row[innerPartColumn]
	}
	for id := range l.letters.Len() {
		if letter := l.letters.Word(id); letter != newStems {
			row, chances := l.pieces.Put(letter), l.letters.Row(id)
			row[innerPartColumn] = (1 - nounParts) * chances[noun]
			row[lastPartColumn] = (1 - nounParts) * chances[classes+noun]
		}
	}
}

// partCounts counts each piece as an inner and as the last part of stems.
type partCounts struct {
	counts [][2]float32
	total  float32
}

// add counts the parts of the new stem that the lattice was last read as.
func (p *partCounts) add(t *lattice, weight float32) {
	stem := t.positions[len(t.positions)-1].newStem
	if stem.score == impossible {
		return
	}
	part := t.pieces[stem.last]
	p.counts[part.id][1] += weight
	p.total += weight
	for part.from > 0 {
		part = t.pieces[t.positions[part.from].inner.last]
		p.counts[part.id][0] += weight
		p.total += weight
	}
}

// readRareStems samples the nouns that were too rare to keep. It counts the
// parts of those that are one eojeol, and returns the number of the others.
func (l *learner) readRareStems(parts *partCounts) (runs float32) {
	var t lattice
	step := 1 + len(l.evidence)/sampledStems
	for id := 0; id < len(l.evidence); id += step {
		if e := &l.evidence[id]; e.asNoun() < 0.5 || e.total() >= minStemWeight || !hasRoomForSpace(l.stemText(id)) {
			continue
		}
		t.build(l.Lexicon, l.stemText(id))
		run := t.readAsRun().eojeol
		asOne := t.readAsOne().eojeol
		if run.start > 0 && run.score-nextSpace+ln(priorRate) > asOne.score {
			runs += float32(step)
		} else {
			parts.add(&t, float32(step))
		}
	}
	return runs
}

// readKnownStems labels the stems that are runs, such as 너무좋 in 너무좋다, and
// counts the parts of the other nouns.
func (l *learner) readKnownStems(parts *partCounts, rate float32) {
	var (
		t    lattice
		runs []int
	)
	for id := range l.stems.Len() {
		stem := raw.String(l.stems.Bytes(id))
		if utf8.RuneCountInString(stem) < shortestRun || !hasRoomForSpace(stem) || l.stems.Row(id)[labelColumn] == labelWhole {
			continue
		}
		t.build(l.Lexicon, stem)
		t.pieces = slices.DeleteFunc(t.pieces, func(a arc) bool { return a.id == id })
		if l.isRun(&t, id, rate) {
			runs = append(runs, id)
		} else if row := l.stems.Row(id); row[noun] > row[verb] {
			t.readAsOne()
			parts.add(&t, 1)
		}
	}
	for stem := range strings.FieldsSeq(shortRuns) {
		if id, ok := l.stems.ID(stem); ok {
			runs = append(runs, id)
		}
	}
	for _, id := range runs {
		l.stems.Row(id)[labelColumn] = labelRunTogether
		for column := range pieceWidth {
			l.pieces.Row(id)[column] = impossible
		}
	}
}

// isRun reports whether a stem, in its commonest use, is no more frequent than
// a run of known words would be. The lattice holds the stem's other pieces.
func (l *learner) isRun(t *lattice, id int, rate float32) bool {
	end, uses := t.viterbi(nextSpace, impossible), l.pieces.Row(id)
	own, run, isVerb := uses[aloneColumn], end.eojeol, false
	for c := range classes {
		if uses[c] > own {
			own, run, isVerb = uses[c], end.stem[c], c == verb
		}
	}
	if run.start == 0 {
		return false
	}
	first := run
	for t.positions[first.start].eojeol.start > 0 {
		first = t.positions[first.start].eojeol
	}
	firstEnd := &t.positions[first.start]
	stem := raw.String(l.stems.Bytes(id))
	startsWithNoun := l.hasLabel(stem[:firstEnd.offset], labelNoun)
	if startsWithNoun && own > firstEnd.eojeol.score+ln(maxRunShare) {
		return false
	}
	factor := float32(collocation)
	if !isVerb && (startsWithNoun || firstEnd.offset == syllableBytes) {
		factor = nounCollocation
	}
	return own < run.score-nextSpace+ln(rate*factor)
}

// estimateParts mixes the counts of the parts with the guess.
func (l *learner) estimateParts(parts *partCounts) {
	for id, counts := range parts.counts {
		chances := l.pieces.Row(id)[innerPartColumn:]
		for i, count := range counts {
			if chances[i] > impossible {
				guess := float32(math.Exp(float64(chances[i])))
				chances[i] = ln(partPrior*guess + (1-partPrior)*count/max(1, parts.total))
			}
		}
	}
}
