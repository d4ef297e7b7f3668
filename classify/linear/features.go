package linear

import (
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/korean"
)

// Group is a kind of feature. Each is scaled to a length of its own.
type Group int

// The groups, in the order of a [Bag].
const (
	// Words has the tokens, the pairs of neighbours, and punctuation.
	Words Group = iota
	// Characters has n-grams of 3 and 4 letters within a word, and in Chinese,
	// Japanese and Korean those of 1 to 3 characters across words.
	Characters
	// Jamo has n-grams of 3 and 4 of the letters in Hangul syllables.
	Jamo
	// Pairs has the words that stand near each other, in either order.
	Pairs
	// Vector has the numbers of the text's vector.
	Vector
	// Bias has one feature that every text has.
	Bias
	// Groups counts them.
	Groups
)

const (
	// stemLength is how many characters stand for a word in a pair, so that its forms fall together.
	stemLength = 4
	// A word is paired with the next pairReach words, or with fewer if a text would have more than mostPairs.
	pairReach, mostPairs = 8, 1024
	// edge stands before and after a text, a word or a run of syllables.
	edge = ' '
	// mostWaiting is about how many features of a group an extractor holds.
	mostWaiting = 4096
)

// feature is one occurrence. It comes from the words first to last, or from none if first is −1.
type feature struct {
	key         uint32
	first, last int32
}

// mix extends a hash by a number, as wyhash does.
func mix(hash, next uint64) uint64 {
	high, low := bits.Mul64(hash^next^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
	return high ^ low
}

// seed keeps the hashes of a group apart from those of others.
func (g Group) seed() uint64 { return mix(0, uint64(g)) }

// extractor lists the features of a text, in memory that it reuses.
type extractor struct {
	// words holds the tokens, and then the runs of punctuation.
	words []string
	// features wait for visit, which gets them some at a time, since a long text has a dozen for each word.
	features [Groups][]feature
	visit    func(Group, []feature)

	stems             []uint64
	letters, syllabic sequence
	jamo              sequence
	spelled           []byte
}

// sequence is characters, each with the word that it is from.
type sequence struct {
	characters []rune
	words      []int32
}

func (s *sequence) add(character rune, word int) {
	if len(s.characters) == 0 {
		s.characters, s.words = append(s.characters, edge), append(s.words, int32(word))
	}
	s.characters, s.words = append(s.characters, character), append(s.words, int32(word))
}

func (x *extractor) add(g Group, hash uint64, first, last int) {
	x.features[g] = append(x.features[g], feature{uint32(hash), int32(first), int32(last)})
	if len(x.features[g]) >= mostWaiting {
		x.flush(g)
	}
}

func (x *extractor) flush(g Group) {
	x.visit(g, x.features[g])
	x.features[g] = x.features[g][:0]
}

// extract shows visit the features of a text, those of each group in order.
func (x *extractor) extract(text string, tokens []string, visit func(Group, []feature)) {
	x.visit = visit
	x.words = append(x.words[:0], tokens...)
	x.stems = slices.Grow(x.stems[:0], len(tokens))
	for i, token := range tokens {
		x.add(Words, xxh3.HashString(token), i, i)
		x.stems = append(x.stems, xxh3.HashString(stem(token)))
		x.addCharacters(token, i)
	}
	x.endSyllables()
	x.addNeighbors()
	x.addPairs()
	x.addPunctuation(text)
	x.add(Bias, Bias.seed(), -1, -1)
	for g := range Groups {
		x.flush(g)
	}
	x.visit = nil
}

func stem(token string) string {
	count := 0
	for at := range token {
		if count == stemLength {
			return token[:at]
		}
		count++
	}
	return token
}

// isSyllabic reports whether a token is in a script whose characters stand for syllables or words.
func isSyllabic(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	return r >= 0x1100 && (korean.IsSyllable(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

func (x *extractor) addCharacters(token string, word int) {
	if !isSyllabic(token) {
		x.endSyllables()
		for _, r := range token {
			x.letters.add(r, word)
		}
		x.addNgrams(Characters, &x.letters, 3, 4)
		return
	}
	for _, r := range token {
		x.syllabic.add(r, word)
	}
	if !korean.HasSyllable(token) {
		return
	}
	const noFinal = 0x11a7
	x.spelled = korean.AppendJamo(x.spelled[:0], token)
	for _, r := range raw.String(x.spelled) {
		if r != noFinal {
			x.jamo.add(r, word)
		}
	}
}

// endSyllables ends a run of syllabic words. Its n-grams cross them, since writers and tokenizers part them in many ways.
func (x *extractor) endSyllables() {
	x.addNgrams(Characters, &x.syllabic, 1, 3)
	x.addNgrams(Jamo, &x.jamo, 3, 4)
}

// addNgrams adds the n-grams of a sequence, and empties it.
func (x *extractor) addNgrams(g Group, s *sequence, shortest, longest int) {
	if len(s.characters) == 0 {
		return
	}
	s.add(edge, int(s.words[len(s.words)-1]))
	seed, features := g.seed(), x.features[g]
	for start, first := range s.words {
		hash := seed
		for n, r := range s.characters[start:min(start+longest, len(s.characters))] {
			hash = mix(hash, uint64(r))
			if n+1 >= shortest && (n > 0 || r != edge) {
				features = append(features, feature{uint32(hash), first, s.words[start+n]})
			}
		}
		if len(features) >= mostWaiting {
			x.visit(g, features)
			features = features[:0]
		}
	}
	x.features[g] = features
	s.characters, s.words = s.characters[:0], s.words[:0]
}

// addNeighbors also pairs the first and the last word with the edge.
func (x *extractor) addNeighbors() {
	previous := uint64(edge)
	for i, stem := range x.stems {
		x.add(Words, mix(mix(Words.seed(), previous), stem), max(0, i-1), i)
		previous = stem
	}
	if last := len(x.stems) - 1; last >= 0 {
		x.add(Words, mix(mix(Words.seed(), previous), edge), last, last)
	}
}

func (x *extractor) addPairs() {
	reach, seed := min(pairReach, mostPairs/max(1, len(x.stems))), Pairs.seed()
	for i, stem := range x.stems {
		if isSyllabic(x.words[i]) {
			continue
		}
		for j := i + 1; j <= i+reach && j < len(x.stems); j++ {
			x.add(Pairs, mix(seed, stem+x.stems[j]), i, j)
		}
	}
}

// addPunctuation adds each mark, alone and with the one before it: tokenizers drop ?! and :).
func (x *extractor) addPunctuation(text string) {
	start, previous := 0, rune(0)
	for at, r := range text {
		if !isMark(r) {
			previous = 0
			continue
		}
		if previous == 0 {
			start = at
			x.words = append(x.words, "")
		}
		word := len(x.words) - 1
		_, size := utf8.DecodeRuneInString(text[at:])
		x.words[word] = text[start : at+size]
		hash := mix(Words.seed(), uint64(r))
		x.add(Words, hash, word, word)
		if previous != 0 {
			x.add(Words, mix(hash, uint64(previous)), word, word)
		}
		previous = r
	}
}

func isMark(r rune) bool {
	isCommonLetter := 'a' <= r && r <= 'z' || r == ' ' || korean.IsSyllable(r)
	return !isCommonLetter && (unicode.IsPunct(r) || unicode.IsSymbol(r))
}
