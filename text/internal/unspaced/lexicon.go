package unspaced

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/text/vocab"
)

// Lexicon is a unigram model: each word has the cost −ln P(word). Its table also
// holds each prefix of a word that ends between clusters, so that a search knows
// when to stop.
type Lexicon struct{ *vocab.Table }

// The columns of a lexicon's table.
const (
	costColumn     = iota // +Inf for a mere prefix
	isPrefixColumn        // 1 if a longer word starts so
	// Width is their number.
	Width
)

// NewLexicon returns a lexicon that cuts no script.
func NewLexicon() Lexicon { return Lexicon{&vocab.Table{Width: Width}} }

// Join makes one of lexicons that share no row.
func Join(lexicons []Lexicon) Lexicon {
	joined, lists := NewLexicon(), make([]*vocab.Vocabulary, len(lexicons))
	for i, l := range lexicons {
		lists[i] = &l.Vocabulary
		joined.Values = append(joined.Values, l.Values...)
	}
	joined.Vocabulary = *vocab.Join(lists...)
	joined.Index()
	return joined
}

// CutsAny reports whether the lexicon cuts any script.
func (l Lexicon) CutsAny() bool { return l.Table != nil && l.Len() > 0 }

// scriptKeys name the rows that say how each script is cut.
var scriptKeys = [Scripts]string{"<other>", "<han>", "<thai>", "<lao>", "<khmer>", "<myanmar>"}

// The row of a script has these columns instead.
const (
	unknownColumn = iota
	fragmentColumn
)

// Enable makes the lexicon cut a script, whose runs otherwise stay whole. A cluster
// that is no word costs unknown. One that costs at least fragment is taken for part
// of a name, and is joined to its like.
func (l Lexicon) Enable(script Script, unknown, fragment float32) {
	row := l.Put(scriptKeys[script])
	row[unknownColumn] = unknown
	row[fragmentColumn] = min(fragment, unknown)
}

// Offer adds a word, or lowers its cost.
func (l Lexicon) Offer(word string, cost float32) {
	row, isNew := l.put(word)
	row[costColumn] = min(row[costColumn], cost)
	var space [usualClusters]int32
	bounds := AppendBounds(space[:0], word)
	for n := len(bounds) - 2; n > 0 && isNew; n-- { // an old row has its prefixes
		row, isNew = l.put(word[:bounds[n]])
		row[isPrefixColumn] = 1
	}
}

func (l Lexicon) put(key string) (row []float32, isNew bool) {
	rows := l.Len()
	row = l.Put(key)
	if l.Len() == rows {
		return row, false
	}
	row[costColumn] = float32(math.Inf(1))
	return row, true
}

// KeepWhole adds words of an enabled script, each a little cheaper than any way to cut it.
func (l Lexicon) KeepWhole(script Script, words []string) {
	const margin = 0.01
	shortestFirst := slices.SortedStableFunc(slices.Values(words), func(a, b string) int { return len(a) - len(b) })
	for _, word := range shortestFirst {
		steps := l.cheapest(nil, word, AppendBounds(nil, word), l.Get(scriptKeys[script])[unknownColumn])
		l.Offer(word, steps[0].total-margin)
	}
}
