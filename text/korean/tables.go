package korean

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/vocab"
)

// This file turns the grammar into the tables that learning starts from.

var coreParticleList = strings.Fields(coreParticles)

func isCore(ending string) bool { return slices.Contains(coreParticleList, ending) }

// takesParticle reports whether s is one of innerParticles, in the form that fits a noun.
func takesParticle(noun, s string) bool {
	return slices.ContainsFunc(innerParticles, func(f form) bool { return f.text == s && f.after.has(lastSound(noun)) })
}

func (v version) endingTable() *vocab.Table {
	table := &vocab.Table{Width: endingWidth}
	table.Put("")
	bareVerb := form{"", afterAnyHangul &^ (1 << past), 0.1}
	for c, list := range [classes][]form{noun: v.nounEndings(), verb: append(v.verbEndings(), bareVerb)} {
		for _, f := range list {
			if utf8.RuneCountInString(f.text) > longestEnding {
				continue
			}
			row := table.Put(f.text)
			for s := range sounds {
				if f.after.has(s) {
					row[endingColumn(class(c), s)] += float32(f.weight)
				}
			}
		}
	}
	normalizeColumns(table)
	return table
}

func tailTable(tails [classes]string) *vocab.Table {
	table := &vocab.Table{Width: tailWidth}
	for c, list := range tails {
		for _, f := range forms(0, 1, list) {
			table.Put(f.text)[c] = float32(f.weight)
		}
	}
	return table
}

// normalizeColumns scales each column to a sum of 1.
func normalizeColumns(table *vocab.Table) {
	totals := make([]float64, table.Width)
	for i, x := range table.Values {
		totals[i%table.Width] += float64(x)
	}
	for i, x := range table.Values {
		if x > 0 {
			table.Values[i] /= float32(totals[i%table.Width])
		}
	}
}

// strandedEndings returns the common endings that punctuation can leave
// standing alone, as in 서울(수도)에서. Those that are also words are left out.
func strandedEndings() []string {
	endings := strings.Fields("이다 이며 이고 이라고 라고 이라는 라는")
	for _, f := range currentVersion.particles() {
		if f.weight >= 1e-3 && !slices.Contains([]string{"이", "나", "보다"}, f.text) {
			endings = append(endings, f.text)
		}
	}
	return endings
}

// wholeWordSet returns the words that are never split.
func (v version) wholeWordSet() *vocab.Vocabulary {
	set := vocab.Of(strings.Fields(wholeWords + " " + v.added(addedWholeWords))...)
	for _, ending := range strandedEndings() {
		if len(ending) > syllableBytes {
			set.Add(ending, 0)
		}
	}
	return set
}
