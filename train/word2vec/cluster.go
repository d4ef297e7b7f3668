package word2vec

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"slices"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
)

// On a cluster the batches are dealt into shares, once. In a round each task trains a copy of
// the matrix on one share. The driver merges the changes, or if they are many, other tasks do.
var (
	roundJob = cluster.Job[roundArgs]{Name: "round", Do: trainShare}
	mergeJob = cluster.Job[roundArgs]{Name: "merge", Do: mergeRows}
)

// Jobs lists what a cluster's workers do for this package.
func Jobs() []cluster.Handler { return []cluster.Handler{roundJob, mergeJob} }

// defaultRounds grows with the partitions, since more of them merge less well.
func (c Config) defaultRounds(partitions int) int {
	switch {
	case partitions > 8:
		return 200
	case c.Checkpoint.IsFirstVersion():
		return 100
	}
	return 160
}

// remote is a trainer whose rounds run on a cluster. The driver and each worker have one.
type remote struct {
	*trainer
	partitions     int
	wanted, rounds int   // in an epoch; a small corpus has fewer than were wanted
	order          []int // batch i is in the share order[i mod len(order)]

	// On the driver, from the first round on.
	shares cluster.Dataset
	setup  cluster.Value
	halves []uint16
}

func newRemote(c *corpus.Corpus, cfg Config, span, partitions int) *remote {
	even := cfg.Rounds * 3 / 4 // see piecesOf for the rest
	if cfg.Checkpoint.IsFirstVersion() {
		even = cfg.Rounds
	}
	return planRemote(c, cfg, span, partitions, max(1, even/cfg.Epochs))
}

// planRemote plans at most so many rounds in an epoch.
func planRemote(c *corpus.Corpus, cfg Config, span, partitions, rounds int) *remote {
	planned := cfg
	planned.Control = train.Control{} // the workers have none, and must plan the same batches
	t := newTrainer(c, planned, span, rounds*partitions)
	t.Control = cfg.Control
	r := &remote{trainer: t, partitions: partitions, wanted: rounds, rounds: min(rounds, (t.job.Batches+partitions-1)/partitions)}
	r.order = r.random(-1).Perm(r.rounds * partitions)
	return r
}

func (r *remote) random(epoch int) *rand.Rand { return rand.New(rand.NewPCG(r.Seed, uint64(epoch))) }

// batchesOf returns a share's batches, in the order of an epoch.
func (r *remote) batchesOf(share, epoch int) (batches []int) {
	for batch := slices.Index(r.order, share); batch < r.job.Batches; batch += len(r.order) {
		batches = append(batches, batch)
	}
	r.random(epoch).Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches
}

// setup is what a worker makes its trainer from.
type setup struct {
	Config       []byte // as JSON, which keeps a pointer to 0
	Corpus       corpus.Shared
	Span, Rounds int
}

type roundArgs struct {
	Setup, Matrix     cluster.Value
	Rows, Dim         int
	Epoch, FirstShare int
	Piece, Pieces     int // of each share
	Rate              float32
	Frozen            []bool
}

// rowsOf returns the range that a merging task has.
func (a *roundArgs) rowsOf(task, tasks int) (from, to int) {
	return task * a.Rows / tasks, (task + 1) * a.Rows / tasks
}

// prepare sends what all rounds share.
func (r *remote) prepare(ctx context.Context) (err error) {
	r.shares, err = r.corpus.Deal(ctx, corpus.Hands{Stretch: r.batchSize, Margin: int64(r.margin()), Order: r.order})
	if err != nil {
		return err
	}
	r.halves = make([]uint16, r.job.Rows*r.Dim)
	cfg, _ := json.Marshal(r.Config) // validated options are finite
	r.setup, err = r.corpus.Cluster.PutGob(ctx, setup{cfg, r.corpus.Shared(), r.span, r.wanted})
	return err
}

// trainRound is the driver's part of a round.
func (r *remote) trainRound(ctx context.Context, epoch, round int, rate float32) (total sgd.Loss, err error) {
	if r.setup == nil {
		if err := r.prepare(ctx); err != nil {
			return total, err
		}
	}
	pieces := r.piecesOf(epoch*r.rounds + round)
	for piece := range pieces {
		args := &roundArgs{
			Setup: r.setup, Rows: r.job.Rows, Dim: r.Dim, Rate: rate, Frozen: r.frozen,
			Epoch: epoch, FirstShare: r.random(epoch).Perm(r.rounds)[round] * r.partitions, Piece: piece, Pieces: pieces,
		}
		loss, err := r.trainAndMerge(ctx, args)
		if err != nil {
			return total, err
		}
		total.Add(loss)
	}
	return total, nil
}

// piecesOf returns how often the changes are merged in a round of the run. Copies drift
// apart fastest while the vectors take shape, so the first rounds get the spare merges.
func (r *remote) piecesOf(round int) int {
	const mostPieces = 6
	extra := min(mostPieces, r.job.Rounds()/len(r.order)) - 1
	spare := r.Rounds - r.Epochs*r.rounds - round*extra
	return 1 + max(0, min(extra, spare))
}

