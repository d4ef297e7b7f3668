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

// What learning is tuned by.
const (
	rounds = 4
	// damping: an eojeol seen n times weighs n^damping, because many
	// different endings say more for a stem than one frequent ending does.
	damping = 0.7
	// A noun's weight is capped at credit times its weight with core particles,
	// plus one. Adverbs stand alone too, and 나중에 takes 도, but neither takes 를.
	credit = 8
	// grammarWeight is how many eojeols the grammar's guesses are worth.
	grammarWeight = 2000
	// lightest is the least weight of a stem that is kept.
	lightest = 1.5
)

// BytesPerWord is about the memory that [Learn] or [Score] takes for each distinct word.
const BytesPerWord = 220

// newShare is the weight of unseen stems, as a share of the distinct eojeols.
var newShare = [classes]float64{0.6, 0.003}

// candidate is one way to split one eojeol.
type candidate struct {
	stem, ending int32
	share        [classes]float32 // of the eojeol's weight
}

// evidence is what the eojeols say about one stem.
type evidence struct {
	weight     [classes]float32 // from eojeols with an ending
	bare, core float32          // the noun weight without an ending, and with a core particle
	novel      [classes]float32
	sound      sound
	barred     [classes]bool
}

type learner struct {
	Lexicon
	grammar    []float32 // like Endings.Values
	isCore     []bool    // for each ending
	stems      vocab.Vocabulary
	evidence   []evidence
	candidates []candidate
	starts     []int32 // eojeol i has candidates[starts[i]:starts[i+1]]
	weights    []float32
}

// Learn finds the stems of a corpus's distinct words, by expectation
// maximisation. A word is split by the evidence of the other words alone:
// left to itself, each would be its own best stem.
func Learn(ctx context.Context, words *vocab.Vocabulary) (*Lexicon, error) {
	l := &learner{}
	l.Endings, l.Tails = grammar(), tails()
	l.grammar = slices.Clone(l.Endings.Values)
	for id := range l.Endings.Len() {
		l.isCore = append(l.isCore, isCore(l.Endings.Word(id)))
	}
	l.list(words)
	for round := range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l.maximise(round == 0)
		l.expect()
	}
	l.maximise(false)
	l.keepStems()
	return &Lexicon{l.Stems, l.Endings, l.Letters, l.Tails}, nil
}

// list finds the candidates. At first only those with a core particle count.
func (l *learner) list(words *vocab.Vocabulary) {
	whole := wholeWordSet()
	l.stems.Text = raw.Grow(l.stems.Text, len(words.Text)*7/4)
	l.stems.Reserve(words.Len() * 7 / 4)
	l.candidates, l.evidence = raw.Grow(l.candidates, 2*words.Len()), raw.Grow(l.evidence, words.Len()*7/4)
	for id := range words.Len() {
		word := raw.String(words.Bytes(id))
		if _, isWhole := whole.ID(word); isWhole || len(word) > longestWord || !HasSyllable(word) {
			continue
		}
		weight := float32(math.Pow(float64(words.Counts[id]), damping))
		l.starts, l.weights = append(l.starts, int32(len(l.candidates))), append(l.weights, weight)
		for at, ending := range cuts(l.Endings, word) {
			s, barred, chances := lastSound(word[:at]), l.barred(word[:at]), l.Endings.Row(ending)
			asNoun, asVerb := chances[s] > 0 && !barred[noun], chances[sounds+s] > 0 && !barred[verb]
			if !asNoun && !asVerb {
				continue
			}
			c := candidate{stem: int32(l.stems.Add(word[:at], 0)), ending: int32(ending)}
			if int(c.stem) == len(l.evidence) {
				l.evidence = append(l.evidence, evidence{sound: s, barred: barred})
			}
			if !asNoun {
				c.share[verb] = weight
			} else if l.isCore[ending] {
				c.share[noun] = weight
			}
			l.candidates = append(l.candidates, c)
		}
	}
	l.starts = append(l.starts, int32(len(l.candidates)))
}

// maximise sums the shares into the stems' evidence, and estimates the chances
// of endings and of letters.
func (l *learner) maximise(first bool) {
	for i := range l.evidence {
		e := &l.evidence[i]
		e.weight, e.bare, e.core = [classes]float32{}, 0, 0
	}
	counts := l.Endings.Values
	for i, chance := range l.grammar {
		counts[i] = chance * grammarWeight
	}
	for _, c := range l.candidates {
		e := &l.evidence[c.stem]
		if l.isCore[c.ending] {
			e.core += c.share[noun]
		}
		for k, share := range c.share {
			if c.ending == 0 && class(k) == noun {
				e.bare += share
			} else if c.ending != 0 {
				e.weight[k] += share
			}
			if !first {
				counts[int(c.ending)*EndingWidth+k*int(sounds)+int(e.sound)] += share
			}
		}
	}
	normalize(counts, EndingWidth)
	l.estimateLetters()
}

