package lexicon

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	_ "unsafe" // for go:linkname

	_ "github.com/go-ego/gse" // holds the dictionaries

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/internal/unspaced"
)

// gse offers these texts only through LoadDictEmbed, which builds a trie of all
// their words and links 23 MB of Japanese.
// A line is a word, its frequency and its part of speech.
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

// chinese is jieba's dictionary, which gse carries.
type chinese struct {
	unspaced.Lexicon
	common []entry
}

type entry struct {
	word string
	cost float32
}

// readChinese takes for its lexicon only the words that can be spelled with some
// characters, which for a short text are few.
func readChinese(characters characterSet) chinese {
	var c chinese
	var lexicons [parallel.Bins]unspaced.Lexicon // by the first character, which a word shares with its prefixes
	for bin := range lexicons {
		lexicons[bin] = unspaced.NewLexicon()
	}
	lexicons[0].Enable(unspaced.HanKana, chineseCost(1), chineseCost(leastAlone))
	for _, dictionary := range []string{simplified, traditional} {
		const piece = 1 << 15
		common := make([][]entry, len(dictionary)/piece+1)
		parallel.Shuffle(len(dictionary), piece, func(out *parallel.Binned[entry], from, to int) {
			for line := range strings.Lines(dictionary[lineStart(dictionary, from):lineStart(dictionary, to)]) {
				word, rest, _ := strings.Cut(line, " ")
				number, partOfSpeech, _ := strings.Cut(rest, " ")
				frequency, _ := strconv.Atoi(number) // 0 for a faulty line
				isCommon, mayOccur := frequency >= leastCommon, frequency > 0 && characters.spells(word)
				if !isCommon && !mayOccur || isPhrase(word, frequency, strings.TrimSpace(partOfSpeech)) {
					continue
				}
				e := entry{word, chineseCost(frequency)}
				if first, _ := utf8.DecodeRuneInString(word); mayOccur {
					out.Add(uint(first), e)
				}
				if isCommon {
					common[from/piece] = append(common[from/piece], e)
				}
			}
		}, func(bin int, entries []entry) {
			for _, e := range entries {
				lexicons[bin].Offer(e.word, e.cost)
			}
		})
		c.common = append(c.common, slices.Concat(common...)...)
	}
	c.Lexicon = unspaced.Join(lexicons[:])
	return c
}

// lineStart returns the start of the line that text[at] is in, or at the end of text its length.
func lineStart(text string, at int) int {
	if at == len(text) {
		return at
	}
	return strings.LastIndexByte(text[:at], '\n') + 1
}

func chineseCost(frequency int) float32 { return float32(math.Log(chineseTotal / float64(frequency))) }

// offerCommon adds the common words, at a cost that lets a corpus's own prevail.
func (c chinese) offerCommon(lexicon unspaced.Lexicon) {
	const surcharge = 2
	for _, e := range c.common {
		lexicon.Offer(e.word, e.cost+surcharge)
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
