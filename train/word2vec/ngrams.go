package word2vec

import (
	"cmp"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/vocab"
)

// longestSpelled is the length in bytes beyond which a token is no word, and has no n-grams.
const longestSpelled = 200

// ngrams says which n-grams the words have. Buckets that the same words use
// would always get the same steps, so they form a class and share a row. That
// halves the work and the file.
type ngrams struct {
	// Subwords has no vectors. Its rows are the classes.
	embedding.Subwords
	// parts[word][class] is the class's share in the mean that makes the word.
	parts *matrix.Sparse
	// sizes counts each word's n-grams, plus one for the word itself.
	sizes []float32
	// members counts each class's buckets, and origins has its row in the base, or −1.
	members []float32
	origins []int
}

func newNgrams(words *vocab.Vocabulary, scheme subword.Scheme, base *embedding.Subwords) *ngrams {
	type gram struct {
		hash, bucket, number uint32
		users                uint64 // a sum of random numbers, one for each word
	}
	var (
		grams          []gram
		hashes, listed []uint32 // listed has the numbers of each word's n-grams in turn
		numbers        = make(map[uint32]uint32, 6*words.Len())
		n              = &ngrams{Subwords: embedding.Subwords{Scheme: scheme}, parts: &matrix.Sparse{}}
	)
	for word := range words.Len() {
		if hashes = hashes[:0]; len(words.Bytes(word)) <= longestSpelled {
			hashes = scheme.AppendHashes(hashes, raw.String(words.Bytes(word)))
		}
		for _, hash := range hashes {
			number, seen := numbers[hash]
			if !seen {
				number = uint32(len(grams))
				numbers[hash], grams = number, append(grams, gram{hash: hash, bucket: scheme.Bucket(hash), number: number})
				n.Trained = append(n.Trained, hash)
			}
			grams[number].users += random.Stream(0).At(uint64(word))
			listed = append(listed, number)
		}
		n.sizes = append(n.sizes, float32(len(hashes)+1))
	}
	slices.Sort(n.Trained)

	// Classes are numbered as words first use them, which keeps frequent ones together.
	type class struct {
		users  uint64
		origin int
	}
	slices.SortFunc(grams, func(a, b gram) int { return cmp.Compare(a.bucket, b.bucket) })
	var keys []class // by bucket
	places := make([]uint32, len(grams))
	for i, g := range grams {
		if i == 0 || g.bucket != grams[i-1].bucket {
			n.Used, keys = append(n.Used, g.bucket), append(keys, class{origin: base.Row(g.bucket)})
		}
		keys[len(keys)-1].users += g.users
		places[g.number] = uint32(len(keys) - 1)
	}
	classes := make(map[class]uint32, len(keys)/2)
	n.Rows = make([]uint32, len(keys))
	for _, place := range places {
		row, seen := classes[keys[place]]
		if !seen {
			row = uint32(len(classes))
			classes[keys[place]], n.origins = row, append(n.origins, keys[place].origin)
		}
		n.Rows[place] = row
	}
	n.members, n.parts.Width = make([]float32, len(classes)), len(classes)
	for _, row := range n.Rows {
		n.members[row]++
	}
	for i, number := range listed {
		listed[i] = n.Rows[places[number]]
	}
	for _, size := range n.sizes {
		n.addWord(listed[:int(size)-1])
		listed = listed[int(size)-1:]
	}
	return n
}

func (n *ngrams) addWord(classes []uint32) {
	slices.Sort(classes)
	for i, class := range classes {
		if i == 0 || class != classes[i-1] {
			n.parts.Add(class, 0)
		}
		n.parts.Values[len(n.parts.Values)-1] += 1 / float32(len(classes)+1)
	}
	n.parts.EndRow()
}
