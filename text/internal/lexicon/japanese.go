package lexicon

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ikawaha/kagome-dict/dict"
	"github.com/ikawaha/kagome-dict/ipa"
)

// japanese cuts runs as MeCab does (Kudo et al. 2004), with the IPA dictionary: it
// takes the morphemes for which their own costs and those of each adjacent pair
// have the least sum. Kagome's analyser does so too, at a fifth of the speed.
type japanese struct {
	*dict.Dict
	paths []path
	// lastPath[i] is the newest of the paths that end at byte i, or -1.
	lastPath []int32
}

// path is the cheapest way from the start of a run through one morpheme.
type path struct {
	cost     int64
	start    int32 // of the morpheme, in bytes
	previous int32 // the path up to there
	sibling  int32 // another path with the same end, or -1
	rightID  int16
}

// longestUnknown bounds a word that the dictionary lacks, in characters.
const longestUnknown = 24

func newJapanese() *japanese { return &japanese{Dict: ipa.DictShrink()} }

func (j *japanese) split(words []string, run string) []string {
	j.paths = append(j.paths[:0], path{sibling: -1})
	j.lastPath = append(j.lastPath[:0], 0)
	for range len(run) {
		j.lastPath = append(j.lastPath, -1)
	}
	for start, r := range run {
		if j.lastPath[start] < 0 {
			continue
		}
		before := len(j.paths)
		j.Index.CommonPrefixSearchCallback(run[start:], func(id, length int) {
			j.extend(start, start+length, j.Morphs[id])
		})
		if class := j.CharacterCategory(r); len(j.paths) == before || j.InvokeList[class] {
			j.extendByUnknown(run, start, class)
		}
	}
	first := len(words)
	last, _ := j.cheapestBefore(len(run), 0)
	for end := len(run); end > 0; last = j.paths[last].previous {
		start := int(j.paths[last].start)
		words = append(words, run[start:end])
		end = start
	}
	slices.Reverse(words[first:])
	return words
}

// extendByUnknown tries the characters of one class as a word: all that stand
// together, or for a class that does not group, such as kanji, one.
func (j *japanese) extendByUnknown(run string, start int, class byte) {
	end := start
	for range longestUnknown {
		_, size := utf8.DecodeRuneInString(run[end:])
		end += size
		next, _ := utf8.DecodeRuneInString(run[end:])
		if end == len(run) || !j.GroupList[class] || j.CharacterCategory(next) != class {
			break
		}
	}
	first := j.UnkDict.Index[int32(class)]
	for _, morph := range j.UnkDict.Morphs[first : first+1+j.UnkDict.IndexDup[int32(class)]] {
		j.extend(start, end, morph)
	}
}

// extend adds the path that ends in a morpheme.
func (j *japanese) extend(start, end int, morph dict.Morph) {
	previous, cost := j.cheapestBefore(start, morph.LeftID)
	j.paths = append(j.paths, path{
		cost: cost + int64(morph.Weight), start: int32(start), previous: previous, sibling: j.lastPath[end], rightID: morph.RightID,
	})
	j.lastPath[end] = int32(len(j.paths) - 1)
}

// cheapestBefore returns the best path that ends at a place, for a morpheme to follow.
func (j *japanese) cheapestBefore(at int, leftID int16) (best int32, least int64) {
	least = math.MaxInt64
	for i := j.lastPath[at]; i >= 0; i = j.paths[i].sibling {
		p := &j.paths[i]
		if cost := p.cost + int64(j.Connection.At(int(p.rightID), int(leftID))); cost <= least {
			best, least = i, cost
		}
	}
	return best, least
}
