package korean

import (
	"iter"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/vocab"
)

// class is a kind of stem.
type class int

const (
	noun class = iota // or any word that does not conjugate
	verb              // or adjective
	classes
)

// Widths of a lexicon's tables.
const (
	StemWidth   = int(classes) + 1
	EndingWidth = int(classes) * int(sounds)
	LetterWidth = int(classes) * 2
	TailWidth   = int(classes)
)

const (
	// verdict is the column of a stem that says what it is.
	verdict = int(classes)
	isNoun  = 1
	isWhole = 2

	// otherLetter stands for characters that the corpus lacked, and newStems for
	// the weight of all stems that it lacked.
	otherLetter = "other"
	newStems    = "new"

	longestEnding = 8   // syllables
	longestWord   = 120 // bytes; longer ones are text without spaces
)

// Lexicon splits an eojeol into a stem L and an ending R. It takes the split and
// the class c of the stem that maximise
//
//	(weight(L, c) + new(c)·P(L's letters | c)) · P(R | c, L's last sound)
//
// so a known stem wins by its weight, and a new one by looking like a stem.
type Lexicon struct {
	// Stems holds a weight for each class, and a verdict.
	Stems *vocab.Table
	// Endings holds P(R | class, sound).
	Endings *vocab.Table
	// Letters holds the chance of a character within a stem and at its end, for each class.
	Letters *vocab.Table
	// Tails holds what a stem of each class cannot end in, after how many syllables.
	Tails *vocab.Table
}

// cuts yields each place where a word can split, with the id of the ending.
// The whole word, with the empty ending, comes first.
func cuts(endings *vocab.Table, word string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at, n := len(word), 0; at > 0 && n <= longestEnding; n++ {
			if id, ok := endings.ID(word[at:]); ok && !yield(at, id) {
				return
			}
			r, size := utf8.DecodeLastRuneInString(word[:at])
			if at -= size; !IsSyllable(r) {
				return
			}
		}
	}
}

// Split returns the length of a word's stem, in bytes.
func (l *Lexicon) Split(word string) int {
	at, _ := l.analyse(word)
	return at
}

func (l *Lexicon) analyse(word string) (stem int, c class) {
	if row := l.Stems.Get(word); row != nil && row[verdict] == isWhole {
		return len(word), classes
	}
	// Only the last letters tell the splits apart, and many would underflow.
	start := max(0, len(word)-3*(longestEnding+4))
	for i := 1; i < utf8.UTFMax && start > 0 && !utf8.RuneStart(word[start]); i++ {
		start--
	}
	var novelties [3*(longestEnding+5) + 1][classes]float64
	l.novelties(novelties[:], word[start:])
	stem, best := len(word), 0.0
	for at, ending := range cuts(l.Endings, word) {
		known, novel := l.Stems.Get(word[:at]), novelties[at-start]
		chances, s := l.Endings.Row(ending), lastSound(word[:at])
		for k, barred := range l.barred(word[:at]) {
			if barred {
				continue
			}
			weight := novel[k]
			if start > 0 {
				weight *= 1e-12
			}
			if known != nil {
				weight += float64(known[k])
			}
			if score := weight * float64(chances[k*int(sounds)+int(s)]); score > best {
				stem, c, best = at, class(k), score
			}
		}
	}
	return stem, c
}

// barred reports for each class whether a stem cannot be of it.
func (l *Lexicon) barred(stem string) (barred [classes]bool) {
	for at := len(stem) - 3; at >= max(0, len(stem)-6); at -= 3 {
		for k, before := range l.Tails.Get(stem[at:]) {
			if before > 0 {
				barred[k] = utf8.RuneCountInString(stem[:at]) >= int(before)
			}
		}
	}
	return barred
}

// novelties sets weights[n] to new(c)·P(word[:n]'s letters | c) for each class.
func (l *Lexicon) novelties(weights [][classes]float64, word string) {
	first := l.Letters.Get(newStems)
	within := [classes]float64{float64(first[noun]), float64(first[verb])}
	for at := 0; at < len(word); {
		_, size := utf8.DecodeRuneInString(word[at:])
		row := l.Letters.Get(word[at : at+size])
		if row == nil {
			row = l.Letters.Get(otherLetter)
		}
		at += size
		for k := range classes {
			weights[at][k] = within[k] * float64(row[classes+k])
			within[k] *= float64(row[k])
		}
	}
}

// Noun returns the noun that a word starts with, or "". That is a stem that the
// corpus shows with particles, a compound of such, or a new stem before a particle.
func (l *Lexicon) Noun(word string) string {
	at, c := l.analyse(word)
	stem := word[:at]
	switch {
	case c != noun || !HasSyllable(stem), len(word) == 3 && l.Endings.Has(word):
		return ""
	case l.IsNoun(stem), at < len(word) && len(stem) > 3 && isCore(word[at:]):
		return stem
	}
	return ""
}

// IsNoun reports whether a stem is a known noun, or is made of known nouns of
// two or more syllables.
func (l *Lexicon) IsNoun(stem string) bool {
	known := func(s string) bool {
		row := l.Stems.Get(s)
		return row != nil && row[verdict] == isNoun
	}
	if known(stem) || len(stem) > longestWord {
		return known(stem)
	}
	const twoSyllables = 6
	var reached [longestWord + 1]bool
	reached[0] = true
	for from := range stem {
		for to := from + twoSyllables; reached[from] && to <= len(stem); to += 3 {
			reached[to] = reached[to] || known(stem[from:to])
		}
	}
	return reached[len(stem)]
}

// Valid reports whether the tables have the entries that a lexicon relies on.
func (l *Lexicon) Valid() bool {
	return l.Endings != nil && l.Letters.Has(newStems) && l.Letters.Has(otherLetter)
}
