package lexicon

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ikawaha/kagome-dict/dict"
)

// japanese cuts runs as MeCab does (Kudo et al. 2004), with the IPA dictionary: it
// takes the morphemes for which their own costs and those of each adjacent pair
// have the least sum. Kagome's analyser does so too, at a fifth of the speed.
type japanese struct {
	*ipa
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
		j.extendByKnown(run, start)
		if class := j.classOf(r); len(j.paths) == before || j.characters.InvokeList[class] {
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

// extendByKnown tries each morpheme that run[start:] starts with.
func (j *japanese) extendByKnown(run string, start int) {
	node := int32(0)
	for end := start + 1; end <= len(run); end++ {
		var found bool
		if node, found = j.child(node, run[end-1]); !found {
			return
		}
		if end < len(run) && !utf8.RuneStart(run[end]) {
			continue
		}
		if leaf, isWord := j.child(node, 0); isWord {
			first := -j.trie[leaf].base
			j.extend(start, end, j.morphs[first:first+1+j.homographs[first]])
		}
	}
}

func (j *japanese) classOf(r rune) byte {
	if int(r) >= len(j.characters.CharCategory) {
		return 0
	}
	return j.characters.CharCategory[r]
}

// extendByUnknown tries the characters of one class as a word: all that stand
// together, or for a class that does not group, such as kanji, one.
func (j *japanese) extendByUnknown(run string, start int, class byte) {
	end := start
	for range longestUnknown {
		_, size := utf8.DecodeRuneInString(run[end:])
		end += size
		next, _ := utf8.DecodeRuneInString(run[end:])
		if end == len(run) || !j.characters.GroupList[class] || j.classOf(next) != class {
			break
		}
	}
	first := j.unknown.Index[int32(class)]
	j.extend(start, end, j.unknown.Morphs[first:first+1+j.unknown.IndexDup[int32(class)]])
}

// extend adds a path for each morpheme that is spelled as run[start:end].
func (j *japanese) extend(start, end int, morphs []dict.Morph) {
	for _, morph := range morphs {
		previous, cost := j.cheapestBefore(start, morph.LeftID)
		j.paths = append(j.paths, path{
			cost: cost + int64(morph.Weight), start: int32(start), previous: previous, sibling: j.lastPath[end], rightID: morph.RightID,
		})
		j.lastPath[end] = int32(len(j.paths) - 1)
	}
}

// cheapestBefore returns the best path that ends at a place, for a morpheme to follow.
func (j *japanese) cheapestBefore(at int, leftID int16) (best int32, least int64) {
	least = math.MaxInt64
	connections := j.connections[j.rightIDs*int(leftID):]
	for i := j.lastPath[at]; i >= 0; i = j.paths[i].sibling {
		p := &j.paths[i]
		if cost := p.cost + int64(connections[p.rightID]); cost <= least {
			best, least = i, cost
		}
	}
	return best, least
}
