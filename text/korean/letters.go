package korean

import (
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/vocab"
)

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
	totals := l.countLetters(rows)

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

// countLetters fills rows with counts, and returns their totals.
func (l *learner) countLetters(rows letterRows) (totals [classes]float64) {
	counts := newSums(2 * len(rows)) // within a stem, and at its end
	pieceTotals := make([][classes]float64, len(l.evidence)/parallelPiece+1)
	parallel.Shuffle(len(l.evidence), parallelPiece, func(out *parallel.Binned[term], from, to int) {
		var nouns, verbs float64
		for id := from; id < to; id++ {
			e, stem := &l.evidence[id], l.stemText(id)
			shares := [classes]float32{min(1, e.asNoun()), min(1, e.withEnding[verb])}
			if shares == [classes]float32{} {
				continue
			}
			for at, r := range stem {
				sum := uint32(letterColumns(stem, at, r) / classes)
				if int(r) < len(rows) {
					sum += 2 * uint32(r)
				}
				out.Add(uint(sum), term{sum, shares})
				nouns, verbs = nouns+float64(shares[noun]), verbs+float64(shares[verb])
			}
		}
		pieceTotals[from/parallelPiece] = [classes]float64{nouns, verbs}
	}, counts.add)
	for r := range rows {
		copy(rows[r][:], counts.at(2 * uint32(r))[:])
		copy(rows[r][classes:], counts.at(2*uint32(r) + 1)[:])
	}
	for _, piece := range pieceTotals {
		totals[noun], totals[verb] = totals[noun]+piece[noun], totals[verb]+piece[verb]
	}
	return totals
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
