package corpus

import (
	"context"
	"io"

	"github.com/wordloom/wordloom/internal/cluster"
)

// Cluster is other machines that read, count and train. Package spark makes one.
type Cluster struct {
	// Dir is the work folder, which all machines have at this path.
	Dir string
	// Partitions is how many tasks share the work, or 0 to go by the corpus.
	Partitions int
	// Schedule runs every task of a stage to a good end, or returns why it could not.
	Schedule func(ctx context.Context, stage string) error
}

var (
	countJob  = cluster.Job[reading]{Name: "count", Map: countTask, Reduce: sumCounts}
	encodeJob = cluster.Job[reading]{Name: "encode", Map: encodeTask}
)

func countTask(ctx context.Context, t *readingTask) error  { return readShare(ctx, t, emitCounts) }
func encodeTask(ctx context.Context, t *readingTask) error { return readShare(ctx, t, writeIDs) }

// RunTask is the part of spark.RunTask that reads a corpus.
func RunTask(ctx context.Context, stage string, index int, in io.Reader, out io.Writer) error {
	return cluster.Serve(ctx, stage, index, in, out, countJob, encodeJob)
}
