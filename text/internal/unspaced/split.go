package unspaced

import (
	"math"
	"slices"
	"unicode/utf8"
)

// A model's queries go through this file, so a change to it needs a new version
// of the tokenizer's rules.

const (
	// usualClusters is the length up to which a run is cut without allocating.
	usualClusters = 64

	// Unknown words cost so many unknown clusters. Most words in Han have two
	// characters, and a stretch of katakana is most often one word.
	unknownPair     = 1.4
	unknownKatakana = 2
)

// Split appends the words of a text without spaces. They add up to the text.
func (l Lexicon) Split(words []string, text string) []string {
	uncut := 0 // bytes at the start of text, which may be in several scripts, as T恤 is
	for run, script := range Runs(text) {
		costs := l.Get(scriptKeys[script])
		if costs == nil {
			uncut += len(run)
			continue
		}
		if uncut > 0 {
			words = append(words, text[:uncut])
		}
		words = l.splitRun(words, run, costs[unknownColumn], costs[fragmentColumn])
		text, uncut = text[uncut+len(run):], 0
	}
	if uncut > 0 {
		words = append(words, text)
	}
	return words
}

// step is the first word of the cheapest way from a cluster to the end of its run.
type step struct {
	next        int32 // the cluster after the word
	cost, total float32
}

// cheapest is the Viterbi algorithm, from the end of a run to its start. It
// returns a step for each of the run's bounds.
func (l Lexicon) cheapest(steps []step, run string, bounds []int32, unknown float32) []step {
	clusters := len(bounds) - 1
	steps = slices.Grow(steps, len(bounds))[:len(bounds)]
	steps[clusters] = step{}
	stepTo := func(next int, cost float32) step { return step{int32(next), cost, cost + steps[next].total} }
	katakanaEnd, beforeHan := clusters, false
	for from := clusters - 1; from >= 0; from-- {
		start := bounds[from]
		first := firstRune(run[start:])
		best := stepTo(from+1, unknown)
		switch {
		case !isKatakana(first):
			katakanaEnd = from
		case isKatakana(lastRune(run[:start])):
			best.total = math.MaxFloat32 // katakana is cut only into known words
		default:
			best = stepTo(katakanaEnd, unknownKatakana*unknown)
		}
		if isHan(first) && beforeHan {
			best = cheaper(best, stepTo(from+2, unknownPair*unknown))
		}
		beforeHan = isHan(first)
		for to := from + 1; to <= clusters; to++ {
			row := l.Get(run[start:bounds[to]])
			if row == nil {
				break
			}
			best = cheaper(best, stepTo(to, row[costColumn]))
			if row[isPrefixColumn] == 0 {
				break
			}
		}
		steps[from] = best
	}
	return steps
}

// cheaper prefers b on a tie.
func cheaper(a, b step) step {
	if b.total <= a.total {
		return b
	}
	return a
}

// splitRun takes the cheapest way through a run, and joins the pieces that are no words alone.
func (l Lexicon) splitRun(words []string, run string, unknown, fragment float32) []string {
	var (
		boundSpace [usualClusters]int32
		stepSpace  [usualClusters]step
	)
	bounds := AppendBounds(boundSpace[:0], run)
	steps := l.cheapest(stepSpace[:0], run, bounds, unknown)
	wordStart, afterFragment := int32(0), false
	for from := int32(0); int(from) < len(bounds)-1; from = steps[from].next {
		s := steps[from]
		word, piece := run[wordStart:bounds[from]], run[bounds[from]:bounds[s.next]]
		isFragment := s.next == from+1 && s.cost >= fragment || isBareConsonant(piece)
		goesOn := afterFragment && isFragment && isSameKind(word, piece) || isBareConsonant(word) || isNounPrefix(word)
		if word != "" && !goesOn {
			words = append(words, word)
			wordStart = bounds[from]
		}
		afterFragment = isFragment
	}
	return append(words, run[wordStart:])
}

func isSameKind(a, b string) bool {
	first, second := firstRune(a), firstRune(b)
	return isHan(first) == isHan(second) && isKatakana(first) == isKatakana(second)
}

// isBareConsonant reports whether a piece is one Thai consonant, of which only ณ is a word.
func isBareConsonant(piece string) bool {
	r, size := utf8.DecodeRuneInString(piece)
	return size == len(piece) && 'ก' <= r && r <= 'ฮ' && r != 'ณ'
}

// isNounPrefix knows the two that make a Thai noun of the next word, as -ing and -ness do.
func isNounPrefix(word string) bool { return word == "การ" || word == "ความ" }