func (r *remote) trainAndMerge(ctx context.Context, args *roundArgs) (total sgd.Loss, err error) {
	c, matrix := r.corpus.Cluster, r.matrix.Slice(0, r.job.Rows)
	sgd.Halves(r.halves, matrix)
	if args.Matrix, err = c.Put(ctx, raw.Bytes(r.halves)); err != nil {
		return total, err
	}
	defer c.Scheduler.Drop(args.Matrix...)

	losses, changes := make([]sgd.Loss, r.partitions), make([]sgd.Changes, r.partitions)
	emitted, err := roundJob.Run(ctx, c, args, cluster.Plan{
		Input: r.shares.Slice(args.FirstShare, args.FirstShare+r.partitions), Values: []cluster.Value{args.Setup, args.Matrix},
		Outputs: r.mergingTasks(), Memory: r.taskMemory(),
		Result: func(task int, result []byte) error {
			n, err := binary.Decode(result, binary.LittleEndian, &losses[task])
			changes[task] = sgd.UnpackChanges(result[n:], r.Dim)
			return err
		},
	})
	if err == nil && emitted.Len() > 0 {
		defer c.Drop(emitted)
		changes = make([]sgd.Changes, emitted.Len())
		_, err = mergeJob.Run(ctx, c, args, cluster.Plan{Input: emitted, Result: func(task int, result []byte) error {
			changes[task] = sgd.UnpackChanges(result, r.Dim)
			return nil
		}})
	}
	if err != nil {
		return total, err
	}
	sgd.ApplyChanges(matrix, changes)
	for _, loss := range losses {
		total.Add(loss)
	}
	return total, nil
}

func (r *remote) shareLength() int64 { return r.corpus.Len() / int64(len(r.order)) }

// taskMemory is that of the matrix, two rounds' halves, the changes and their copy, and the share.
func (r *remote) taskMemory() uint64 {
	return r.job.Bytes() + uint64(6*len(r.halves)) + uint64(8*r.shareLength())
}

// mergingTasks gives each about 100 MB of changes. It is 0 if the driver can take them all.
func (r *remote) mergingTasks() int {
	const driverTakes, taskTakes = 256e6, 100e6
	changed := min(int64(r.job.Rows), r.shareLength()) * int64(r.Dim*r.partitions)
	if changed <= driverTakes {
		return 0
	}
	return int(changed / taskTakes)
}

// replica is what a worker keeps from task to task.
type replica struct {
	*remote
	*sgd.Apart
	text          corpus.Shared
	setup, matrix cluster.Value // that it was made from
}

// replicaOf returns the worker's replica, with the round's matrix.
func replicaOf(t *cluster.Task, args *roundArgs) (r *replica, err error) {
	r, _ = t.Memo.(*replica)
	if r == nil || !slices.Equal(r.setup, args.Setup) {
		t.Memo = nil
		if r, err = newReplica(t, args); err != nil {
			return nil, err
		}
		t.Memo = r
	}
	if !slices.Equal(r.matrix, args.Matrix) {
		halves, err := t.Value(args.Matrix)
		if err != nil {
			return nil, err
		}
		r.StartFrom(raw.Values[uint16](halves))
		r.matrix = args.Matrix
	}
	return r, nil
}

func newReplica(t *cluster.Task, args *roundArgs) (*replica, error) {
	var (
		s   setup
		cfg Config
	)
	if err := t.Decode(args.Setup, &s); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(s.Config, &cfg); err != nil {
		return nil, err
	}
	r := planRemote(s.Corpus.Outline(), cfg, s.Span, t.Tasks, s.Rounds)
	if err := r.allocate(0); err != nil {
		return nil, err
	}
	return &replica{remote: r, Apart: r.job.Apart(r.matrix), text: s.Corpus, setup: args.Setup}, nil
}

// trainShare reports its loss, and after that its changes unless it emits them.
func trainShare(_ context.Context, t *cluster.Task, args *roundArgs) error {
	r, err := replicaOf(t, args)
	if err != nil {
		return err
	}
	if r.corpus, err = r.text.Open(t); err != nil {
		return err
	}
	r.frozen = args.Frozen
	batches := r.batchesOf(args.FirstShare+t.Index, args.Epoch)
	from, to := len(batches)*args.Piece/args.Pieces, len(batches)*(args.Piece+1)/args.Pieces
	loss, changes, err := r.Train(args.Epoch, batches[from:to], args.Rate)
	if err != nil {
		return err
	}
	err = binary.Write(&t.Result, binary.LittleEndian, loss)
	if t.Outputs == 0 {
		report(t, changes)
	}
	for task := 0; task < t.Outputs && err == nil; task++ {
		err = t.Emit(task, changes.Rows(args.rowsOf(task, t.Outputs)).Pack()...)
	}
	return err
}

func mergeRows(_ context.Context, t *cluster.Task, args *roundArgs) error {
	records, err := t.Records()
	if err != nil {
		return err
	}
	var all []sgd.Changes
	for _, record := range records {
		all = append(all, sgd.UnpackChanges(record, args.Dim))
	}
	from, to := args.rowsOf(t.Index, t.Tasks)
	report(t, sgd.MergeChanges(all, from, to))
	return nil
}

func report(t *cluster.Task, changes sgd.Changes) {
	for _, piece := range changes.Pack() {
		t.Result.Write(piece)
	}
}
