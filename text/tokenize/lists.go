package tokenize

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/vocab"
)

const (
	// phraseJoiner stands between the words of a phrase.
	phraseJoiner = "_"

	longestKept = 256 // bytes
	// A prefix set maps each member to whole, and its other prefixes to 0.
	whole = 1
	// separator ends each token of a phrase in a prefix set. No token holds it.
	separator = "\n"
)

// addSequence adds the concatenation of pieces to a prefix set.
func addSequence(set *vocab.Table, pieces []string) *vocab.Table {
	if set == nil {
		set = &vocab.Table{Width: 1}
	}
	for n := 1; n < len(pieces); n++ {
		set.Put(strings.Join(pieces[:n], ""))
	}
	set.Put(strings.Join(pieces, ""))[0] = whole
	return set
}

func isSequence(set *vocab.Table, s string) bool {
	row := set.Get(s)
	return row != nil && row[0] == whole
}

// sequences yields the members of a prefix set.
func sequences(set *vocab.Table) iter.Seq[string] {
	return func(yield func(string) bool) {
		for id := 0; set != nil && id < set.Len(); id++ {
			if set.Row(id)[0] == whole && !yield(set.Word(id)) {
				return
			}
		}
	}
}

// longestSequence returns the length of the longest prefix of text that is in a
// set of characters' sequences and that accept takes.
func longestSequence(set *vocab.Table, text string, accept func(n int) bool) (longest int) {
	for n := 0; n < len(text); {
		_, size := utf8.DecodeRuneInString(text[n:])
		n += size
		row := set.Get(text[:n])
		if row == nil {
			break
		}
		if row[0] == whole && accept(n) {
			longest = n
		}
	}
	return longest
}

func (t *Tokenizer) normalize(chunk string) string {
	if t.Kind == Space {
		return chunk
	}
	return t.foldCase(t.rules().normalize(chunk))
}

// Keep lists words never to split, such as "C++" or a name that ends like a
// particle. An entry of several words becomes one token, as "new_york", and one
// with Hangul matches however it is spaced. Keep returns how many of the entries
// are usable: not blank, and with no word of over 256 bytes.
func (t *Tokenizer) Keep(entries ...string) (usable int) {
	var phrases [][]string
	for _, entry := range entries {
		words := slices.Collect(Chunks(t.normalize(entry)))
		if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return len(word) > longestKept }) {
			continue
		}
		for _, word := range words {
			t.kept = addSequence(t.kept, strings.Split(word, ""))
		}
		if !t.addSpelling(words) && len(words) > 1 {
			phrases = append(phrases, words)
		}
		usable++
	}
	t.AddPhrases(phrases)
	return usable
}

// Phrase is words that become one token where they stand together.
type Phrase struct {
	Words []string
	Token string
}

// AddPhrases adds a layer of phrases, which joins what the layers before it leave.
func (t *Tokenizer) AddPhrases(phrases [][]string) {
	var layer *vocab.Table
	for _, phrase := range phrases {
		pieces := make([]string, len(phrase))
		for i, token := range phrase {
			pieces[i] = token + separator
		}
		layer = addSequence(layer, pieces)
	}
	if layer != nil {
		t.phrases = append(slices.Clip(t.phrases), layer)
	}
}

// PhraseLayers returns the number of layers of phrases. Entries with Hangul are the first.
func (t *Tokenizer) PhraseLayers() int {
	if t.spellings != nil {
		return 1 + len(t.phrases)
	}
	return len(t.phrases)
}

// Phrases returns the phrases of a layer. Reading from the left, the longest
// that matches is joined.
func (t *Tokenizer) Phrases(layer int) (phrases []Phrase) {
	if t.spellings != nil {
		if layer == 0 {
			return t.spellingPhrases()
		}
		layer--
	}
	for key := range sequences(t.phrases[layer]) {
		words := strings.Split(strings.TrimSuffix(key, separator), separator)
		phrases = append(phrases, Phrase{Words: words, Token: strings.Join(words, phraseJoiner)})
	}
	return phrases
}

func (t *Tokenizer) joinPhrases(layer int, tokens []string) (joined []string) {
	for len(tokens) > 0 {
		length, key := 1, ""
		for n, token := range tokens {
			key += token + separator
			row := t.phrases[layer].Get(key)
			if row == nil {
				break
			}
			if row[0] == whole {
				length = n + 1
			}
		}
		joined, tokens = append(joined, strings.Join(tokens[:length], phraseJoiner)), tokens[length:]
	}
	return joined
}
