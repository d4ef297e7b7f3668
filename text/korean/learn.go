package korean

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/vocab"
)

const (
	rounds = 3
	// An eojeol seen n times weighs n^countPower, because many different
	// endings say more for a stem than one frequent ending does.
	countPower = 0.7
	// A noun's weight is at most 1 + nounCap · its weight with core particles.
	// Adverbs stand alone too, and 나중에 takes 도, but neither takes 를.
	nounCap = 20
	// grammarWeight is how many eojeols the grammar's guesses are worth.
	grammarWeight = 2000

	// parallelPiece is how many items a worker takes at a time.
	parallelPiece = 1 << 12
)

// BytesPerWord is about the memory that [Learn] or [Score] takes for each distinct word.
const BytesPerWord = 220

// newShare is the weight of unseen stems, as a share of the distinct eojeols.
var newShare = [classes]float64{noun: 0.6, verb: 0.003}

// emptyEnding is the id of "" among the endings.
const emptyEnding = 0

// evidence is what the eojeols say about one stem.
type evidence struct {
	withEnding [classes]float32 // the weight of the eojeols with an ending
	bare       float32          // the weight as a noun without an ending
	withCore   float32          // the weight as a noun with a core particle
	asNew      [classes]float32 // new(c)·P(letters | c)
	sound      sound
	barred     [classes]bool
}

// weight is weight(L, c) in the formula of [Lexicon].
func (l *learner) weight(e *evidence, c class) float32 {
	if c == noun {
		return min(e.asNoun(), l.nounCap*e.withCore+1)
	}
	return e.withEnding[c]
}

func (e *evidence) asNoun() float32 { return e.withEnding[noun] + e.bare }

func (e *evidence) total() float32 { return e.asNoun() + e.withEnding[verb] }

type learner struct {
	*Lexicon
	version version
	nounCap float32
	grammar []float32 // the endings' chances before learning
	isCore  []bool    // by ending
	words   *vocab.Vocabulary
	// firstUses holds the stems of all candidates by [binOf], each with its first candidate in place of a count.
	firstUses  [parallel.Bins]vocab.Vocabulary
	stemSpans  []span     // by stem
	evidence   []evidence // by stem
	candidates []candidate
	eojeols    []eojeolEntry
}

// Learn finds the stems of a corpus's distinct words, by expectation
// maximisation. A word is split by the evidence of the other words alone:
// left to itself, each would be its own best stem.
func Learn(ctx context.Context, words *vocab.Vocabulary) (*Lexicon, error) {
	l := newLearner(currentVersion, barredTails, nounCap)
	l.listCandidates(words)
	if err := l.learnStems(ctx, rounds); err != nil {
		return nil, err
	}
	l.learnSpacing()
	return l.Lexicon, ctx.Err()
}

func newLearner(v version, tails [classes]string, nounCap float32) *learner {
	l := &learner{Lexicon: &Lexicon{endings: v.endingTable(), tails: tailTable(tails)}, version: v, nounCap: nounCap}
	l.grammar = slices.Clone(l.endings.Values)
	for id := range l.endings.Len() {
		l.isCore = append(l.isCore, isCore(l.endings.Word(id)))
	}
	l.indexSyllables()
	return l
}

// learnStems fills the lexicon's tables, but for the pieces, from the candidates.
func (l *learner) learnStems(ctx context.Context, rounds int) error {
	l.sumEvidence()
	for range rounds {
		if err := ctx.Err(); err != nil {
			return err
		}
		l.weighStemsAsNew(l.estimateLetters())
		l.shareOut()
		l.sumEvidence()
		l.estimateEndings()
	}
	l.estimateLetters()
	l.keepStems()
	return nil
}

// eachByStem visits the candidates on all cores, and those of one stem in order.
func (l *learner) eachByStem(visit func(candidates []candidate)) {
	parallel.Shuffle(len(l.candidates), parallelPiece, func(out *parallel.Binned[candidate], from, to int) {
		for _, c := range l.candidates[from:to] {
			out.Add(stemBin(c.stem), c)
		}
	}, func(_ int, candidates []candidate) { visit(candidates) })
}

