package corpus

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// fewestPhrase is the count below which a pair's PMI is noise.
const fewestPhrase = 5

// phraser is where the text lies while phrases are joined: in a builder, or on a cluster.
type phraser interface {
	number(ctx context.Context, maxWords int, isStopped func(string) bool) (*Corpus, error)
	countPairs(ctx context.Context, c *Corpus) ([]run, error)
	applyLayer(ctx context.Context, c *Corpus, layer int) error
}

func noneStopped(string) bool { return false }

// joinLayers applies the tokenizer's layers of phrases, and then learns and
// applies as many more as are asked for.
func (b *builder) joinLayers(ctx context.Context, text phraser) error {
	tokenizer := &b.cfg.Tokenizer
	for layer, toLearn := 0, b.cfg.Phrases; layer < tokenizer.PhraseLayers() || toLearn > 0; layer++ {
		// A token too rare for the vocabulary cannot be part of a phrase that is in it.
		c, err := text.number(ctx, 0, noneStopped)
		if err != nil {
			return err
		}
		b.cfg.Pending = c.Pending // the later stages no longer see the rare words
		if layer == tokenizer.PhraseLayers() {
			pairs, err := text.countPairs(ctx, c)
			if err != nil {
				return err
			}
			found, err := b.findPhrases(ctx, c, pairs)
			if err != nil {
				return err
			}
			if tokenizer.AddPhrases(found); len(found) == 0 {
				toLearn = 1
			}
			toLearn--
		}
		b.stats.Tokens, b.stats.Dropped, b.stats.Distinct = c.Stats.Dropped, c.Stats.Dropped, c.Stats.Distinct-int64(c.Vocab.Len())
		if err := text.applyLayer(ctx, c, layer); err != nil {
			return err
		}
	}
	return nil
}

// applyLayer joins a layer of phrases, which is missing if none were found.
func (b *builder) applyLayer(ctx context.Context, c *Corpus, layer int) error {
	if layer == b.cfg.Tokenizer.PhraseLayers() {
		return b.applyPhrases(ctx, c, nil)
	}
	return b.applyPhrases(ctx, c, b.cfg.Tokenizer.Phrases(layer))
}

func (b *builder) leastPhrase() uint64 { return uint64(max(fewestPhrase, b.cfg.MinCount)) }

// countPairs counts the pairs of neighbours that could be phrases.
func (b *builder) countPairs(ctx context.Context, c *Corpus) ([]run, error) {
	least := b.leastPhrase()
	usable := make([]bool, c.Vocab.Len())
	for id, count := range c.Vocab.Counts {
		usable[id] = count >= least && !b.cfg.Tokenizer.IsStopWord(raw.String(c.Vocab.Bytes(id)))
	}
	// Pairs are counted as words of eight bytes, so that they spill as words do.
	counters := make([]struct {
		table vocab.Vocabulary
		runs  []run
		ids   []uint32
	}, b.cfg.Threads)
	flush := func(core int) error {
		r, err := spill(b.runFile, &counters[core].table)
		counters[core].runs = append(counters[core].runs, r)
		counters[core].table.Reset()
		return err
	}
	const piece = 1 << 15
	err := parallel.Try(b.cfg.Threads, int((c.Len()+piece-1)/piece), func(core, task int) error {
		counter, from := &counters[core], int64(task)*piece
		counter.ids = append(counter.ids[:0], make([]uint32, min(piece+1, c.Len()-from))...)
		if err := cmp.Or(ctx.Err(), c.ReadAt(counter.ids, from)); err != nil {
			return err
		}
		for i, id := range counter.ids[1:] {
			if before := counter.ids[i]; isWord(id) && isWord(before) && usable[id] && usable[before] && id != before {
				counter.table.Add(raw.String(raw.Bytes(counter.ids[i:i+2])), 1)
			}
		}
		if counter.table.Size() > b.tableLimit() {
			return flush(core)
		}
		return nil
	})
	if err = cmp.Or(err, parallel.Try(b.cfg.Threads, len(counters), func(_, core int) error { return flush(core) })); err != nil {
		return nil, err
	}
	var runs []run
	for i := range counters {
		runs = append(runs, counters[i].runs...)
	}
	return runs, nil
}

