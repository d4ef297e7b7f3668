package word2vec

import (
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

// In a round on a cluster each map task trains a copy of the matrix on its
// batches, and each reduce task merges the copies of a range of rows.
var roundJob = cluster.Job[roundArgs]{Name: "round", Map: trainShare, Reduce: mergeRows}

// RunTask is the part of spark.RunTask that trains word2vec.
func RunTask(ctx context.Context, stage string, index int, in io.Reader, out io.Writer) error {
	return cluster.Serve(ctx, stage, index, in, out, roundJob)
}

// defaultRounds grows with the partitions, since more of them merge less well.
func defaultRounds(partitions int) int {
	if partitions <= 8 {
		return 100
	}
	return 200
}

// remote is a trainer whose rounds run on a cluster. The driver and each map task have one.
type remote struct {
	*trainer
	partitions int
	rounds     int // in an epoch
}

func newRemote(c *corpus.Corpus, cfg Config, span, partitions int) *remote {
	rounds := max(1, cfg.Rounds/cfg.Epochs)
	t := newTrainer(c, cfg, span, rounds*partitions)
	return &remote{trainer: t, partitions: partitions, rounds: min(rounds, t.job.Rounds())}
}

// batchesOf returns a map task's batches in a round.
func (r *remote) batchesOf(epoch, round, task int) []int {
	share, shares := round*r.partitions+task, r.rounds*r.partitions
	return r.job.Order(epoch)[share*r.job.Batches/shares : (share+1)*r.job.Batches/shares]
}

// rowBytes returns the memory of the rows [from, to).
func (r *remote) rowBytes(from, to int) []byte { return raw.Bytes(r.matrix.Slice(from, to).Data) }

type roundArgs struct {
	Config       []byte // as JSON, which keeps a pointer to 0
	Corpus       corpus.Shared
	Matrix       cluster.File
	Span         int
	Rows, Dim    int
	Epoch, Round int
	Rate         float32
	Frozen       []bool
}

// rowsOf returns the range that a reduce task merges.
func (a *roundArgs) rowsOf(task, tasks int) (from, to int) {
	return task * a.Rows / tasks, (task + 1) * a.Rows / tasks
}

// trainRound is the driver's part of a round.
func (r *remote) trainRound(ctx context.Context, epoch, round int, rate float32) (total sgd.Loss, err error) {
	c := (*cluster.Cluster)(r.corpus.Cluster)
	args := &roundArgs{
		Corpus: r.corpus.Shared(), Matrix: cluster.File(filepath.Join(c.Dir, "matrix")),
		Span: r.span, Rows: r.job.Rows, Dim: r.Dim, Epoch: epoch, Round: round, Rate: rate, Frozen: r.frozen,
	}
	args.Config, _ = json.Marshal(r.Config) // validated options are finite
	err = cluster.WriteFile(string(args.Matrix), func(w io.Writer) error {
		_, err := w.Write(r.rowBytes(0, args.Rows))
		return err
	})
	if err != nil {
		return total, err
	}
	results, err := roundJob.Run(ctx, c, args, r.partitions, r.reduceTasks(), nil)
	defer results.Remove()
	if err != nil {
		return total, err
	}
	for _, path := range results.Maps {
		var loss sgd.Loss
		if err := cluster.Decode(path, &loss); err != nil {
			return total, err
		}
		total.Add(loss)
	}
	for task, path := range results.Reduces {
		merged := r.rowBytes(args.rowsOf(task, len(results.Reduces)))
		if _, err := cluster.File(path).ReadAt(merged, 0); err != nil {
			return total, err
		}
	}
	return total, nil
}

// reduceTasks gives each about 100 MB of changed rows.
func (r *remote) reduceTasks() int {
	rowsPerMap := min(int64(r.job.Rows), r.corpus.Len()/int64(r.rounds*r.partitions))
	changedBytes := rowsPerMap * int64(4*r.Dim*r.partitions)
	return int(max(2, changedBytes/100e6))
}

func trainShare(_ context.Context, task *cluster.Task[roundArgs]) error {
	args := task.Args
	var cfg Config
	if err := json.Unmarshal(args.Config, &cfg); err != nil {
		return err
	}
	r := newRemote(args.Corpus.Open(), cfg, args.Span, task.Maps)
	r.frozen = args.Frozen
	if err := r.allocate(0); err != nil {
		return err
	}
	if _, err := args.Matrix.ReadAt(r.rowBytes(0, args.Rows), 0); err != nil {
		return err
	}
	loss, uses, err := r.job.TrainApart(args.Epoch, r.batchesOf(args.Epoch, args.Round, task.Index), args.Rate)
	if err != nil {
		return err
	}
	for reduce := range task.Reduces {
		from, to := args.rowsOf(reduce, task.Reduces)
		if err := task.Emit(reduce, sgd.PackChanges(r.matrix.Slice(from, to), uses[from:to])...); err != nil {
			return err
		}
	}
	return gob.NewEncoder(task.Out).Encode(loss)
}

func mergeRows(_ context.Context, task *cluster.Task[roundArgs]) error {
	args := task.Args
	from, to := args.rowsOf(task.Index, task.Reduces)
	m := simd.NewMatrix(to-from, args.Dim)
	if _, err := args.Matrix.ReadAt(raw.Bytes(m.Data), int64(from)*int64(4*simd.Stride(args.Dim))); err != nil {
		return err
	}
	sgd.MergeChanges(m, task.Records, args.Rate)
	_, err := task.Out.Write(raw.Bytes(m.Data))
	return err
}
