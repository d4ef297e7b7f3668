package korean

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/vocab"
)

// This file turns the grammar into the tables that learning starts from.

var core = vocab.Of(strings.Fields(coreParticles)...)

func isCore(ending string) bool {
	_, ok := core.ID(ending)
	return ok
}

func grammar() *vocab.Table {
	t := &vocab.Table{Width: EndingWidth}
	t.Put("")
	for c, list := range [classes][]form{nounEndings(), append(verbEndings(), form{"", afterAnyHangul &^ (1 << past), 0.1})} {
		for _, f := range list {
			if utf8.RuneCountInString(f.text) > longestEnding {
				continue
			}
			row := t.Put(f.text)
			for s := range sounds {
				if f.after.has(s) {
					row[c*int(sounds)+int(s)] += float32(f.weight)
				}
			}
		}
	}
	normalize(t.Values, EndingWidth)
	return t
}

func tails() *vocab.Table {
	t := &vocab.Table{Width: TailWidth}
	for c, list := range barredTails {
		for _, f := range forms(0, 1, list) {
			t.Put(f.text)[c] = float32(f.weight)
		}
	}
	return t
}

// normalize scales each column to a sum of 1.
func normalize(values []float32, width int) {
	totals := make([]float64, width)
	for i, x := range values {
		totals[i%width] += float64(x)
	}
	for i := range values {
		if values[i] > 0 {
			values[i] /= float32(totals[i%width])
		}
	}
}

// wholeWordSet adds to wholeWords the common endings that punctuation can leave
// standing alone, as in 서울(수도)에서.
func wholeWordSet() *vocab.Vocabulary {
	set := vocab.Of(strings.Fields(wholeWords)...)
	for _, f := range slices.Concat(particles(), forms(0, 1, "이다 이며 이고 이라고 라고 이라는 라는")) {
		if f.weight >= 1e-3 && len(f.text) > 3 && f.text != "보다" {
			set.Add(f.text, 0)
		}
	}
	return set
}