// findPhrases returns the pairs whose normalised PMI (Bouma 2009),
// ln(p(a,b)/(p(a)·p(b))) / −ln p(a,b), reaches the threshold.
func (b *builder) findPhrases(ctx context.Context, c *Corpus, runs []run) (phrases [][]string, err error) {
	least := b.leastPhrase()
	total := float64(c.Stats.Tokens)
	err = mergeRuns(ctx, runs, b.cfg.Threads, func(pair []byte, count uint64) error {
		if count < least {
			return nil
		}
		first, second := int(binary.LittleEndian.Uint32(pair)), int(binary.LittleEndian.Uint32(pair[4:]))
		p := float64(count) / total
		pmi := math.Log(p * total / float64(c.Vocab.Counts[first]) * total / float64(c.Vocab.Counts[second]))
		if pmi >= -math.Log(p)*b.cfg.PhraseThreshold-1e-9 {
			phrases = append(phrases, []string{c.Vocab.Word(first), c.Vocab.Word(second)})
		}
		return nil
	})
	return phrases, err
}

// phraseTree is a trie of phrases, spelled in the ids of a table's words.
type phraseTree struct {
	roots   []uint32             // for each word, the node that it leads to, or 0
	next    map[[2]uint32]uint32 // a node and a word to a node
	joined  []uint32             // for each node, the id of the phrase that ends there, or noToken
	longest int                  // in words
}

// newPhraseTree takes the phrases whose words are all in table, and adds their tokens to it.
func newPhraseTree(table *vocab.Vocabulary, phrases []tokenize.Phrase) *phraseTree {
	t := &phraseTree{roots: make([]uint32, table.Len()), next: map[[2]uint32]uint32{}, joined: []uint32{noToken}}
	for _, phrase := range phrases {
		var ids []uint32
		for _, word := range phrase.Words {
			if id, known := table.ID(word); known && id < len(t.roots) {
				ids = append(ids, uint32(id))
			}
		}
		if len(ids) == len(phrase.Words) {
			t.add(ids, uint32(table.Add(phrase.Token, 0)))
		}
	}
	return t
}

func (t *phraseTree) add(ids []uint32, token uint32) {
	node := uint32(0)
	for _, id := range ids {
		edge := [2]uint32{node, id}
		if t.next[edge] == 0 {
			t.next[edge] = uint32(len(t.joined))
			t.joined = append(t.joined, noToken)
		}
		node = t.next[edge]
	}
	t.roots[ids[0]] = t.next[[2]uint32{0, ids[0]}]
	t.joined[node] = token
	t.longest = max(t.longest, len(ids))
}

// match returns the id that stands for the longest phrase that ids start with, and its length.
func (t *phraseTree) match(ids []uint32) (id uint32, length int) {
	id, length = ids[0], 1
	if !isWord(id) {
		return id, length
	}
	node := t.roots[id]
	if t.joined[node] != noToken { // a phrase of one word is another spelling of it
		id = t.joined[node]
	}
	for n := 1; node != 0 && n < len(ids); n++ {
		node = t.next[[2]uint32{node, ids[n]}]
		if t.joined[node] != noToken {
			id, length = t.joined[node], n+1
		}
	}
	return id, length
}

// joinStopPhrases makes one word of each stop phrase in the current block.
func (e *encoder) joinStopPhrases() {
	phrases := e.cfg.Tokenizer.StopPhrases()
	if len(phrases) == 0 {
		return
	}
	tree := newPhraseTree(&e.table, phrases)
	joined := e.ids[:0]
	for rest := e.ids; len(rest) > 0; {
		id, length := tree.match(rest)
		joined = append(joined, id)
		rest = rest[length:]
	}
	e.ids = joined
}

// applyPhrases makes the builder's one batch a copy of c with the phrases joined.
func (b *builder) applyPhrases(ctx context.Context, c *Corpus, phrases []tokenize.Phrase) error {
	e := &encoder{builder: b, limit: math.MaxInt}
	for id := range c.Vocab.Len() {
		e.table.Add(raw.String(c.Vocab.Bytes(id)), 0)
	}
	tree := newPhraseTree(&e.table, phrases)
	b.batches = nil
	const piece = 1 << 16
	buffer := make([]uint32, piece+tree.longest)
	for from, at := int64(0), (place{}); from < c.Len(); at.block++ {
		ids := buffer[:min(int64(len(buffer)), c.Len()-from)]
		if err := cmp.Or(ctx.Err(), c.ReadAt(ids, from)); err != nil {
			return err
		}
		done := 0
		for done < min(piece, len(ids)) {
			id, length := tree.match(ids[done:])
			e.ids, done = append(e.ids, id), done+length
		}
		if err := e.endBlock(at); err != nil {
			return err
		}
		from += int64(done)
	}
	return e.seal()
}
