package korean

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/parallel"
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
func (l *learner) learnSpacing() {
	l.pieces = &vocab.Table{Vocabulary: *l.stems.Clone(), Width: pieceWidth}
	l.pieces.Reserve(l.stems.Len() + l.letters.Len())
	l.pieces.Values = make([]float32, l.stems.Len()*pieceWidth, (l.stems.Len()+l.letters.Len()+1)*pieceWidth)
	total := float32(max(1, l.words.Total()))
	l.countUses()
	l.guessParts()
	parallel.Ranges(0, l.pieces.Len(), parallelPiece, func(_, from, to int) {
		for id := from; id < to; id++ {
			row := l.pieces.Row(id)
			for column, x := range row {
				if column <= aloneColumn {
					x /= total
				}
				row[column] = ln(x)
			}
		}
	})
	l.indexSyllables()

	parts := partCounts{counts: make([][2]float32, l.pieces.Len())}
	runs := l.readRareStems(&parts)
	rate := (runs + priorRate*priorWords) / (total + priorWords)
	l.readKnownStems(&parts, rate)
	l.estimateParts(&parts)
	l.pieces.Put(runRate)[0] = ln(rate)
}

// countUses counts how often each stem is alone and how often it has an ending. A stem's piece has its id.
func (l *learner) countUses() {
	uses := make([][aloneColumn + 1]float32, len(l.evidence))
	parallel.Shuffle(len(l.eojeols), parallelPiece, func(out *parallel.Binned[candidate], from, to int) {
		for i := from; i < to; i++ {
			for _, c := range l.candidatesOf(i) {
				for k, share := range c.share {
					c.share[k] = share / l.eojeols[i].weight * l.eojeols[i].count
				}
				out.Add(stemBin(c.stem), c)
			}
		}
	}, func(_ int, candidates []candidate) {
		for _, c := range candidates {
			for column, count := range c.share {
				if c.ending == emptyEnding {
					column = aloneColumn
				}
				uses[c.stem][column] += count
			}
		}
	})
	parallel.Ranges(0, l.stems.Len(), parallelPiece, func(_, from, to int) {
		for id := from; id < to; id++ {
			stem, row := raw.String(l.stems.Bytes(id)), l.pieces.Row(id)
			var use [aloneColumn + 1]float32
			if candidate, ok := l.stemID(stem); ok {
				use = uses[candidate]
			}
			if l.stems.Row(id)[labelColumn] == labelWhole { // these were no candidates
				if word, ok := l.words.ID(stem); ok {
					use[aloneColumn] = float32(l.words.Counts[word])
				}
			}
			row[noun] = use[noun] + unseenUse*use[aloneColumn]
			row[verb] = use[verb]
			row[aloneColumn] = use[aloneColumn] + unseenUse*use[noun]
		}
	})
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

// reading is what the lattice makes of some stems.
type reading struct {
	runs  []int    // their ids
	parts []uint32 // of the others: twice the id of each piece, plus 1 if it is last
}

// addParts adds the parts of the new stem that the lattice was last read as.
func (r *reading) addParts(t *lattice) {
	stem := t.positions[len(t.positions)-1].newStem
	if stem.score == impossible {
		return
	}
	part := t.pieces[stem.last]
	r.parts = append(r.parts, 2*uint32(part.id)+1)
	for part.from > 0 {
		part = t.pieces[t.positions[part.from].inner.last]
		r.parts = append(r.parts, 2*uint32(part.id))
	}
}

// read has all cores read every step-th of n stems. It counts the parts that they find, and returns the runs.
func (p *partCounts) read(n, step int, read func(r *reading, t *lattice, id int)) (runs []int) {
	readings := parallel.Map(n, step*parallelPiece/4, func(from, to int) (r reading) {
		var t lattice
		for id := from; id < to; id += step {
			read(&r, &t, id)
		}
		return r
	})
	for _, r := range readings {
		runs = append(runs, r.runs...)
		for _, part := range r.parts {
			p.counts[part/2][part%2] += float32(step)
			p.total += float32(step)
		}
	}
	return runs
}

// readRareStems samples the nouns that were too rare to keep. It counts the
// parts of those that are one eojeol, and returns the number of the others.
func (l *learner) readRareStems(parts *partCounts) float32 {
	step := 1 + len(l.evidence)/sampledStems
	runs := parts.read(len(l.evidence), step, func(r *reading, t *lattice, id int) {
		if e := &l.evidence[id]; e.asNoun() < 0.5 || e.total() >= minStemWeight || !hasRoomForSpace(l.stemText(id)) {
			return
		}
		t.build(l.Lexicon, l.stemText(id))
		run := t.readAsRun().eojeol
		asOne := t.readAsOne().eojeol
		if run.start > 0 && run.score-nextSpace+ln(priorRate) > asOne.score {
			r.runs = append(r.runs, id)
		} else {
			r.addParts(t)
		}
	})
	return float32(step * len(runs))
}

// readKnownStems labels the stems that are runs, such as 너무좋 in 너무좋다, and
// counts the parts of the other nouns.
func (l *learner) readKnownStems(parts *partCounts, rate float32) {
	runs := parts.read(l.stems.Len(), 1, func(r *reading, t *lattice, id int) {
		stem := raw.String(l.stems.Bytes(id))
		if utf8.RuneCountInString(stem) < shortestRun || !hasRoomForSpace(stem) || l.stems.Row(id)[labelColumn] == labelWhole {
			return
		}
		t.build(l.Lexicon, stem)
		t.pieces = slices.DeleteFunc(t.pieces, func(a arc) bool { return a.id == id })
		if l.isRun(t, id, rate) {
			r.runs = append(r.runs, id)
		} else if row := l.stems.Row(id); row[noun] > row[verb] {
			t.readAsOne()
			r.addParts(t)
		}
	})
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
	parallel.Ranges(0, len(parts.counts), parallelPiece, func(_, from, to int) {
		for id := from; id < to; id++ {
			chances := l.pieces.Row(id)[innerPartColumn:]
			for i, count := range parts.counts[id] {
				if chances[i] > impossible {
					guess := float32(math.Exp(float64(chances[i])))
					chances[i] = ln(partPrior*guess + (1-partPrior)*count/max(1, parts.total))
				}
			}
		}
	})
}
