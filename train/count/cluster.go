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
var contextsJob = cluster.Job[contextsArgs]{Name: "contexts", Map: spillShare, Reduce: sumSpills}

// RunTask is the part of spark.RunTask that counts contexts.
func RunTask(ctx context.Context, stage string, index int, in io.Reader, out io.Writer) error {
	return cluster.Serve(ctx, stage, index, in, out, contextsJob)
}

type contextsArgs struct {
	Config Config
	Corpus corpus.Shared
}

func (k *counter) onCluster(ctx context.Context) ([]matrix.Sparse, error) {
	const pairsPerTask = 1 << 26 // bounds the memory of a reduce task
	c, args := k.corpus, &contextsArgs{k.Config, k.corpus.Shared()}
	args.Config.Threads = 1
	reduces := min(len(k.bounds)-1, max(c.Partitions(), int(c.Len()*int64(k.Window)/pairsPerTask)))
	results, err := contextsJob.Run(ctx, (*cluster.Cluster)(c.Cluster), args, c.Partitions(), reduces, nil)
	defer results.Remove()
	if err != nil {
		return nil, err
	}
	parts := make([]matrix.Sparse, len(k.bounds)-1)
	for task, path := range results.Reduces {
		var some []matrix.Sparse
		if err := cluster.Decode(path, &some); err != nil {
			return nil, err
		}
		for i, part := range some {
			parts[task+i*reduces] = part
		}
	}
	return parts, nil
}

func spillShare(ctx context.Context, t *cluster.Task[contextsArgs]) error {
	k := newCounter(t.Args.Corpus.Open(), t.Args.Config)
	place := func(task int) int64 { return k.corpus.Len() * int64(task) / int64(t.Maps) }
	return k.count(ctx, place(t.Index), place(t.Index+1), func(sum *rowSum, span int) error {
		return t.Emit(span%t.Reduces, raw.Bytes([]uint64{uint64(span)}), raw.Bytes(k.spill(sum, span)))
	})
}

func sumSpills(_ context.Context, t *cluster.Task[contextsArgs]) error {
	k := newCounter(t.Args.Corpus.Open(), t.Args.Config)
	for _, record := range t.Records {
		cells := raw.Values[uint64](record)
		span, spill := cells[0], cells[1:]
		k.spilled[span] = append(k.spilled[span], func() ([]uint64, error) { return spill, nil })
	}
	var parts []matrix.Sparse
	sum := newRowSum(k.corpus.Vocab.Len())
	for span := t.Index; span < len(k.bounds)-1; span += t.Reduces {
		part, _ := k.merge(sum, span) // the spills are in memory
		parts = append(parts, part)
	}
	return gob.NewEncoder(t.Out).Encode(parts)
}
