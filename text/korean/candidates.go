package korean

import (
	"math"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// candidate is one way to split one eojeol.
type candidate struct {
	stem, ending int32
	share        [classes]float32 // of the eojeol's weight
}

// eojeolEntry is a distinct word of the corpus. Its candidates end where the next one's start.
type eojeolEntry struct {
	firstCandidate int32
	count, weight  float32
}

// span is a stem, as its place in the text of the corpus's words above its length.
type span uint64

func (l *learner) text(s span) string { return raw.String(l.words.Text[s>>8:][:uint8(s)]) }

func (l *learner) stemText(id int) string { return l.text(l.stemSpans[id]) }

func binOf(stem string) uint { return uint(xxh3.HashString(stem) >> 57) }

// stemID finds a stem among those of all candidates.
func (l *learner) stemID(stem string) (int, bool) {
	bin := &l.firstUses[binOf(stem)%parallel.Bins]
	id, ok := bin.ID(stem)
	if !ok {
		return 0, false
	}
	return int(l.candidates[bin.Counts[id]].stem), true
}

func (l *learner) candidatesOf(eojeol int) []candidate {
	end := len(l.candidates)
	if eojeol+1 < len(l.eojeols) {
		end = int(l.eojeols[eojeol+1].firstCandidate)
	}
	return l.candidates[l.eojeols[eojeol].firstCandidate:end]
}

// listing is the candidates of a piece of the words.
type listing struct {
	eojeols    []eojeolEntry
	candidates []candidate
	stems      []span // by candidate
	// How many the pieces before it have.
	eojeolsBefore, candidatesBefore int
}

// listCandidates lists each word's splits.
func (l *learner) listCandidates(words *vocab.Vocabulary) {
	l.words = words
	whole := l.version.wholeWordSet()
	pieces := parallel.Map(words.Len(), parallelPiece, func(from, to int) listing { return l.list(from, to, whole) })
	eojeols, candidates := 0, 0
	for i := range pieces {
		p := &pieces[i]
		p.eojeolsBefore, p.candidatesBefore = eojeols, candidates
		eojeols, candidates = eojeols+len(p.eojeols), candidates+len(p.candidates)
	}
	l.eojeols, l.candidates = raw.Make[eojeolEntry](eojeols), raw.Make[candidate](candidates)
	stems := raw.Make[span](candidates)
	parallel.For(0, len(pieces), func(_, i int) {
		p := &pieces[i]
		for j, e := range p.eojeols {
			e.firstCandidate += int32(p.candidatesBefore)
			l.eojeols[p.eojeolsBefore+j] = e
		}
		copy(l.candidates[p.candidatesBefore:], p.candidates)
		copy(stems[p.candidatesBefore:], p.stems)
		*p = listing{}
	})
	l.numberStems(stems)
}

// list lists the splits of some words. At first only those count that have
// a core particle, or an ending that no noun takes.
func (l *learner) list(from, to int, whole *vocab.Vocabulary) listing {
	n := to - from
	p := listing{eojeols: make([]eojeolEntry, 0, n), candidates: make([]candidate, 0, 5*n/2), stems: make([]span, 0, 5*n/2)}
	for id := from; id < to; id++ {
		word, count := raw.String(l.words.Bytes(id)), l.words.Counts[id]
		if _, isWhole := whole.ID(word); isWhole || len(word) > longestWord || !HasSyllable(word) {
			continue
		}
		weight := float32(math.Pow(float64(count), countPower))
		p.eojeols = append(p.eojeols, eojeolEntry{int32(len(p.candidates)), float32(count), weight})
		for at, ending := range l.cuts(word) {
			stem := word[:at]
			sound, barred, chances := lastSound(stem), l.barredClasses(stem), l.endings.Row(ending)
			canBe := func(c class) bool { return chances[endingColumn(c, sound)] > 0 && !barred[c] }
			if !canBe(noun) && !canBe(verb) {
				continue
			}
			c := candidate{ending: int32(ending)}
			if !canBe(noun) {
				c.share[verb] = weight
			} else if l.isCore[ending] {
				c.share[noun] = weight
			}
			p.candidates = append(p.candidates, c)
			p.stems = append(p.stems, (span(l.words.Ends[id])-span(len(word)))<<8|span(at))
		}
	}
	return p
}

// numberStems numbers the candidates' stems in the order of their first use.
func (l *learner) numberStems(stems []span) {
	first := l.findFirstUses(stems)
	starts := parallel.Map(len(stems), parallelPiece, func(from, to int) (newStems int) {
		for i := from; i < to; i++ {
			if int(first[i]) == i {
				newStems++
			}
		}
		return newStems
	})
	total := 0
	for i, n := range starts {
		starts[i], total = total, total+n
	}
	l.evidence, l.stemSpans = raw.Make[evidence](total), raw.Make[span](total)
	parallel.Ranges(0, len(stems), parallelPiece, func(_, from, to int) {
		id := starts[from/parallelPiece]
		for i := from; i < to; i++ {
			if int(first[i]) == i {
				stem := l.text(stems[i])
				l.candidates[i].stem, l.stemSpans[id] = int32(id), stems[i]
				l.evidence[id] = evidence{sound: lastSound(stem), barred: l.barredClasses(stem)}
				id++
			}
		}
	})
	parallel.Ranges(0, len(stems), parallelPiece, func(_, from, to int) {
		for i := from; i < to; i++ {
			if int(first[i]) != i {
				l.candidates[i].stem = l.candidates[first[i]].stem
			}
		}
	})
}

// findFirstUses returns for each candidate the first one with its stem.
func (l *learner) findFirstUses(stems []span) []int32 {
	first := raw.Make[int32](len(stems))
	uses := parallel.Group(len(stems), 4*parallelPiece, func(out *parallel.Binned[int32], from, to int) {
		for i := from; i < to; i++ {
			out.Add(binOf(l.text(stems[i])), int32(i))
		}
	})
	parallel.For(0, parallel.Bins, func(_, bin int) {
		// The stems are copied first, so that their waits for memory overlap.
		list := uses(bin)
		spans, size := make([]span, len(list)), 0
		for j, i := range list {
			spans[j] = stems[i]
			size += int(uint8(stems[i]))
		}
		text := make([]byte, 0, size)
		for _, s := range spans {
			text = append(text, l.text(s)...)
		}
		table := vocab.Vocabulary{}
		table.Reserve(len(list) * 3 / 4)
		for j, i := range list {
			length, known := int(uint8(spans[j])), table.Len()
			id := table.Add(raw.String(text[:length]), 0)
			if id == known {
				table.Counts[id] = uint64(i)
			}
			first[i], text = int32(table.Counts[id]), text[length:]
		}
		l.firstUses[bin] = table
	})
	return first
}
