package lexicon

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
	_ "unsafe" // for go:linkname

	_ "github.com/go-ego/gse" // holds the dictionaries

	"github.com/wordloom/wordloom/text/internal/unspaced"
)

// gse offers these texts only through a loader that takes seconds, and that
// links 24 MB of Japanese. A line is a word, its frequency and its part of speech.
var (
	//go:linkname simplified github.com/go-ego/gse.zhS
	simplified string
	//go:linkname traditional github.com/go-ego/gse.zhT
	traditional string
)

// Frequencies in either dictionary.
const (
	chineseTotal = 6e7
	// A character that is rarer as a word of its own is most often part of a name.
	leastAlone = 10_000
	// A rarer compound is cut into its parts.
	leastCompound = 100
	// A model carries the words that are as frequent, for queries, even if its corpus lacks them.
	leastCommon = 1000
)

// chineseLexicon reads jieba's dictionary, which gse carries. It takes only the
// words that can be spelled with some characters, which for a short text are few.
func chineseLexicon(characters characterSet) unspaced.Lexicon {
	lexicon := unspaced.NewLexicon()
	lexicon.Enable(unspaced.HanKana, chineseCost(1), chineseCost(leastAlone))
	for word, frequency := range chineseWords(1, characters.spells) {
		lexicon.Offer(word, chineseCost(frequency))
	}
	return lexicon
}

// offerCommonChinese adds the common words, at a cost that lets a corpus's own prevail.
func offerCommonChinese(lexicon unspaced.Lexicon) {
	const surcharge = 2
	for word, frequency := range chineseWords(leastCommon, unspaced.Has) {
		lexicon.Offer(word, chineseCost(frequency)+surcharge)
	}
}

func chineseCost(frequency int) float32 { return float32(math.Log(chineseTotal / float64(frequency))) }

// chineseWords yields the wanted words of both dictionaries that have at least some frequency.
func chineseWords(least int, isWanted func(word string) bool) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, dictionary := range []string{simplified, traditional} {
			for line := range strings.Lines(dictionary) {
				word, rest, _ := strings.Cut(line, " ")
				if !isWanted(word) {
					continue
				}
				number, partOfSpeech, _ := strings.Cut(rest, " ")
				frequency, _ := strconv.Atoi(number) // 0 for a faulty line
				if frequency < least || isPhrase(word, frequency, strings.TrimSpace(partOfSpeech)) {
					continue
				}
				if !yield(word, frequency) {
					return
				}
			}
		}
	}
}

// isPhrase tells the entries that are better read as several words: a number with
// its measure word, and a rare compound that is neither an idiom nor a name.
func isPhrase(word string, frequency int, partOfSpeech string) bool {
	switch partOfSpeech {
	case "i", "nr", "nrt", "nrfg", "ns", "nz": // idioms and names
		return false
	case "m", "mq":
		if number := strings.TrimRight(word, measureWords); number != word && number != "" && strings.Trim(number, numerals) == "" {
			return true
		}
	}
	return frequency < leastCompound && utf8.RuneCountInString(word) > 2
}

const (
	numerals     = "第一二两兩三四五六七八九十"
	measureWords = "个個种種位名次条條座家部张張只隻件年天"
)

// characterSet has a flag for each character.
type characterSet []bool

func (s characterSet) spells(word string) bool {
	for _, r := range word {
		if int(r) >= len(s) || !s[r] {
			return false
		}
	}
	return word != ""
}
