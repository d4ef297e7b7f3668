package pairs

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
)

// A token is paired if a different word stands next to it in its sentence, once
// the rare words are left out. A corpus has enough pairs if either
//
//   - one token in tokensPerPaired is paired, as in any honest text however small, or
//   - half of its words are paired pairingsPerWord times, as in a large log of short baskets.
const (
	// Real text with a word on each line still pairs one token in 40, by hyphens and the like.
	tokensPerPaired = 10
	// In an event log it is usual that most users come only once.
	eventsPerPaired = 100
	pairingsPerWord = 5
	// plentyPaired spares reading a tenth of a huge corpus.
	plentyPaired = 10_000_000
)

// Check refuses a corpus with next to nothing to learn from, with [train.ErrNoPairs].
// Of a usual corpus it reads less than a tenth.
func Check(ctx context.Context, c *corpus.Corpus) error {
	p := newPairCount(c)
	err := c.Sentences(ctx, func(ids []uint32) error {
		p.add(ids)
		if p.isEnough() {
			return errEnough
		}
		return nil
	})
	switch {
	case errors.Is(err, errEnough):
		return nil
	case err != nil:
		return err
	}
	return p.refusal(c)
}

var errEnough = errors.New("there are enough pairs")

// pairCount counts the paired tokens of a corpus.
type pairCount struct {
	paired, wanted int64
	pairings       []uint8 // of each word, up to pairingsPerWord
	wellPaired     int     // words that have reached that

	// The sentences so far, and those of them that have several tokens, with and without the rare ones.
	sentences, severalTokens, severalWords int64

	// Of the current sentence.
	tokens, words int
	last          uint32
	lastIsPaired  bool
}

func newPairCount(c *corpus.Corpus) *pairCount {
	perPaired := int64(tokensPerPaired)
	if c.Items {
		perPaired = eventsPerPaired
	}
	wanted := min(plentyPaired, 1+int64(c.Vocab.Total())/perPaired)
	return &pairCount{wanted: wanted, pairings: make([]uint8, c.Vocab.Len())}
}

func (p *pairCount) isEnough() bool {
	return p.paired >= p.wanted || 2*p.wellPaired > len(p.pairings)
}

func (p *pairCount) add(ids []uint32) {
	for _, id := range ids {
		switch {
		case corpus.IsBreak(id):
			p.endSentence()
		case id == corpus.Rare:
			p.tokens++
		default:
			p.addWord(id)
		}
	}
}

func (p *pairCount) addWord(word uint32) {
	onlyWord := len(p.pairings) == 1 // it can have no other neighbour than itself
	isPair := p.words > 0 && (word != p.last || onlyWord)
	if isPair {
		p.pair(word)
		if !p.lastIsPaired {
			p.pair(p.last)
		}
	}
	p.last, p.lastIsPaired = word, isPair
	p.tokens++
	p.words++
}

func (p *pairCount) pair(word uint32) {
	p.paired++
	if p.pairings[word] == pairingsPerWord {
		return
	}
	p.pairings[word]++
	if p.pairings[word] == pairingsPerWord {
		p.wellPaired++
	}
}

func (p *pairCount) endSentence() {
	p.sentences++
	if p.tokens > 1 {
		p.severalTokens++
	}
	if p.words > 1 {
		p.severalWords++
	}
	p.tokens, p.words = 0, 0
}

// refusal names what is wrong with most sentences.
func (p *pairCount) refusal(c *corpus.Corpus) error {
	sentences, word := "sentences", "word"
	remedy := "put a sentence on each line, not a word, or give `layout=wrapped` to join the lines; for an event log, give `group_by`"
	if c.Items {
		sentences, word = "sequences", "item"
		remedy = "give `group_by` a column that events share, such as the user, and leave out or raise `gap`"
	}
	refuse := func(count int64, fault, remedy string) error {
		return fmt.Errorf("%w: %s of the %s %s %s; %s", train.ErrNoPairs, humanize.Comma(count), humanize.Comma(p.sentences), sentences, fault, remedy)
	}
	single, thinned, repeating := p.sentences-p.severalTokens, p.severalTokens-p.severalWords, p.severalWords
	switch max(single, thinned, repeating) {
	case thinned:
		return refuse(thinned, "keep no two "+word+"s once the rare ones are left out", "lower `min_count`, raise any `max_words`, or add text")
	case single:
		return refuse(single, "have only one "+word, remedy)
	default:
		return refuse(repeating, "do little but repeat one "+word, "check that `column` and `group_by` name the right columns, or add text")
	}
}
