package provenance

import (
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/corpus"
)

const (
	pendingHashesArray = "pending.hashes"
	pendingCountsArray = "pending.counts"
)

// KeepPending puts p, which may be nil, among a model's arrays.
func KeepPending(d *embedding.Data, p *corpus.Pending) {
	if p == nil || len(p.Hashes) == 0 {
		return
	}
	if d.Arrays == nil {
		d.Arrays = map[string]embedding.Array{}
	}
	d.Arrays[pendingHashesArray] = embedding.ArrayOf(p.Hashes)
	d.Arrays[pendingCountsArray] = embedding.ArrayOf(p.Counts)
}

// Pending returns a copy of what [KeepPending] put in a model, which is empty if it put nothing.
func Pending(d *embedding.Data) *corpus.Pending {
	hashes, _ := embedding.ValuesOf[uint64](d.Arrays[pendingHashesArray]) // a missing array is empty
	counts, _ := embedding.ValuesOf[uint32](d.Arrays[pendingCountsArray])
	if len(hashes) != len(counts) {
		return &corpus.Pending{}
	}
	return &corpus.Pending{Hashes: slices.Clone(hashes), Counts: slices.Clone(counts)}
}
