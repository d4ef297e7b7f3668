package corpus

import (
	"math/bits"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// batch is some extents, with the table that their provisional ids refer to.
type batch struct {
	table   run
	extents []extent
}

// encoder turns text into provisional ids on one core. When its table of words
// is full it seals a batch and starts afresh.
type encoder struct {
	*builder
	table   vocab.Vocabulary
	limit   int // on the table's size, in bytes
	cache   []cachedChunk
	group   group
	block   block    // the last that was read from a file
	ids     []uint32 // of the current block
	extents []extent // since the last seal
	tokens  []string // of the last chunk
}

// tableLimit is the size at which a core's table spills. The rest of its share
// is for its cache, its blocks, and the garbage that growing and sorting leave.
func (b *builder) tableLimit() int { return int(b.cfg.Memory) / b.cfg.Threads / 4 }

func (b *builder) newEncoder() *encoder {
	const slotSize, minSlots, maxSlots, textPerSlot = keySize + 2*4, 1 << 12, 1 << 18, 32
	slots := min(maxSlots, b.tableLimit()/2/slotSize)
	if b.size > 0 {
		slots = int(min(int64(slots), minSlots+b.size/int64(b.cfg.Threads)/textPerSlot))
	}
	return &encoder{builder: b, limit: b.tableLimit(), cache: raw.Make[cachedChunk](1 << (bits.Len(uint(slots)) - 1))}
}

func (e *encoder) addBlock(b *block) error {
	e.addText(e.prepare(b.text), b.layout)
	e.joinStopPhrases()
	if b.endsFile {
		e.ids = appendBreak(e.ids, FileEnd)
	}
	return e.endBlock(b.place)
}

// prepare applies [tokenize.Tokenizer.Prepare] to a block in place.
func (e *encoder) prepare(text []byte) []byte {
	prepared := e.cfg.Tokenizer.Prepare(raw.String(text))
	if prepared == raw.String(text) {
		return text
	}
	return pad(append(text[:0], prepared...))
}

// appendSpace appends the marks for some white space. A line ends in LF, CRLF or CR.
func (e *encoder) appendSpace(ids []uint32, space []byte, layout Layout) []uint32 {
	lineEnds, endsSentence := 0, false
	for i, c := range space {
		switch {
		case c == '\n', c == '\r' && (i+1 == len(space) || space[i+1] != '\n'):
			lineEnds++
		case c == sentenceBreak:
			endsSentence = true
		}
	}
	switch {
	case lineEnds > 1 && layout == Wrapped:
		ids = appendBreak(ids, lineEnd) // it ends a paragraph, as a line end does elsewhere
	case lineEnds > 1:
		ids = appendBreak(ids, blankLine)
	case lineEnds == 1 && layout != Wrapped:
		ids = appendBreak(ids, lineEnd)
	case endsSentence, layout == DoubleSpace && len(space) > 1:
		ids = appendBreak(ids, sentenceEnd)
	}
	if e.cfg.KeepDocuments {
		for range lineEnds {
			ids = append(ids, documentEnd)
		}
	}
	return ids
}

// appendBreak ends the sentence, or widens the break that already does.
func appendBreak(ids []uint32, mark uint32) []uint32 {
	if last := len(ids) - 1; last >= 0 && IsBreak(ids[last]) {
		ids[last] = min(ids[last], mark)
		return ids
	}
	return append(ids, mark)
}

func (e *encoder) appendChunk(ids []uint32, chunk []byte) []uint32 {
	e.tokens = e.cfg.Tokenizer.AppendChunk(e.tokens[:0], raw.String(chunk))
	for _, token := range e.tokens {
		if token != tokenize.SentenceEnd {
			ids = append(ids, uint32(e.table.Add(token, 0)))
		} else if e.cfg.Layout != Lines {
			ids = appendBreak(ids, sentenceEnd)
		}
	}
	return ids
}

// endBlock counts and stores the ids added since the last call.
func (e *encoder) endBlock(at place) error {
	if len(e.ids) == 0 {
		return nil
	}
	counts := e.table.Counts
	for _, id := range e.ids {
		if uint(id) < uint(len(counts)) { // it is no mark
			counts[id]++
		}
	}
	offset, err := e.streamFile.Append(raw.Bytes(e.ids))
	if err != nil {
		return err
	}
	e.extents = append(e.extents, newExtent(at, e.streamFile, offset, e.ids))
	e.ids = e.ids[:0]
	if e.table.Size() < e.limit {
		return nil
	}
	clear(e.cache)
	return e.seal()
}

// seal spills the table and hands its extents to the builder.
func (e *encoder) seal() error {
	table, err := spill(e.runFile, &e.table)
	if err != nil {
		return err
	}
	e.mu.Lock()
	e.batches = append(e.batches, batch{table, e.extents})
	e.mu.Unlock()
	e.table.Reset()
	e.extents = nil
	return nil
}
