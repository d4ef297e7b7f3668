package corpus

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/cluster"
)

// partLength is about how many ids a part has.
const partLength = 1 << 22

// part describes a partition of the ids that a cluster keeps. It has one record.
type part struct {
	Length      int
	First, Last uint32
	Hash        uint64
}

// remoteIDs is a stream that lies on a cluster. The driver fetches the parts that it reads.
type remoteIDs struct {
	ctx     context.Context
	cluster *Cluster
	ids     cluster.Dataset
	parts   []part
	hashes  []uint64 // of the shares that they were cut from

	mu      sync.Mutex
	fetched []fetchedPart // the last few
}

type fetchedPart struct {
	index int
	ids   []byte
}

func (r *remoteIDs) stream() *stream {
	var extents []extent
	for i, p := range r.parts {
		if p.Length > 0 {
			extents = append(extents, extent{source: i, file: partFile{r, i}, length: p.Length, first: p.First, last: p.Last})
		}
	}
	return newStream(extents, FileEnd)
}

// spans returns where each part lies in the stream.
func (r *remoteIDs) spans(s *stream) []span {
	spans := make([]span, len(r.parts))
	for _, e := range s.extents {
		spans[e.source] = span{Start: e.start, Length: int64(e.length), Skip: e.offset / idSize, Hash: r.parts[e.source].Hash}
	}
	return spans
}

func (r *remoteIDs) fetch(index int) (ids []byte, err error) {
	const kept = 8
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.fetched, func(p fetchedPart) bool { return p.index == index }); i >= 0 {
		return r.fetched[i].ids, nil
	}
	_, err = fetchJob.Run(r.ctx, r.cluster, &r.parts[index].Hash, cluster.Plan{Input: r.ids.Slice(index, index+1), Result: func(_ int, result []byte) error {
		ids = result
		return nil
	}})
	if err == nil {
		r.fetched = append(r.fetched[max(0, len(r.fetched)+1-kept):], fetchedPart{index, ids})
	}
	return ids, err
}

type partFile struct {
	*remoteIDs
	index int
}

func (f partFile) ReadAt(p []byte, offset int64) (int, error) {
	ids, err := f.fetch(f.index)
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(ids).ReadAt(p, offset)
}

func reportPart(_ context.Context, t *cluster.Task, hash *uint64) error {
	ids, err := readPart(t, *hash)
	t.Result.Write(ids)
	return err
}

// readPart returns a task's part. One that was lost has been made again, from text that may have changed.
func readPart(t *cluster.Task, hash uint64) ([]byte, error) {
	records, err := t.Records()
	if err != nil {
		return nil, err
	}
	if xxh3.Hash(records[0]) != hash {
		return nil, fmt.Errorf("the corpus: %w", errChanged)
	}
	return records[0], nil
}
