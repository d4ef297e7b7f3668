package korean

import (
	"context"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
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
	parallelPiece = 1 << 14
)

// BytesPerWord is about the memory that [Learn] or [Score] takes for each distinct word.
const BytesPerWord = 220

// newShare is the weight of unseen stems, as a share of the distinct eojeols.
var newShare = [classes]float64{noun: 0.6, verb: 0.003}

// emptyEnding is the id of "" among the endings.
const emptyEnding = 0

// candidate is one way to split one eojeol.
type candidate struct {
	stem, ending int32
	share        [classes]float32 // of the eojeol's weight
}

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

// eojeolEntry is a distinct word of the corpus. Its candidates end where the next one's start.
type eojeolEntry struct {
	firstCandidate int32
	count, weight  float32
}

type learner struct {
	*Lexicon
	version    version
	nounCap    float32
	grammar    []float32        // the endings' chances before learning
	isCore     []bool           // by ending
	allStems   vocab.Vocabulary // of all candidates
	evidence   []evidence       // by stem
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
	l.learnSpacing(words)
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

func (l *learner) stemText(id int) string { return raw.String(l.allStems.Bytes(id)) }

func (l *learner) candidatesOf(eojeol int) []candidate {
	end := len(l.candidates)
	if eojeol+1 < len(l.eojeols) {
		end = int(l.eojeols[eojeol+1].firstCandidate)
	}
	return l.candidates[l.eojeols[eojeol].firstCandidate:end]
}

// listCandidates lists each word's splits. At first only those count that have
// a core particle, or an ending that no noun takes.
func (l *learner) listCandidates(words *vocab.Vocabulary) {
	expectedStems := words.Len() * 7 / 4
	l.allStems.Text = raw.Grow(l.allStems.Text, len(words.Text)*7/4)
	l.allStems.Reserve(expectedStems)
	l.evidence = raw.Grow(l.evidence, expectedStems)
	l.candidates = raw.Grow(l.candidates, 2*words.Len())
	l.eojeols = raw.Grow(l.eojeols, words.Len())

	whole := l.version.wholeWordSet()
	for id, count := range words.Counts {
		word := raw.String(words.Bytes(id))
		if _, isWhole := whole.ID(word); isWhole || len(word) > longestWord || !HasSyllable(word) {
			continue
		}
		weight := float32(math.Pow(float64(count), countPower))
		l.eojeols = append(l.eojeols, eojeolEntry{int32(len(l.candidates)), float32(count), weight})
		for at, ending := range l.cuts(word) {
			stem := word[:at]
			sound, barred, chances := lastSound(stem), l.barredClasses(stem), l.endings.Row(ending)
			canBe := func(c class) bool { return chances[endingColumn(c, sound)] > 0 && !barred[c] }
			if !canBe(noun) && !canBe(verb) {
				continue
			}
			c := candidate{stem: int32(l.allStems.Add(stem, 0)), ending: int32(ending)}
			if int(c.stem) == len(l.evidence) {
				l.evidence = append(l.evidence, evidence{sound: sound, barred: barred})
			}
			if !canBe(noun) {
				c.share[verb] = weight
			} else if l.isCore[ending] {
				c.share[noun] = weight
			}
			l.candidates = append(l.candidates, c)
		}
	}
}

// sumEvidence sums the candidates' shares for each stem.
func (l *learner) sumEvidence() {
	for id := range l.evidence {
		e := &l.evidence[id]
		e.withEnding, e.bare, e.withCore = [classes]float32{}, 0, 0
	}
	for _, c := range l.candidates {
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
}

// estimateEndings sets P(ending | class, sound), with the grammar as its prior.
func (l *learner) estimateEndings() {
	for i, chance := range l.grammar {
		l.endings.Values[i] = chance * grammarWeight
	}
	for _, c := range l.candidates {
		counts, sound := l.endings.Row(int(c.ending)), l.evidence[c.stem].sound
		counts[endingColumn(noun, sound)] += c.share[noun]
		counts[endingColumn(verb, sound)] += c.share[verb]
	}
	normalizeColumns(l.endings)
}

// letterRows holds the rows of the letter table by code point, for speed. Row 0
// is for otherLetter.
type letterRows [][letterWidth]float32

func (rows letterRows) of(r rune) *[letterWidth]float32 {
	if int(r) >= len(rows) {
		return &rows[0]
	}
	return &rows[r]
}

// letterColumns returns the first of the columns for the character at an offset in a stem.
func letterColumns(stem string, at int, r rune) class {
	if at+utf8.RuneLen(r) == len(stem) {
		return classes
	}
	return 0
}

// estimateLetters counts the characters of the stems, each stem at most once.
func (l *learner) estimateLetters() letterRows {
	const (
		smoothing    = 0.02
		alphabetSize = 5000
	)
	rows := make(letterRows, lastSyllable+1)
	var totals [classes]float64
	for id := range l.evidence {
		e, stem := &l.evidence[id], l.stemText(id)
		shares := [classes]float32{min(1, e.asNoun()), min(1, e.withEnding[verb])}
		for at, r := range stem {
			counts := rows.of(r)[letterColumns(stem, at, r):]
			for c, share := range shares {
				counts[c] += share
				totals[c] += float64(share)
			}
		}
	}

	l.letters = &vocab.Table{Width: letterWidth}
	for r := range rows {
		letter := string(rune(r))
		if r == 0 {
			letter = otherLetter
		} else if rows[r] == [letterWidth]float32{} {
			rows[r] = rows[0]
			continue
		}
		for column, count := range rows[r] {
			rows[r][column] = (count + smoothing) / float32(totals[column%int(classes)]+smoothing*alphabetSize)
		}
		copy(l.letters.Put(letter), rows[r][:])
	}
	prior := l.letters.Put(newStems)
	for c, share := range newShare {
		prior[c] = float32(share * float64(len(l.eojeols)+1000)) // a tiny corpus lacks most stems
	}
	return rows
}

// weighStemsAsNew sets new(c)·P(letters | c) for each stem.
func (l *learner) weighStemsAsNew(rows letterRows) {
	prior := [classes]float32(l.letters.Get(newStems))
	parallel.Ranges(0, len(l.evidence), parallelPiece, func(_, from, to int) {
		for id := from; id < to; id++ {
			stem, weights := l.stemText(id), prior
			for at, r := range stem {
				chances := rows.of(r)[letterColumns(stem, at, r):]
				weights[noun] *= chances[noun]
				weights[verb] *= chances[verb]
			}
			l.evidence[id].asNew = weights
		}
	})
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
