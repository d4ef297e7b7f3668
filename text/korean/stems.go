package korean

import (
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/vocab"
)

const (
	// minStemWeight keeps the stems that weigh more than a single rare word.
	minStemWeight = 1.5
	// A stem that is a noun and a particle, as 행동만 in 행동만이, is kept only
	// if it has this share of the noun's weight.
	minParticleStemShare = 0.05
	// A noun of one syllable keeps this share of its weight, since it starts other nouns, as 회 does 회의.
	oneSyllableCredit = 0.4
)

// keepStems fills the table of stems, and labels the nouns.
func (l *learner) keepStems() {
	endingKinds := make([]int32, len(l.evidence))
	asObject := make([]float32, len(l.evidence))
	eul, _ := l.endings.ID("을")
	reul, _ := l.endings.ID("를")
	l.eachByStem(func(candidates []candidate) {
		for _, c := range candidates {
			if c.ending != emptyEnding && c.share[noun] > 0.5 {
				endingKinds[c.stem]++
			}
			if int(c.ending) == eul || int(c.ending) == reul {
				asObject[c.stem] += c.share[noun]
			}
		}
	})
	isCurrent := l.version == currentVersion
	kept := slices.Concat(parallel.Map(len(l.evidence), parallelPiece, func(from, to int) (kept []int32) {
		for id := from; id < to; id++ {
			weight := l.evidence[id].total()
			if isDropped := weight < minStemWeight || isCurrent && weight < minParticleStemShare*l.weightWithoutParticle(l.stemText(id)); !isDropped {
				kept = append(kept, int32(id))
			}
		}
		return kept
	})...)
	l.stems = &vocab.Table{Width: stemWidth, Values: make([]float32, len(kept)*stemWidth)}
	l.stems.Vocabulary = *vocab.OfDistinct(len(kept), func(i int) (string, uint64) { return l.stemText(int(kept[i])), 0 })
	parallel.Ranges(0, len(kept), parallelPiece, func(_, from, to int) {
		for i := from; i < to; i++ {
			id, row := int(kept[i]), l.stems.Row(i)
			e, stem := &l.evidence[id], l.stemText(id)
			row[noun], row[verb] = l.weight(e, noun), l.weight(e, verb)
			if isCurrent && len(stem) == syllableBytes {
				row[noun] *= oneSyllableCredit
			}
			takesParticles := e.withCore > 0.15*(e.total()-e.bare) && e.withCore > 0.01*e.total()
			// One syllable starts many other words, so only an object particle proves it.
			isProven := len(stem) > syllableBytes || endingKinds[id] >= 2 && asObject[id] > 0.02*e.total()
			if takesParticles && isProven {
				row[labelColumn] = labelNoun
			}
		}
	})
	for stem := range strings.FieldsSeq(l.version.added(functionNouns)) {
		l.stems.Put(stem)[labelColumn] = labelFunctionNoun
	}
	whole := l.version.wholeWordSet()
	for id := range whole.Len() {
		l.stems.Put(whole.Word(id))[labelColumn] = labelWhole
	}
}

// weightWithoutParticle returns the weight of the noun that is left when a
// particle comes off a stem, or 0 if the stem does not end in one.
func (l *learner) weightWithoutParticle(stem string) float32 {
	at := len(stem) - syllableBytes
	if at < 2*syllableBytes || !takesParticle(stem[:at], stem[at:]) {
		return 0
	}
	id, ok := l.stemID(stem[:at])
	if !ok {
		return 0
	}
	return l.weight(&l.evidence[id], noun)
}