// stemBin keeps neighbouring stems, which share cache lines, on one core.
func stemBin(stem int32) uint { return uint(stem) / 64 }

// sumEvidence sums the candidates' shares for each stem.
func (l *learner) sumEvidence() {
	parallel.Ranges(0, len(l.evidence), parallelPiece, func(_, from, to int) {
		for id := from; id < to; id++ {
			e := &l.evidence[id]
			e.withEnding, e.bare, e.withCore = [classes]float32{}, 0, 0
		}
	})
	l.eachByStem(func(candidates []candidate) {
		for _, c := range candidates {
			e := &l.evidence[c.stem]
			if c.ending == emptyEnding {
				e.bare += c.share[noun]
				continue
			}
			e.withEnding[noun] += c.share[noun]
			e.withEnding[verb] += c.share[verb]
			if l.isCore[c.ending] {
				e.withCore += c.share[noun]
			}
		}
	})
}

// estimateEndings sets P(ending | class, sound), with the grammar as its prior.
func (l *learner) estimateEndings() {
	counts := newSums(l.endings.Len() * int(sounds))
	each := func(visit func(count *float32, value int)) {
		for sum := range l.endings.Len() * int(sounds) {
			ending, s := sum/int(sounds), sound(sum%int(sounds))
			for c := range classes {
				visit(&counts.at(uint32(sum))[c], ending*endingWidth+endingColumn(c, s))
			}
		}
	}
	each(func(count *float32, value int) { *count = l.grammar[value] * grammarWeight })
	parallel.Shuffle(len(l.candidates), parallelPiece, func(out *parallel.Binned[term], from, to int) {
		var stemSounds [parallelPiece]sound // loaded first, so that the waits for memory overlap
		for i, c := range l.candidates[from:to] {
			stemSounds[i] = l.evidence[c.stem].sound
		}
		for i, c := range l.candidates[from:to] {
			sum := uint32(c.ending)*uint32(sounds) + uint32(stemSounds[i])
			out.Add(uint(sum), term{sum, c.share})
		}
	}, counts.add)
	each(func(count *float32, value int) { l.endings.Values[value] = *count })
	normalizeColumns(l.endings)
}

// shareOut is the expectation step: it divides each eojeol's weight among its candidates.
func (l *learner) shareOut() {
	const underflow = 1e-35 // of a word too long to say anything
	parallel.Ranges(0, len(l.eojeols), parallelPiece, func(_, from, to int) {
		for i := from; i < to; i++ {
			candidates, sum := l.candidatesOf(i), float32(0)
			for j := range candidates {
				c := &candidates[j]
				c.share = l.scoreByOthers(c)
				if l.version == firstVersion { // its rounding can tip a split
					sum = sum + c.share[noun] + c.share[verb]
				} else {
					sum += c.share[noun] + c.share[verb]
				}
			}
			for j := 0; j < len(candidates) && sum > underflow; j++ {
				for c, score := range candidates[j].share {
					candidates[j].share[c] = score / sum * l.eojeols[i].weight
				}
			}
		}
	})
}

// scoreByOthers scores a candidate without its own eojeol's evidence. What is
// left of the stem's weight comes from the other endings, hence p/(1 − p).
func (l *learner) scoreByOthers(c *candidate) (scores [classes]float32) {
	others := l.evidence[c.stem]
	if l.isCore[c.ending] {
		others.withCore = max(0, others.withCore-c.share[noun])
	}
	if c.ending == emptyEnding {
		others.bare = 0
	} else {
		others.withEnding[noun] = max(0, others.withEnding[noun]-c.share[noun])
		others.withEnding[verb] = max(0, others.withEnding[verb]-c.share[verb])
	}
	chances := l.endings.Row(int(c.ending))
	for k := range classes {
		if !others.barred[k] {
			p := chances[endingColumn(k, others.sound)]
			scores[k] = (l.weight(&others, k) + others.asNew[k]) * p / (1.01 - p)
		}
	}
	return scores
}