// estimateLetters counts the characters of the stems, each stem at most once.
func (l *learner) estimateLetters() {
	const smoothing = 0.02
	counts := make([][LetterWidth]float32, '힣'+1) // later characters share index 0
	index := func(r rune) rune {
		if r > '힣' {
			return 0
		}
		return r
	}
	var totals [classes]float64
	for id, e := range l.evidence {
		shares := [classes]float32{min(1, e.weight[noun]+e.bare), min(1, e.weight[verb])}
		stem := raw.String(l.stems.Bytes(id))
		for at, r := range stem {
			column := 0
			if at+utf8.RuneLen(r) == len(stem) {
				column = int(classes)
			}
			for k, share := range shares {
				counts[index(r)][column+k] += share
				totals[k] += float64(share)
			}
		}
	}
	l.Letters = &vocab.Table{Width: LetterWidth}
	for r := range counts {
		row, letter := &counts[r], otherLetter
		if r > 0 && *row == [LetterWidth]float32{} {
			continue // no stem that carries weight has it
		}
		if r > 0 {
			letter = string(rune(r))
		}
		for i := range row {
			row[i] = (row[i] + smoothing) / float32(totals[i%int(classes)]+smoothing*5000)
		}
		copy(l.Letters.Put(letter), row[:])
	}
	weights := l.Letters.Put(newStems)
	for k, share := range newShare {
		weights[k] = float32(share * float64(len(l.weights)+1000))
	}
	parallel.Ranges(0, len(l.evidence), 1<<14, func(_, from, to int) {
		for id := from; id < to; id++ {
			stem, novel := raw.String(l.stems.Bytes(id)), [classes]float32(weights)
			for at, r := range stem {
				row := counts[index(r)][:]
				if row[0] == 0 {
					row = counts[0][:]
				}
				if at+utf8.RuneLen(r) == len(stem) {
					row = row[classes:]
				}
				novel[noun] *= row[noun]
				novel[verb] *= row[verb]
			}
			l.evidence[id].novel = novel
		}
	})
}

func (e evidence) total(c class) float32 {
	if c == noun {
		return min(e.weight[noun]+e.bare, credit*e.core+1)
	}
	return e.weight[c]
}

// expect shares out each eojeol's weight among its candidates.
func (l *learner) expect() {
	parallel.Ranges(0, len(l.weights), 1<<14, func(_, from, to int) {
		for i := from; i < to; i++ {
			candidates, sum := l.candidates[l.starts[i]:l.starts[i+1]], float32(0)
			for j := range candidates {
				c := &candidates[j]
				others, chances := l.evidence[c.stem], l.Endings.Row(int(c.ending))
				if l.isCore[c.ending] {
					others.core = max(0, others.core-c.share[noun])
				}
				if c.ending == 0 {
					others.bare = 0
				} else {
					for k, share := range c.share {
						others.weight[k] = max(0, others.weight[k]-share)
					}
				}
				for k := range classes {
					chance := chances[int(k)*int(sounds)+int(others.sound)]
					if others.barred[k] {
						chance = 0
					}
					c.share[k] = (others.total(k) + others.novel[k]) * chance / (1.01 - chance)
					sum += c.share[k]
				}
			}
			for j := range candidates {
				for k := range classes {
					if sum > 1e-35 { // else too long a word to say anything
						candidates[j].share[k] = candidates[j].share[k] / sum * l.weights[i]
					}
				}
			}
		}
	})
}

// keepStems keeps the stems that weigh more than a single rare word, and
// judges which are nouns: those that mostly are, and that take particles.
func (l *learner) keepStems() {
	kinds := make([]int, len(l.evidence)) // of particles
	object := make([]float32, len(l.evidence))
	eul, _ := l.Endings.ID("을")
	reul, _ := l.Endings.ID("를")
	for _, c := range l.candidates {
		if c.ending != 0 && c.share[noun] > 0.5 {
			kinds[c.stem]++
		}
		if int(c.ending) == eul || int(c.ending) == reul {
			object[c.stem] += c.share[noun]
		}
	}
	l.Stems = &vocab.Table{Width: StemWidth}
	for id, e := range l.evidence {
		all := e.weight[noun] + e.bare + e.weight[verb]
		if all < lightest {
			continue
		}
		row := l.Stems.Put(raw.String(l.stems.Bytes(id)))
		row[noun], row[verb] = e.total(noun), e.total(verb)
		// One syllable starts many other words, so only an object particle proves it.
		takesParticles := e.core > 0.15*(all-e.bare) && e.core > 0.01*all
		if takesParticles && (len(l.stems.Bytes(id)) > 3 || kinds[id] >= 2 && object[id] > 0.02*all) {
			row[verdict] = isNoun
		}
	}
	whole := wholeWordSet()
	for id := range whole.Len() {
		l.Stems.Put(whole.Word(id))[verdict] = isWhole
	}
}
