package corpus

import (
	"context"
	"errors"
	"slices"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/vocab"
)

// A cluster reads the text anew for each step: to count the words that the tokenizer
// learns from, to count the tokens and pairs for each layer of phrases, to count the
// final tokens, and to keep their ids. The driver sees only counts.

// reading is the arguments of those jobs.
type reading struct {
	Config  Config
	Shares  []share           // of each task
	Layouts map[string]Layout // of the files that are cut into stretches
	Frame   *cluster.Frame    // if its partitions are the shares
	// Layers has the words that each layer of phrases is applied to.
	Layers []*vocab.Vocabulary
	// Words numbers the tokens, for the jobs after counting.
	Words *vocab.Vocabulary
	// Task i keeps its ids in the parts [FirstParts[i], FirstParts[i+1]).
	FirstParts []int
}

// shareReport is what a task reports of its share.
type shareReport struct {
	Tokens, NotNouns, Files, Tables, Replaced int64
	Notes                                     map[string][]string
	Parts                                     []part
	Hash                                      uint64 // of all its ids
}

// clusterBuilder is a builder whose counts come from a cluster.
type clusterBuilder struct {
	*builder
	in      *input
	args    *reading
	counted []shareReport // by the last count
}

func (in *input) buildOnCluster(ctx context.Context, name string, r *reading) (*Corpus, error) {
	runFile, err := fileio.NewScratch()
	if err != nil {
		return nil, err
	}
	defer runFile.Close()
	b := &clusterBuilder{builder: &builder{cfg: in.cfg, runFile: runFile}, in: in, args: r}
	if err := b.count(ctx); err != nil {
		return nil, err
	}
	for _, report := range b.counted {
		in.addReport(report)
	}
	if err := in.checkColumns(); err != nil && r.Frame == nil {
		return nil, err
	}
	c, err := b.finish(ctx)
	return c, named(ctx, name, err)
}

// finish is [builder.finish] on the cluster.
func (b *clusterBuilder) finish(ctx context.Context) (*Corpus, error) {
	if err := b.learnAndSplit(ctx); err != nil {
		return nil, err
	}
	for _, report := range b.counted {
		b.stats.NotNouns += report.NotNouns
	}
	if err := b.joinLayers(ctx, b); err != nil {
		return nil, err
	}
	c, err := b.number(ctx, b.cfg.MaxWords, b.cfg.Tokenizer.IsStopWord)
	if err != nil {
		return nil, err
	}
	c.Tokenizer, c.Notes, c.Items, c.Memory, c.Cluster = b.cfg.Tokenizer, b.notes, b.cfg.Items, b.cfg.Memory, b.cfg.Cluster
	return c, b.encode(ctx, c)
}

func (b *clusterBuilder) learnAndSplit(ctx context.Context) error {
	if !b.cfg.Tokenizer.NeedsLearning() {
		return nil
	}
	if err := b.learn(ctx); err != nil {
		return err
	}
	if splits, err := b.cfg.Tokenizer.Splits(); !splits || err != nil {
		return err
	}
	return b.count(ctx)
}

// number chooses the words, but leaves the text as it is.
func (b *clusterBuilder) number(ctx context.Context, maxWords int, isStopped func(string) bool) (c *Corpus, err error) {
	c = &Corpus{Stats: b.stats}
	c.Vocab, err = b.chooseWords(ctx, c, maxWords, isStopped)
	return c, err
}

func (b *clusterBuilder) countPairs(ctx context.Context, c *Corpus) ([]run, error) {
	b.args.Words = c.Vocab
	_, runs, err := b.sum(ctx, pairsJob, b.leastPhrase())
	b.args.Words = nil
	return runs, err
}

func (b *clusterBuilder) applyLayer(ctx context.Context, c *Corpus, _ int) error {
	b.args.Layers = append(b.args.Layers, c.Vocab)
	return b.count(ctx)
}

// count makes the cluster's totals the builder's counts.
func (b *clusterBuilder) count(ctx context.Context) (err error) {
	var runs []run
	b.counted, runs, err = b.sum(ctx, countJob, 1)
	b.batches = nil
	for _, r := range runs {
		b.batches = append(b.batches, batch{table: r})
	}
	return err
}

// sum runs a job that emits counts, and returns the totals that reach least.
func (b *clusterBuilder) sum(ctx context.Context, job cluster.Job[reading], least uint64) ([]shareReport, []run, error) {
	const sharesPerSum = 4
	runs := make([]run, len(b.args.Shares)/sharesPerSum+1)
	reports, counts, err := b.read(ctx, job, len(runs))
	if err != nil {
		return nil, nil, err
	}
	defer b.cfg.Cluster.Drop(counts)
	plan := cluster.Plan{Input: counts, Result: func(task int, totals []byte) error {
		offset, err := b.runFile.Append(totals)
		runs[task] = run{file: b.runFile, offset: offset, size: int64(len(totals))}
		return err
	}}
	_, err = sumJob.Run(ctx, b.cfg.Cluster, &summing{b.args.Config.Memory, least}, plan)
	return reports, runs, err
}

// read runs a job that reads the text.
func (b *clusterBuilder) read(ctx context.Context, job cluster.Job[reading], outputs int) ([]shareReport, cluster.Dataset, error) {
	b.args.Config.Tokenizer = b.cfg.Tokenizer
	reports := make([]shareReport, len(b.args.Shares))
	plan := cluster.Plan{Tasks: len(reports), Outputs: outputs, Result: func(task int, report []byte) error {
		return cluster.Decode(report, &reports[task])
	}}
	if b.args.Frame != nil {
		plan.Input = cluster.RowsOf(b.args.Frame)
	}
	emitted, err := job.Run(ctx, b.cfg.Cluster, b.args, plan)
	b.cfg.Progress(b.in.Size(), b.in.Size())
	return reports, emitted, err
}

var errChanged = errors.New("it changed while it was read; train on a copy that stays as it is")

// encode has the cluster keep the ids of c.
func (b *clusterBuilder) encode(ctx context.Context, c *Corpus) error {
	b.args.Words, b.args.FirstParts = c.Vocab, []int{0}
	parts := 0
	for _, report := range b.counted {
		parts += int(report.Tokens/partLength) + 1
		b.args.FirstParts = append(b.args.FirstParts, parts)
	}
	reports, ids, err := b.read(ctx, encodeJob, parts)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(reports, b.counted, func(a, b shareReport) bool { return a.Tokens == b.Tokens }) {
		return errChanged
	}
	c.remote = &remoteIDs{ctx: context.WithoutCancel(ctx), cluster: c.Cluster, ids: ids}
	for _, report := range reports {
		c.remote.parts = append(c.remote.parts, report.Parts...)
		c.remote.hashes = append(c.remote.hashes, report.Hash)
	}
	c.stream = c.remote.stream()
	return nil
}

// addReport counts what a task has read as read here.
func (in *input) addReport(r shareReport) {
	in.filesOpened.Add(r.Files)
	in.tablesOpened.Add(r.Tables)
	in.bytesReplaced.Add(r.Replaced)
	for what, names := range r.Notes {
		for _, name := range names {
			in.Note(what, name)
		}
	}
}
