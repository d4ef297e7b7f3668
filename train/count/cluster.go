package count

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
)

// On a cluster each task counts a stretch of the corpus, and sends each spill to the task that sums its span.
var (
	spillJob = cluster.Job[contextsArgs]{Name: "contexts", Do: spillStretch}
	sumJob   = cluster.Job[contextsArgs]{Name: "spans", Do: sumSpills}
)

// Jobs lists what a cluster's workers do for this package.
func Jobs() []cluster.Handler { return []cluster.Handler{spillJob, sumJob} }

type contextsArgs struct {
	Config  Config
	Corpus  corpus.Shared
	Stretch int64
}

func (k *counter) onCluster(ctx context.Context, cells *matrix.Stream) error {
	const idsPerTask, pairsPerTask = 1 << 25, 1 << 26 // bound the memory of a task
	c := k.corpus
	tasks := max(int64(c.Partitions()), c.Len()/idsPerTask)
	args := &contextsArgs{k.Config, c.Shared(), (c.Len() + tasks - 1) / tasks}
	args.Config.Threads = 1
	sums := min(len(k.bounds)-1, max(c.Partitions(), int(c.Len()*int64(k.Window)/pairsPerTask)))
	spills, err := k.spillOnCluster(ctx, args, sums)
	if err != nil {
		return err
	}
	defer c.Cluster.Drop(spills)
	_, err = sumJob.Run(ctx, c.Cluster, args, cluster.Plan{Input: spills, Result: func(task int, result []byte) error {
		parts := gob.NewDecoder(bytes.NewReader(result))
		for span := task; span < len(k.bounds)-1; span += sums {
			var part matrix.Sparse
			if err := parts.Decode(&part); err != nil {
				return err
			}
			if err := cells.Set(span, &part); err != nil {
				return err
			}
		}
		return nil
	}})
	return err
}

// spillOnCluster deals the corpus again with wider margins if a window must pass over very many rare words.
func (k *counter) spillOnCluster(ctx context.Context, args *contextsArgs, sums int) (cluster.Dataset, error) {
	c := k.corpus
	hands := corpus.Hands{Stretch: args.Stretch, Margin: 64 * int64(k.Window)}
	for from := int64(0); from < c.Len(); from += args.Stretch {
		hands.Order = append(hands.Order, len(hands.Order))
	}
	for ; ; hands.Margin *= 64 {
		dealt, err := c.Deal(ctx, hands)
		if err != nil {
			return dealt, err
		}
		tooNarrow := false
		spills, err := spillJob.Run(ctx, c.Cluster, args, cluster.Plan{Input: dealt, Outputs: sums, Result: func(_ int, result []byte) error {
			tooNarrow = tooNarrow || len(result) > 0
			return nil
		}})
		if err != nil || !tooNarrow {
			return spills, err
		}
		c.Cluster.Drop(spills)
		c.Cluster.Drop(dealt)
	}
}

func spillStretch(ctx context.Context, t *cluster.Task, args *contextsArgs) error {
	c, err := args.Corpus.Open(t)
	if err != nil {
		return err
	}
	k, from := newCounter(c, args.Config), int64(t.Index)*args.Stretch
	err = k.count(ctx, from, min(c.Len(), from+args.Stretch), func(sum *rowSum, span int) error {
		return t.Emit(span%t.Outputs, raw.Bytes([]uint64{uint64(span)}), raw.Bytes(k.spill(sum, span)))
	})
	if errors.Is(err, corpus.ErrNotDealt) {
		_, err = t.Result.WriteString(err.Error())
	}
	return err
}

func sumSpills(_ context.Context, t *cluster.Task, args *contextsArgs) error {
	records, err := t.Records()
	if err != nil {
		return err
	}
	k := newCounter(args.Corpus.Outline(), args.Config)
	for _, record := range records {
		cells := raw.Values[uint64](record)
		span, spill := cells[0], cells[1:]
		k.spilled[span] = append(k.spilled[span], func() ([]uint64, error) { return spill, nil })
	}
	parts := gob.NewEncoder(&t.Result)
	sum := newRowSum(k.corpus.Vocab.Len())
	for span := t.Index; span < len(k.bounds)-1; span += t.Tasks {
		part, _ := k.merge(sum, span) // the spills are in memory
		if err := parts.Encode(part); err != nil {
			return err
		}
	}
	return nil
}
