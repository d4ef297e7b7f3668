package corpus

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// renumber gives the batches the ids of words, and joins them into a stream that follows the id last.
func (b *builder) renumber(ctx context.Context, words *vocab.Vocabulary, isStopped func(string) bool, last uint32) (*stream, error) {
	err := parallel.Try(b.cfg.Threads, len(b.batches), func(_, i int) error {
		return b.rewrite(ctx, &b.batches[i], func(ids []uint32, word string, _ uint64) []uint32 {
			id, known := words.ID(word)
			switch {
			case known:
				return append(ids, uint32(id))
			case isStopped(word):
				return ids
			}
			return append(ids, Rare)
		})
	})
	if err != nil {
		return nil, err
	}
	var extents []extent
	for _, batch := range b.batches {
		extents = append(extents, batch.extents...)
	}
	return newStream(extents, last), nil
}

// expansion appends the ids that a word becomes. It is called once for each distinct word.
type expansion func(ids []uint32, word string, count uint64) []uint32

// rewrite replaces each id in a batch's extents by those that expand gives for its word.
func (b *builder) rewrite(ctx context.Context, batch *batch, expand expansion) error {
	mapping, err := newIDMapping(ctx, batch.table, expand)
	if err != nil {
		return err
	}
	var (
		rewritten []extent
		in, out   []uint32
	)
	for _, e := range batch.extents {
		if err := ctx.Err(); err != nil {
			return err
		}
		in = slices.Grow(in[:0], e.length)[:e.length]
		if _, err := b.streamFile.ReadAt(raw.Bytes(in), e.offset); err != nil {
			return err
		}
		out = mapping.apply(out[:0], in)
		if len(out) == 0 {
			continue
		}
		if len(out) > e.length { // it no longer fits in its place
			e.offset = b.streamFile.Reserve(idSize * int64(len(out)))
		}
		if _, err := b.streamFile.WriteAt(raw.Bytes(out), e.offset); err != nil {
			return err
		}
		rewritten = append(rewritten, newExtent(e.place, b.streamFile, e.offset, out))
	}
	batch.extents = rewritten
	return nil
}

// idMapping says what each provisional id of a batch becomes. Most become one id,
// which is then their target. For the others the target is inLists plus an index
// into lists, where a length is followed by so many ids.
type idMapping struct{ targets, lists []uint32 }

const inLists = 1 << 31

func newIDMapping(ctx context.Context, table run, expand expansion) (*idMapping, error) {
	m := &idMapping{targets: raw.Make[uint32](table.words)}
	var ids []uint32
	err := new(runReader).each(&table, 0, table.size, func(e entry) error {
		ids = expand(ids[:0], raw.String(e.word), e.count)
		if len(ids) == 1 {
			m.targets[e.id] = ids[0]
		} else {
			m.targets[e.id] = inLists + uint32(len(m.lists))
			m.lists = append(m.lists, uint32(len(ids)))
			m.lists = append(m.lists, ids...)
		}
		return ctx.Err()
	})
	return m, err
}

// apply appends to out what ids become.
func (m *idMapping) apply(out, ids []uint32) []uint32 {
	for _, id := range ids {
		if isWord(id) {
			id = m.targets[id]
		}
		switch {
		case id < inLists || id == Rare || id == documentEnd:
			out = append(out, id)
		case IsBreak(id):
			out = appendBreak(out, id) // the words since the last break may be gone
		default:
			list := m.lists[id-inLists:]
			length := list[0]
			out = append(out, list[1:1+length]...)
		}
	}
	return out
}
