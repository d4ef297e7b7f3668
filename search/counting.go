package search

import (
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// termCounts holds the distinct terms of each document, with their counts.
// Terms are numbered as they first appear, on any number of cores.
type termCounts struct {
	terms   vocab.Vocabulary // whose counts lack those of the known words
	blocks  []termLists
	lengths []int // in terms, without function words

	known vocab.Vocabulary // the words that have been cut into terms
	cuts  []cut            // of each
}

// cut is a word's terms.
type cut struct {
	terms  []uint32
	length int // without function words
}

// share is some texts as the numbers of their words. Those from firstNew on stand for its new words.
type share struct {
	words    []uint32
	ends     []int // of each text
	firstNew uint32
	new      vocab.Vocabulary
	numbers  []uint32 // of the new words, once they are known
}

// add adds some documents, and returns how many have no term.
func (c *termCounts) add(texts []string) (empty int) {
	const waveBytes = 16 << 20 // so that the words of long texts do not pile up
	for len(texts) > 0 {
		n := 0
		for size := 0; n < len(texts) && size < waveBytes; n++ {
			size += len(texts[n])
		}
		empty += c.addWave(texts[:n])
		texts = texts[n:]
	}
	return empty
}

func (c *termCounts) addWave(texts []string) (empty int) {
	if c.known.Len() >= mostCached {
		c.forgetWords()
	}
	shares := make([]share, min(len(texts), parallel.Cores(0)))
	parallel.For(0, len(shares), func(_, i int) {
		shares[i] = c.read(texts[i*len(texts)/len(shares) : (i+1)*len(texts)/len(shares)])
	})
	c.learnWords(shares)
	blocks, lengths, empties := make([]termLists, len(shares)), make([]int, len(texts)), make([]int, len(shares))
	parallel.For(0, len(shares), func(_, i int) {
		blocks[i], empties[i] = c.list(&shares[i], lengths[i*len(texts)/len(shares):])
	})
	c.blocks, c.lengths = append(c.blocks, blocks...), append(c.lengths, lengths...)
	for _, n := range empties {
		empty += n
	}
	return empty
}

func (c *termCounts) read(texts []string) share {
	s := share{firstNew: uint32(c.known.Len())}
	for _, text := range texts {
		for word := range words(text) {
			number, known := c.known.ID(word)
			if !known {
				number = c.known.Len() + s.new.Add(word, 1)
			}
			s.words = append(s.words, uint32(number))
		}
		s.ends = append(s.ends, len(s.words))
	}
	return s
}

// learnWords counts the shares' words, and cuts the new ones into terms.
func (c *termCounts) learnWords(shares []share) {
	for i := range shares {
		s := &shares[i]
		for _, number := range s.words {
			if number < s.firstNew {
				c.known.Counts[number]++
			}
		}
		for id, count := range s.new.Counts {
			s.numbers = append(s.numbers, uint32(c.known.Add(raw.String(s.new.Bytes(id)), count)))
		}
	}
	terms := make([][]string, c.known.Len()-len(c.cuts))
	parallel.Ranges(0, len(terms), 256, func(_, from, to int) {
		for i := from; i < to; i++ {
			terms[i] = termsOf(c.known.Word(len(c.cuts) + i))
		}
	})
	for _, own := range terms {
		word := cut{terms: make([]uint32, len(own))}
		for k, term := range own {
			word.terms[k] = uint32(c.terms.Add(term, 0))
			if !isFunctionTerm(term) {
				word.length++
			}
		}
		c.cuts = append(c.cuts, word)
	}
}

// list returns the terms of a share's texts and how many have none, and sets their lengths.
func (c *termCounts) list(s *share, lengths []int) (block termLists, empty int) {
	var ids []uint32
	from := 0
	for text, to := range s.ends {
		ids = ids[:0]
		for _, number := range s.words[from:to] {
			if number >= s.firstNew {
				number = s.numbers[number-s.firstNew]
			}
			ids = append(ids, c.cuts[number].terms...)
			lengths[text] += c.cuts[number].length
		}
		if len(ids) == 0 {
			empty++
		}
		block.add(ids)
		from = to
	}
	block.packed = slices.Clone(block.packed)
	return block, empty
}

// forgetWords hands the counts of the known words on to their terms.
func (c *termCounts) forgetWords() {
	for number, word := range c.cuts {
		for _, id := range word.terms {
			c.terms.Counts[id] += c.known.Counts[number]
		}
	}
	c.known, c.cuts = vocab.Vocabulary{}, nil
}
