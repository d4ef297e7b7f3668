package search

import (
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/vocab"
)

// termCounts holds the distinct terms of each document, with their counts.
// Terms are numbered as they first appear, on any number of cores.
type termCounts struct {
	terms   vocab.Vocabulary // whose counts lack those of the known words
	blocks  []termLists
	lengths []int // in terms, without function words

	known   []knownWord
	numbers map[string]uint32 // of the known words
}

// knownWord is a word that has been cut into terms.
type knownWord struct {
	terms  []uint32
	length int // without function words
	count  uint64
}

// share is some texts as the numbers of their words. Those from firstNew on stand for its new words.
type share struct {
	words    []uint32
	ends     []int // of each text
	firstNew uint32
	new      vocab.Vocabulary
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
	if c.numbers == nil || len(c.known) >= mostCached {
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
	s := share{firstNew: uint32(len(c.known))}
	for _, text := range texts {
		for word := range words(text) {
			number, known := c.numbers[word]
			if !known {
				number = s.firstNew + uint32(s.new.Add(word, 0))
			}
			s.words = append(s.words, number)
		}
		s.ends = append(s.ends, len(s.words))
	}
	return s
}

// learnWords makes the shares' new words known, gives them their numbers there, and counts all words.
func (c *termCounts) learnWords(shares []share) {
	var fresh []string
	numbers := make([][]uint32, len(shares)) // of each one's new words
	for i := range shares {
		for id := range shares[i].new.Len() {
			word := shares[i].new.Word(id)
			number, known := c.numbers[word]
			if !known {
				number = uint32(len(c.known) + len(fresh))
				c.numbers[strings.Clone(word)], fresh = number, append(fresh, word)
			}
			numbers[i] = append(numbers[i], number)
		}
	}
	terms := make([][]string, len(fresh))
	parallel.Ranges(0, len(fresh), 256, func(_, from, to int) {
		for i := from; i < to; i++ {
			terms[i] = termsOf(fresh[i])
		}
	})
	for _, own := range terms {
		word := knownWord{terms: make([]uint32, len(own))}
		for k, term := range own {
			word.terms[k] = uint32(c.terms.Add(term, 0))
			if !isFunctionTerm(term) {
				word.length++
			}
		}
		c.known = append(c.known, word)
	}
	for i := range shares {
		s := &shares[i]
		for k, number := range s.words {
			if number >= s.firstNew {
				s.words[k] = numbers[i][number-s.firstNew]
			}
			c.known[s.words[k]].count++
		}
	}
}

// list returns the terms of a share's texts and how many have none, and sets their lengths.
func (c *termCounts) list(s *share, lengths []int) (block termLists, empty int) {
	var ids []uint32
	from := 0
	for text, to := range s.ends {
		ids = ids[:0]
		for _, number := range s.words[from:to] {
			ids = append(ids, c.known[number].terms...)
			lengths[text] += c.known[number].length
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
	for _, word := range c.known {
		for _, id := range word.terms {
			c.terms.Counts[id] += word.count
		}
	}
	c.known, c.numbers = nil, map[string]uint32{}
}
