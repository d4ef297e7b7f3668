package corpus

import (
	"encoding/binary"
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
	block   block    // the last that was read from a file
	ids     []uint32 // of the current block
	extents []extent // since the last seal
	tokens  []string // of the last chunk
}

// cachedChunk is a short chunk with the ids of its tokens. Text holds no NUL, so
// the chunk is just padded with zeros.
type cachedChunk struct {
	key [keySize / 8]uint64
	ids [2]uint32 // padded with noToken
}

const (
	keySize = 24 // bytes
	noToken = Rare
)

// keyMasks[n] keeps the first n bytes of a key.
var keyMasks = func() (masks [keySize + 1][keySize / 8]uint64) {
	for n := range masks {
		for i := range n {
			masks[n][i/8] |= 0xff << (i % 8 * 8)
		}
	}
	return masks
}()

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

// addText encodes text, which ends between chunks and is followed in its array
// by blockPadding spaces. This is the hot loop of reading: a chunk is loaded as
// three 64-bit words, and only one that is not in the cache is tokenized.
func (e *encoder) addText(text []byte, layout Layout) {
	end := len(text)
	text = text[:end+blockPadding]
	ids, cache := e.ids, e.cache
	shift := uint(bits.LeadingZeros64(uint64(len(cache) - 1))) // leaves as many bits of a hash as index the cache
	for at := 0; at < end; {
		if c := text[at]; c <= ' ' && tokenize.IsSpace(c) {
			ids, at = e.appendSpace(ids, text[:end], at, layout)
			continue
		}
		window := (*[blockPadding]byte)(text[at:])
		k0 := binary.LittleEndian.Uint64(window[0:])
		k1 := binary.LittleEndian.Uint64(window[8:])
		k2 := binary.LittleEndian.Uint64(window[16:])
		length := firstControl(k0)
		if length == 8 {
			length += firstControl(k1)
			if length == 16 {
				length += firstControl(k2)
			}
		}
		after := window[length]
		if after != ' ' && !tokenize.IsSpace(after) { // too long for a key, or it holds a control character
			for !tokenize.IsSpace(text[at+length]) {
				length++
			}
			ids = e.appendChunk(ids, text[at:at+length])
			at += length
			continue
		}

		mask := &keyMasks[length]
		k0, k1, k2 = k0&mask[0], k1&mask[1], k2&mask[2]
		hash := k0*0x9e3779b97f4a7c15 + k1*0xbf58476d1ce4e5b9 + k2*0x94d049bb133111eb
		slot := &cache[hash>>(shift&63)]
		switch {
		case (slot.key[0]^k0)|(slot.key[1]^k1)|(slot.key[2]^k2) != 0: // another chunk is there
			before := len(ids)
			ids = e.appendChunk(ids, window[:length])
			// A break at the start may have merged with the one before, and so be missing.
			startsWithBreak := len(e.tokens) > 0 && e.tokens[0] == tokenize.SentenceEnd
			if len(ids)-before <= len(slot.ids) && !startsWithBreak {
				*slot = cachedChunk{[3]uint64{k0, k1, k2}, [2]uint32{noToken, noToken}}
				copy(slot.ids[:], ids[before:])
			}
		case slot.ids[1] != noToken:
			ids = append(ids, slot.ids[0], slot.ids[1])
		case slot.ids[0] != noToken:
			ids = append(ids, slot.ids[0])
		}
		at += length
		if after == ' ' && window[length+1] != ' ' { // a lone space makes no mark
			at++
		}
	}
	e.ids = ids
}

// appendSpace appends the marks for the white space that starts at text[start],
// and returns where it ends. A line ends in LF, CRLF or CR.
func (e *encoder) appendSpace(ids []uint32, text []byte, start int, layout Layout) (_ []uint32, end int) {
	lineEnds, endsSentence := 0, false
	for end = start; end < len(text) && tokenize.IsSpace(text[end]); end++ {
		switch c := text[end]; {
		case c == '\n', c == '\r' && (end+1 == len(text) || text[end+1] != '\n'):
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
	case endsSentence, layout == DoubleSpace && end-start > 1:
		ids = appendBreak(ids, sentenceEnd)
	}
	if e.cfg.KeepDocuments {
		for range lineEnds {
			ids = append(ids, documentEnd)
		}
	}
	return ids, end
}

// appendBreak ends the sentence, or widens the break that already does.
func appendBreak(ids []uint32, mark uint32) []uint32 {
	if last := len(ids) - 1; last >= 0 && IsBreak(ids[last]) {
		ids[last] = min(ids[last], mark)
		return ids
	}
	return append(ids, mark)
}

// firstControl returns the index of the first byte of x that is a space or a
// control character, or 8. Subtracting 0x21 borrows from exactly those.
func firstControl(x uint64) int {
	const ones = 0x0101010101010101
	return bits.TrailingZeros64((x-0x21*ones)&^x&(0x80*ones)) >> 3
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
