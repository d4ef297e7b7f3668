package korean

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// MaxScored is the length of the longest string that is scored, in characters.
const MaxScored = 10

// Edge is what the eojeols that start with a string, or end with it, say about
// its other edge.
type Edge struct {
	// Count is the number of those eojeols.
	Count uint64
	// Cohesion of n ≥ 2 characters is (Count / the outermost character's)^(1/(n−1)).
	Cohesion float64
	// Entropy is −Σ p·ln p over the characters that come next, and Variety is how
	// many differ. The edge of the eojeol counts as one more character.
	Entropy float64
	Variety int
}

// WordScore holds a string's scores as the start of eojeols and as their end.
type WordScore struct {
	Word              string
	Forward, Backward Edge
}

// Score scores each string that starts at least minCount of the counted words,
// and returns them with the most frequent first.
func Score(words *vocab.Vocabulary, minCount int) []WordScore {
	// Strings with another outermost character share nothing, so each bin grows its own trie.
	word := func(id int) string { return raw.String(words.Bytes(id)) }
	piecesOf := func(ids []int32) []piece {
		list := make([]piece, len(ids))
		for i, id := range ids {
			list[i] = piece{text: word(int(id)), count: words.Counts[id], node: -1}
		}
		return list
	}
	byFirst := byOutermost(words.Len(), word, utf8.DecodeRuneInString)
	scores := slices.Concat(parallel.Map(parallel.Bins, 1, func(bin, _ int) (scores []WordScore) {
		forward := grow(piecesOf(byFirst(bin)), false, func(_ string, count uint64) bool { return count >= uint64(minCount) })
		for id, count := range forward.strings.Counts {
			if count >= uint64(minCount) {
				scores = append(scores, WordScore{Word: forward.strings.Word(id), Forward: forward.edge(id)})
			}
		}
		return scores
	})...)

	byLast := byOutermost(words.Len(), word, utf8.DecodeLastRuneInString)
	scoresByLast := byOutermost(len(scores), func(i int) string { return scores[i].Word }, utf8.DecodeLastRuneInString)
	parallel.For(0, parallel.Bins, func(_, bin int) {
		scored := scoresByLast(bin)
		var tails vocab.Vocabulary // of the scored strings
		for _, i := range scored {
			for at := range scores[i].Word {
				tails.Add(scores[i].Word[at:], 0)
			}
		}
		backward := grow(piecesOf(byLast(bin)), true, func(s string, _ uint64) bool { _, ok := tails.ID(s); return ok })
		for _, i := range scored {
			if id, ok := backward.strings.ID(scores[i].Word); ok {
				scores[i].Backward = backward.edge(id)
			}
		}
	})
	parallel.SortFunc(scores, func(a, b WordScore) int {
		if a.Forward.Count != b.Forward.Count {
			return cmp.Compare(b.Forward.Count, a.Forward.Count)
		}
		return cmp.Compare(a.Word, b.Word)
	})
	return scores
}

// byOutermost puts the numbers of n strings in bins, by the character that decode finds.
func byOutermost(n int, text func(int) string, decode func(string) (rune, int)) func(bin int) []int32 {
	return parallel.Group(n, 4*parallelPiece, func(out *parallel.Binned[int32], from, to int) {
		for i := from; i < to; i++ {
			r, _ := decode(text(i))
			out.Add(uint(uint32(r)*0x9e3779b1>>16), int32(i)) // hashed, since open syllables come at even steps
		}
	})
}

// Cohesions returns the forward cohesion of the strings that are frequent
// enough to trust. With unspaced, a word that is too long to be one eojeol
// starts a string at each of its characters.
func Cohesions(words *vocab.Vocabulary, unspaced bool) *vocab.Table {
	least := uint64(2)
	if words.Total() > 100_000 {
		least = 5
	}
	t := grow(pieces(words, unspaced), false, func(_ string, count uint64) bool { return count >= least })
	table := &vocab.Table{Width: 1}
	for id, count := range t.strings.Counts {
		if count >= least && t.nodes[id].length > 1 {
			table.Put(raw.String(t.strings.Bytes(id)))[0] = float32(t.edge(id).Cohesion)
		}
	}
	return table
}

// piece is text that is being read from one end, a character at a time.
type piece struct {
	text  string
	count uint64
	node  int32 // of what has been read, or -1
	read  int32 // bytes
}

func pieces(words *vocab.Vocabulary, unspaced bool) []piece {
	const longestEojeol = 6
	list := make([]piece, 0, words.Len())
	for id, count := range words.Counts {
		word := raw.String(words.Bytes(id))
		for at := range word {
			list = append(list, piece{text: word[at:], count: count, node: -1})
			if !unspaced || at == 0 && utf8.RuneCountInString(word) <= longestEojeol {
				break
			}
		}
	}
	return list
}

// trie counts the strings that pieces start or end with.
type trie struct {
	strings vocab.Vocabulary
	nodes   []node
}

type node struct {
	parent, root    int32
	length, variety int32
	// Over the strings that are one character longer: Σ count and Σ count·ln count.
	longer uint64
	sum    float64
}

// grow reads one more character of every piece in each pass, and gives up on a
// piece when what it has read is not worth going on from.
func grow(pieces []piece, backward bool, worth func(s string, count uint64) bool) *trie {
	t := &trie{}
	t.strings.Reserve(len(pieces))
	t.nodes = raw.Grow(t.nodes, len(pieces))
	var alive []bool
	for length := int32(1); length <= MaxScored+1; length++ {
		for id := len(alive); id < len(t.nodes); id++ {
			alive = append(alive, worth(raw.String(t.strings.Bytes(id)), t.strings.Counts[id]))
		}
		pieces = slices.DeleteFunc(pieces, func(p piece) bool { return int(p.read) == len(p.text) || p.node >= 0 && !alive[p.node] })
		for i := range pieces {
			p := &pieces[i]
			id := int32(t.strings.Add(p.extend(backward), p.count))
			if int(id) == len(t.nodes) {
				n := node{parent: p.node, root: id, length: length}
				if p.node >= 0 {
					n.root = t.nodes[p.node].root
				}
				t.nodes = append(t.nodes, n)
			}
			p.node = id
		}
	}
	for id, n := range t.nodes {
		if count := t.strings.Counts[id]; n.parent >= 0 {
			parent := &t.nodes[n.parent]
			parent.variety++
			parent.longer += count
			parent.sum += float64(count) * math.Log(float64(count))
		}
		if n.length > MaxScored {
			t.strings.Counts[id] = 0 // it served only its parent
		}
	}
	return t
}

// extend reads one more character and returns all that has been read.
func (p *piece) extend(backward bool) string {
	if backward {
		_, size := utf8.DecodeLastRuneInString(p.text[:len(p.text)-int(p.read)])
		p.read += int32(size)
		return p.text[len(p.text)-int(p.read):]
	}
	_, size := utf8.DecodeRuneInString(p.text[p.read:])
	p.read += int32(size)
	return p.text[:p.read]
}

func (t *trie) edge(id int) Edge {
	n, count := t.nodes[id], t.strings.Counts[id]
	e := Edge{Count: count, Variety: int(n.variety)}
	if n.length > 1 {
		e.Cohesion = math.Pow(float64(count)/float64(t.strings.Counts[n.root]), 1/float64(n.length-1))
	}
	if ends := float64(count - n.longer); ends > 0 {
		e.Variety++
		n.sum += ends * math.Log(ends)
	}
	if e.Variety > 1 {
		e.Entropy = math.Log(float64(count)) - n.sum/float64(count)
	}
	return e
}
