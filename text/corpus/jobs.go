package corpus

import (
	"cmp"
	"context"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/text/source"
)

// Cluster is other machines that read, count and train. Package spark makes one.
type Cluster = cluster.Cluster

var (
	seeJob    = cluster.Job[[]mounted]{Name: "see", Do: reportUnseen}
	countJob  = cluster.Job[reading]{Name: "count", Do: emitCounts}
	pairsJob  = cluster.Job[reading]{Name: "pairs", Do: emitPairs}
	sumJob    = cluster.Job[summing]{Name: "sum", Do: sumCounts}
	encodeJob = cluster.Job[reading]{Name: "encode", Do: emitIDs}
	fetchJob  = cluster.Job[uint64]{Name: "fetch", Do: reportPart}
	dealJob   = cluster.Job[dealing]{Name: "deal", Do: dealPart}
)

// Jobs lists what a cluster's workers do for this package.
func Jobs() []cluster.Handler {
	return []cluster.Handler{seeJob, countJob, pairsJob, sumJob, encodeJob, fetchJob, dealJob}
}

// StoreOf returns the files that a cluster knows by their addresses.
func StoreOf(ctx context.Context, c *Cluster) *source.Store {
	return &source.Store{Context: ctx, List: c.Scheduler.List, ReadAt: c.Scheduler.ReadAt}
}

const defaultPartitions = 8

// Partitions returns how many tasks share the work on the corpus: 1 unless it is on a cluster.
func (c *Corpus) Partitions() int {
	const idsPerTask, maxPartitions = 1 << 28, 1024
	if c.Cluster == nil {
		return 1
	}
	bySize := int(min(maxPartitions, c.Len()/idsPerTask))
	return cmp.Or(c.Cluster.Partitions, max(defaultPartitions, bySize))
}
