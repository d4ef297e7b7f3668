package search

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/topk"
	"github.com/wordloom/wordloom/text/vocab"
)

// postings is an inverted index for BM25 (Robertson and Zaragoza 2009). Term t is in the documents
// docs[starts[t]:starts[t+1]], in order. Its impact in each is tf / (tf + k₁·(1 − b + b·length/mean length)).
type postings struct {
	documents int
	terms     vocab.Vocabulary // with their counts
	starts    []uint64
	docs      []uint32
	impacts   []uint8 // in 255ths
}

const (
	bm25K1, bm25B = 1.2, 0.75
	fullImpact    = math.MaxUint8
)

func (c *termCounts) postings() (p postings, err error) {
	c.forgetWords()
	total := 1
	for _, length := range c.lengths {
		total += length
	}
	p = postings{documents: len(c.lengths), terms: c.terms}
	p.starts, p.docs, p.impacts, err = invert(c.blocks, c.terms.Len(), func(doc int, count uint8) uint8 {
		tf, damping := float64(count), bm25K1*(1-bm25B+bm25B*float64(c.lengths[doc])*float64(p.documents)/float64(total))
		return uint8(max(1, math.Round(fullImpact*tf/(tf+damping))))
	})
	return p, err
}

// queryTerm is a term of a query, with its postings.
type queryTerm struct {
	id      uint32
	weight  float32
	docs    []uint32
	impacts []uint8
}

// weigh returns the distinct terms among some that the documents have, in the order of their numbers.
// Function words count only in a query that has nothing else.
func (p *postings) weigh(text string) (terms []queryTerm) {
	var all []string
	for word := range words(text) {
		all = append(all, termsOf(word)...)
	}
	if content := slices.DeleteFunc(slices.Clone(all), isFunctionTerm); len(content) > 0 {
		all = content
	}
	counts := map[int]int{}
	for _, term := range all {
		if id, ok := p.terms.ID(term); ok {
			counts[id]++
		}
	}
	for id, count := range counts {
		from, to := p.starts[id], p.starts[id+1]
		terms = append(terms, queryTerm{uint32(id), float32(count) * p.weight(id), p.docs[from:to], p.impacts[from:to]})
	}
	slices.SortFunc(terms, func(a, b queryTerm) int { return cmp.Compare(a.id, b.id) })
	return terms
}

// weight is a term's IDF. That of a word is multiplied by √(occurrences/documents), since a
// word that recurs within documents tells more of their topic (Church and Gale 1995).
func (p *postings) weight(id int) float32 {
	df := float64(p.starts[id+1] - p.starts[id])
	weight := math.Log(1 + (float64(p.documents)-df+0.5)/(df+0.5))
	if first, _ := utf8.DecodeRune(p.terms.Bytes(id)); scriptOf(first) == alphabet {
		weight *= math.Sqrt((float64(p.terms.Counts[id]) + 1) / (df + 1))
	}
	return float32(weight)
}

// blockDocuments is how many scores are summed at a time, so that they stay in the cache.
const blockDocuments = 1 << 13

// best returns the n documents with the highest BM25, the best first.
func (p *postings) best(terms []queryTerm, n int) []topk.Item {
	var scores [blockDocuments]float32
	best, rest := topk.New(n), slices.Clone(terms)
	floor := float32(0)
	for first := 0; first < p.documents; first += blockDocuments {
		for k := range rest {
			rest[k].addBlock(&scores, uint32(first))
		}
		for i, score := range scores[:min(blockDocuments, p.documents-first)] {
			if score > floor {
				best.Add(topk.Item{ID: first + i, Score: score})
				floor = max(0, best.Floor())
			}
		}
		clear(scores[:])
	}
	return best.Sorted()
}

// addBlock adds the term's part to the scores of the documents from first on, and drops their postings.
func (t *queryTerm) addBlock(scores *[blockDocuments]float32, first uint32) {
	docs, impacts, unit := t.docs, t.impacts[:len(t.docs)], t.weight/fullImpact
	i := 0
	for ; i < len(docs) && docs[i]-first < blockDocuments; i++ {
		scores[docs[i]%blockDocuments] += unit * float32(impacts[i])
	}
	t.docs, t.impacts = docs[i:], impacts[i:]
}

// bm25 returns the score of one document.
func bm25(terms []queryTerm, doc int) (score float32) {
	for _, t := range terms {
		if i, found := slices.BinarySearch(t.docs, uint32(doc)); found {
			score += t.weight / fullImpact * float32(t.impacts[i])
		}
	}
	return score
}
