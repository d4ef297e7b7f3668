package corpus

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// Hands says how a stream is dealt to the partitions of a data set. It is cut into
// stretches, and stretch i goes with a margin on either side to Order[i mod len(Order)].
type Hands struct {
	Stretch, Margin int64
	Order           []int // a permutation
}

// dealing is the arguments of the job that does that, with a task for each part.
type dealing struct {
	Hands
	Spans []span
}

// span is the stretch of the stream that a part holds.
type span struct {
	Start, Length int64
	Skip          int64 // the ids of the part that come before it
	Hash          uint64
	IDs           cluster.Value // if the driver has sent them
}

// Deal deals out the stream of a corpus that has a Cluster. A task reads its partition by [Shared.Open].
func (c *Corpus) Deal(ctx context.Context, h Hands) (cluster.Dataset, error) {
	args, plan := &dealing{Hands: h}, cluster.Plan{Outputs: len(h.Order)}
	if c.remote != nil {
		args.Spans, plan.Input = c.remote.spans(c.stream), c.remote.ids
		return dealJob.Run(ctx, c.Cluster, args, plan)
	}
	for from := int64(0); from < c.Len(); from += partLength {
		ids := make([]uint32, min(partLength, c.Len()-from))
		if err := c.ReadAt(ids, from); err != nil {
			return cluster.Dataset{}, err
		}
		sent, err := c.Cluster.Put(ctx, raw.Bytes(ids))
		if err != nil {
			return cluster.Dataset{}, err
		}
		args.Spans = append(args.Spans, span{Start: from, Length: int64(len(ids)), IDs: sent})
		plan.Values = append(plan.Values, sent)
		plan.Tasks++
	}
	return dealJob.Run(ctx, c.Cluster, args, plan)
}

// dealPart emits records of a position and the ids from there on.
func dealPart(_ context.Context, t *cluster.Task, d *dealing) (err error) {
	s := d.Spans[t.Index]
	var ids []byte
	switch {
	case s.Length == 0:
		return nil
	case s.IDs != nil:
		ids, err = t.Value(s.IDs)
	default:
		ids, err = readPart(t, s.Hash)
	}
	end := s.Start + s.Length
	for i := max(0, s.Start-d.Margin) / d.Stretch; i*d.Stretch-d.Margin < end && err == nil; i++ {
		from, to := max(s.Start, i*d.Stretch-d.Margin), min(end, (i+1)*d.Stretch+d.Margin)
		err = t.Emit(d.Order[i%int64(len(d.Order))], raw.Bytes([]uint64{uint64(from)}), ids[idSize*(from-s.Start+s.Skip):][:idSize*(to-from)])
	}
	return err
}

// Shared is a cluster's corpus as a task's argument.
type Shared struct {
	Counts []uint64
	Length int64
	Memory int64
}

// Shared describes a cluster's corpus.
func (c *Corpus) Shared() Shared {
	return Shared{c.Vocab.Counts, c.Len(), min(c.Memory, taskMemory)}
}

// taskMemory bounds what a task of a cluster counts in.
const taskMemory = 256 << 20

// ErrNotDealt is the error of reading beyond the stretches and margins that a task was dealt.
var ErrNotDealt = errors.New("a task read text that it was not dealt")

type gap struct{}

func (gap) ReadAt([]byte, int64) (int, error) { return 0, ErrNotDealt }

// Outline returns the corpus without its text. Its words have counts, but no spellings.
func (s Shared) Outline() *Corpus {
	words := &vocab.Vocabulary{Ends: make([]uint64, len(s.Counts)), Counts: s.Counts}
	return &Corpus{Vocab: words, Memory: s.Memory, stream: &stream{[]extent{{file: gap{}, length: int(s.Length)}}, s.Length}}
}

// Open returns the outline with the text that a task was dealt.
func (s Shared) Open(t *cluster.Task) (*Corpus, error) {
	records, err := t.Records()
	if err != nil {
		return nil, err
	}
	start := func(record []byte) int64 { return int64(binary.LittleEndian.Uint64(record)) }
	slices.SortFunc(records, func(a, b []byte) int { return cmp.Compare(start(a), start(b)) })
	dealt := &stream{}
	extendTo := func(end int64, e extent) {
		if end > dealt.length {
			e.start, e.length = dealt.length, int(end-dealt.length)
			dealt.extents, dealt.length = append(dealt.extents, e), end
		}
	}
	for _, record := range records {
		from, ids := start(record), record[8:]
		extendTo(from, extent{file: gap{}})
		extendTo(from+int64(len(ids)/idSize), extent{file: bytes.NewReader(ids), offset: idSize * (dealt.length - from)}) // margins may overlap
	}
	extendTo(s.Length, extent{file: gap{}})
	c := s.Outline()
	c.stream = dealt
	return c, nil
}
