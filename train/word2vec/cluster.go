package word2vec

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"io"
	"path/filepath"

	"github.com/wordloom/wordloom/internal/cluster"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
)

// defaultRounds grows with the partitions, since more of them merge less well.
func defaultRounds(partitions int) int {
	if partitions <= 8 {
		return 100
	}
	return 200
}

// In a round on a cluster each map task trains a copy of the matrix on its
// batches, and each reduce task merges the copies of a range of rows.
var roundJob = cluster.Job[round]{Name: "round", Map: trainShare, Reduce: mergeRows}

// RunTask is the part of spark.RunTask that trains word2vec.
func RunTask(ctx context.Context, stage string, index int, in io.Reader, out io.Writer) error {
	return cluster.Serve(ctx, stage, index, in, out, roundJob)
}

type round struct {
	Config       []byte // as JSON, which keeps a pointer to 0
	Corpus       corpus.Shared
	Matrix       cluster.File
	Span, Rows   int
	Dim          int
	Epoch, Round int
	Rate         float32
	Frozen       []bool
}

// rowsOf returns the range that a reduce task merges.
func (r *round) rowsOf(task, tasks int) (from, to int) {
	return task * r.Rows / tasks, (task + 1) * r.Rows / tasks
}

func (t *trainer) roundOnCluster(ctx context.Context, epoch, number int, rate float32) (total sgd.Loss, err error) {
	c := (*cluster.Cluster)(t.corpus.Cluster)
	r := &round{
		Corpus: t.corpus.Shared(), Matrix: cluster.File(filepath.Join(c.Dir, "matrix")), Span: t.span, Rows: t.job.Rows, Dim: t.Dim,
		Epoch: epoch, Round: number, Rate: rate, Frozen: t.frozen,
	}
	r.Config, _ = json.Marshal(t.Config) // validated options are finite
	memory := raw.Bytes(t.matrix.Slice(0, r.Rows).Data)
	if err := cluster.WriteFile(string(r.Matrix), func(w io.Writer) error { _, err := w.Write(memory); return err }); err != nil {
		return total, err
	}
	// A reduce task takes about 100 MB of changes.
	changed := min(int64(r.Rows), t.corpus.Len()/int64(t.rounds*t.partitions)) * int64(4*t.Dim*t.partitions)
	results, err := roundJob.Run(ctx, c, r, t.partitions, int(max(2, changed/100e6)), nil)
	defer results.Remove()
	for i := 0; i < len(results.Maps) && err == nil; i++ {
		var loss sgd.Loss
		err = cluster.Decode(results.Maps[i], &loss)
		total.Add(loss)
	}
	for i := 0; i < len(results.Reduces) && err == nil; i++ {
		_, err = cluster.File(results.Reduces[i]).ReadAt(raw.Bytes(t.matrix.Slice(r.rowsOf(i, len(results.Reduces))).Data), 0)
	}
	return total, err
}

func trainShare(_ context.Context, task *cluster.Task[round]) error {
	var cfg Config
	r := task.Args
	if err := json.Unmarshal(r.Config, &cfg); err != nil {
		return err
	}
	t := newTrainer(r.Corpus.Open(), cfg, r.Span, task.Maps)
	if err := t.allocate(); err != nil {
		return err
	}
	if _, err := r.Matrix.ReadAt(raw.Bytes(t.matrix.Slice(0, r.Rows).Data), 0); err != nil {
		return err
	}
	t.frozen = r.Frozen
	share, shares := r.Round*task.Maps+task.Index, t.rounds*task.Maps
	loss, weights, err := t.job.Apart(r.Epoch, t.job.Order(r.Epoch)[share*t.job.Batches/shares:(share+1)*t.job.Batches/shares], r.Rate)
	for i := 0; i < task.Reduces && err == nil; i++ {
		from, to := r.rowsOf(i, task.Reduces)
		err = task.Emit(i, sgd.Changes(t.matrix.Slice(from, to), weights[from:to])...)
	}
	return cmp.Or(err, gob.NewEncoder(task.Out).Encode(loss))
}

func mergeRows(_ context.Context, task *cluster.Task[round]) error {
	r := task.Args
	from, to := r.rowsOf(task.Index, task.Reduces)
	m := simd.NewMatrix(to-from, r.Dim)
	if _, err := r.Matrix.ReadAt(raw.Bytes(m.Data), int64(from)*int64(4*simd.Stride(r.Dim))); err != nil {
		return err
	}
	sgd.Merge(m, task.Records, r.Rate)
	_, err := task.Out.Write(raw.Bytes(m.Data))
	return err
}
