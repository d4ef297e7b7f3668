package count

import (
	"context"
	"encoding/gob"
	"io"

	"github.com/wordloom/wordloom/internal/cluster"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
)

// On a cluster each map task counts a stretch of the corpus, and sends each spill
// to the reduce task that sums its span.
var contextsJob = cluster.Job[counting]{Name: "contexts", Map: spillShare, Reduce: sumSpills}

// RunTask is the part of spark.RunTask that counts contexts.
func RunTask(ctx context.Context, stage string, index int, in io.Reader, out io.Writer) error {
	return cluster.Serve(ctx, stage, index, in, out, contextsJob)
}

type counting struct {
	Config Config
	Corpus corpus.Shared
}

func (k *counter) onCluster(ctx context.Context) ([]matrix.Sparse, error) {
	const pairsPerTask = 1 << 26 // bounds the memory of a reduce task
	c, args := k.corpus, &counting{k.Config, k.corpus.Shared()}
	args.Config.Threads = 1
	reduces := min(len(k.bounds)-1, max(c.Partitions(), int(c.Len()*int64(k.Window)/pairsPerTask)))
	results, err := contextsJob.Run(ctx, (*cluster.Cluster)(c.Cluster), args, c.Partitions(), reduces, nil)
	defer results.Remove()
	parts := make([]matrix.Sparse, len(k.bounds)-1)
	for r := 0; r < reduces && err == nil; r++ {
		var some []matrix.Sparse
		err = cluster.Decode(results.Reduces[r], &some)
		for i, part := range some {
			parts[r+i*reduces] = part
		}
	}
	return parts, err
}

func spillShare(ctx context.Context, t *cluster.Task[counting]) error {
	k := newCounter(t.Args.Corpus.Open(), t.Args.Config)
	place := func(task int) int64 { return k.corpus.Len() * int64(task) / int64(t.Maps) }
	return k.count(ctx, place(t.Index), place(t.Index+1), func(sum *rowSum, span int) error {
		return t.Emit(span%t.Reduces, raw.Bytes([]uint64{uint64(span)}), raw.Bytes(k.spill(sum, span)))
	})
}

func sumSpills(_ context.Context, t *cluster.Task[counting]) error {
	k := newCounter(t.Args.Corpus.Open(), t.Args.Config)
	for _, record := range t.Records {
		cells := raw.Values[uint64](record)
		k.spilled[cells[0]] = append(k.spilled[cells[0]], func() ([]uint64, error) { return cells[1:], nil })
	}
	var parts []matrix.Sparse
	for sum, span := newRowSum(k.corpus.Vocab.Len()), t.Index; span < len(k.bounds)-1; span += t.Reduces {
		part, _ := k.merge(sum, span) // the spills are in memory
		parts = append(parts, part)
	}
	return gob.NewEncoder(t.Out).Encode(parts)
}
