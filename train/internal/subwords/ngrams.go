package subwords

import (
	"cmp"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/vocab"
)

// maxWordBytes is the length beyond which a token is no word, and has no n-grams.
const maxWordBytes = 200

// ngrams says which n-grams the words have. N-grams are hashed to buckets. Buckets
// that the same words use would always get the same steps, so they form a class
// and share a row. That halves the work and the file.
type ngrams struct {
	// table leads from an n-gram to its class. It has no vectors.
	table embedding.Subwords
	// shares[word][class] is the class's share in the mean that makes the word.
	shares *matrix.Sparse
	// parts counts each word's n-grams, plus one for the word itself.
	parts []float32
	// buckets counts each class's buckets.
	buckets []float32
	// oldRows has each class's row among the inherited n-grams, or −1.
	oldRows []int
}

// ngram is a distinct n-gram of the vocabulary.
type ngram struct {
	bucket uint32
	number uint32 // in the order of first use
	// users identifies the words that hold it, as a sum of one random number for each.
	users uint64
}

// class is what the buckets of one class have in common.
type class struct {
	users  uint64
	oldRow int
}

func newNgrams(words *vocab.Vocabulary, scheme subword.Scheme, inherited *embedding.Subwords) *ngrams {
	n := &ngrams{table: embedding.Subwords{Scheme: scheme}}
	distinct, spellings := n.list(words)
	classOf := n.classify(distinct, inherited)
	for i, number := range spellings {
		spellings[i] = classOf[number]
	}
	n.shares = &matrix.Sparse{Width: len(n.buckets)}
	for _, parts := range n.parts {
		count := int(parts) - 1
		n.addWord(spellings[:count])
		spellings = spellings[count:]
	}
	return n
}

// list returns the distinct n-grams, and the numbers of each word's n-grams in turn.
func (n *ngrams) list(words *vocab.Vocabulary) (distinct []ngram, spellings []uint32) {
	var hashes []uint32
	numbers := make(map[uint32]uint32, 6*words.Len())
	for word := range words.Len() {
		hashes = hashes[:0]
		if text := raw.String(words.Bytes(word)); len(text) <= maxWordBytes {
			hashes = n.table.AppendHashes(hashes, text)
		}
		for _, hash := range hashes {
			number, seen := numbers[hash]
			if !seen {
				number = uint32(len(distinct))
				numbers[hash] = number
				distinct = append(distinct, ngram{bucket: n.table.Bucket(hash), number: number})
				n.table.Trained = append(n.table.Trained, hash)
			}
			distinct[number].users += random.Stream(0).At(uint64(word))
			spellings = append(spellings, number)
		}
		n.parts = append(n.parts, float32(len(hashes)+1))
	}
	parallel.SortFunc(n.table.Trained, cmp.Compare)
	return distinct, spellings
}

// classify returns the class of each n-gram, by its number.
func (n *ngrams) classify(distinct []ngram, inherited *embedding.Subwords) []uint32 {
	parallel.SortFunc(distinct, func(a, b ngram) int { return cmp.Compare(a.bucket, b.bucket) })
	var classes []class                     // of each used bucket
	places := make([]uint32, len(distinct)) // of each n-gram's bucket among those
	for i, g := range distinct {
		if i == 0 || g.bucket != distinct[i-1].bucket {
			n.table.Used = append(n.table.Used, g.bucket)
			classes = append(classes, class{oldRow: inherited.Row(g.bucket)})
		}
		classes[len(classes)-1].users += g.users
		places[g.number] = uint32(len(classes) - 1)
	}

	// Classes are numbered as words first use them, which keeps frequent ones together.
	rows := make(map[class]uint32, len(classes)/2)
	n.table.Rows = make([]uint32, len(classes))
	classOf := places // in place
	for number, place := range places {
		row, seen := rows[classes[place]]
		if !seen {
			row = uint32(len(rows))
			rows[classes[place]] = row
			n.oldRows = append(n.oldRows, classes[place].oldRow)
		}
		n.table.Rows[place] = row
		classOf[number] = row
	}
	n.buckets = make([]float32, len(rows))
	for _, row := range n.table.Rows {
		n.buckets[row]++
	}
	return classOf
}

// addWord adds a row to shares. A class may be listed more than once.
func (n *ngrams) addWord(classes []uint32) {
	slices.Sort(classes)
	for i, class := range classes {
		if i == 0 || class != classes[i-1] {
			n.shares.Add(class, 0)
		}
		n.shares.Values[len(n.shares.Values)-1] += 1 / float32(len(classes)+1)
	}
	n.shares.EndRow()
}
