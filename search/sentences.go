package search

import (
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
)

// longDocument is the size in bytes above which a document's sentences are
// indexed. A shorter one is read again for each query that finds it.
const longDocument = 2048

// sentenceIndex is an inverted index of the sentences of the long documents.
// Term t is in the sentences numbers[starts[t]:starts[t+1]], in order.
type sentenceIndex struct {
	places  []uint64 // where each sentence starts, in the texts end to end
	starts  []uint64
	numbers []uint32
}

func indexSentences(t *texts, p *postings) (x sentenceIndex, err error) {
	var all []string
	for doc := range t.ends {
		if text := t.text(doc); len(text) > longDocument {
			for from, to := range sentences(text) {
				x.places = append(x.places, t.start(doc)+uint64(from))
				all = append(all, text[from:to])
			}
		}
	}
	if len(all) == 0 {
		return x, nil
	}
	const blockSentences = 1024
	blocks := make([]termLists, (len(all)+blockSentences-1)/blockSentences)
	analyzers := slices.Repeat([]analyzer{{number: p.terms.ID}}, parallel.Cores(0))
	parallel.Ranges(0, len(all), blockSentences, func(core, from, to int) {
		var ids []uint32
		for _, sentence := range all[from:to] {
			ids = analyzers[core].appendTerms(ids[:0], sentence)
			blocks[from/blockSentences].add(ids)
		}
	})
	x.starts, x.numbers, _, err = invert(blocks, p.terms.Len(), nil)
	return x, err
}

// best is [query.bestSentence] for the long document from one place in the texts to another.
func (x *sentenceIndex) best(terms []queryTerm, allWeights float32, from, to uint64) (start int, coverage float32) {
	first, _ := slices.BinarySearch(x.places, from)
	end, _ := slices.BinarySearch(x.places, to)
	covered := make([]float32, max(0, end-first))
	for _, t := range terms {
		numbers := x.numbers[x.starts[t.id]:x.starts[t.id+1]]
		i, _ := slices.BinarySearch(numbers, uint32(first))
		for ; i < len(numbers) && uint(numbers[i])-uint(first) < uint(len(covered)); i++ {
			covered[int(numbers[i])-first] += t.weight / allWeights
		}
	}
	for i, share := range covered {
		if share > coverage {
			start, coverage = int(x.places[first+i]-from), share
		}
	}
	return start, coverage
}

// fits reports whether no look-up can leave the arrays.
func (x *sentenceIndex) fits(terms int) bool {
	return len(x.places) == 0 || slices.IsSorted(x.places) && areOffsets(x.starts, terms+1, len(x.numbers))
}
