package corpus

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wordloom/wordloom/internal/cluster"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/vocab"
)

// A cluster reads the text up to three times: to count the words that the
// tokenizer learns from, to count the tokens, and to write their ids.

// reading is the arguments of those jobs.
type reading struct {
	Config  Config
	Shares  [][]source.Entry  // the files of each task
	Layouts map[string]Layout // of the files that are cut into stretches
	Words   *vocab.Vocabulary // for the job that writes ids
}

// part is what a task reports of its share.
type part struct {
	Tokens, NotNouns, Files, Tables, Replaced int64
	Notes                                     map[string][]string
	// The rest describes its file of ids.
	Path        string
	Length      int
	First, Last uint32
	Hash        uint64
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

// buildOnCluster builds the corpus on the cluster. This machine sees only counts.
func (in *input) buildOnCluster(ctx context.Context, name string) (*Corpus, error) {
	in.cfg.Tokenizer, _ = in.cfg.Tokenizer.WithoutJoining()
	r := &reading{Config: in.cfg.forTask()}
	if err := in.shareOut(ctx, r); err != nil {
		return nil, err
	}
	b := &builder{cfg: in.cfg}
	counted, err := in.countOnCluster(ctx, r, b)
	if err != nil {
		return nil, err
	}
	if b.cfg.Tokenizer.NeedsLearning() {
		if err := b.learn(ctx); err != nil {
			return nil, named(ctx, name, err)
		}
		r.Config.Tokenizer = b.cfg.Tokenizer
		splits, err := b.cfg.Tokenizer.Splits()
		if splits && err == nil {
			counted, err = in.countOnCluster(ctx, r, b)
		}
		if err != nil {
			return nil, err
		}
	}

	c := &Corpus{Tokenizer: b.cfg.Tokenizer, Notes: b.notes, Memory: r.Config.Memory, Cluster: in.cfg.Cluster}
	for _, p := range counted {
		c.Stats.NotNouns += p.NotNouns
		in.addReport(p)
	}
	if err := in.checkColumns(); err != nil {
		return nil, err
	}
	if c.Vocab, err = b.chooseWords(ctx, c, in.cfg.MaxWords, c.Tokenizer.IsStopWord); err != nil {
		return nil, named(ctx, name, err)
	}

	r.Words = c.Vocab
	if c.parts, _, err = in.runJob(ctx, encodeJob, r, 0); err != nil {
		return nil, err
	}
	for i, p := range c.parts {
		if p.Tokens != counted[i].Tokens {
			return nil, fmt.Errorf("%s changed while it was read; train on a copy that stays as it is", r.Shares[i][0].Path)
		}
	}
	c.stream = joinParts(c.parts)
	return c, nil
}

// forTask returns the settings of a task: one core's share, without what only this machine has or needs.
func (cfg Config) forTask() Config {
	cfg.Memory /= int64(cfg.Threads)
	cfg.Threads = 1
	cfg.Cluster = nil
	cfg.Stdin = nil
	cfg.Known, cfg.Pending = nil, nil
	return cfg
}

// shareOut cuts the files into shares of about equal size. Only plain text can be cut within a file.
func (in *input) shareOut(ctx context.Context, r *reading) error {
	const largestShare = 1 << 30
	partitions := cmp.Or(in.cfg.Cluster.Partitions, defaultPartitions)
	shareSize := min(largestShare, in.Size()/int64(partitions)+1)
	r.Layouts = map[string]Layout{}
	filled := shareSize // bytes in the last share
	for _, entry := range in.Entries {
		if entry.Size < 0 {
			return fmt.Errorf("%s cannot be read by other machines; save it as a file on shared storage", entry.Name())
		}
		var err error
		if entry.Path, err = filepath.Abs(entry.Path); err != nil {
			return err
		}
		stretches := []source.Entry{entry}
		if entry.Size > shareSize {
			if layout := in.plainLayout(ctx, entry); layout != "" {
				r.Layouts[entry.Path] = layout
				stretches, err = entry.Cut(shareSize)
			}
		}
		if err != nil {
			return err
		}
		for _, stretch := range stretches {
			if filled >= shareSize {
				r.Shares = append(r.Shares, nil)
				filled = 0
			}
			last := len(r.Shares) - 1
			r.Shares[last] = append(r.Shares[last], stretch)
			filled += cmp.Or(stretch.To-stretch.From, stretch.Size)
		}
	}
	return nil
}

// plainLayout looks at a file's first block. It returns "" unless the file can be
// cut; a fault in it is left for its task to report.
func (in *input) plainLayout(ctx context.Context, entry source.Entry) Layout {
	var (
		trial = input{Listing: source.Of([]source.Entry{entry}), cfg: in.cfg} // whose notes and counts are dropped
		r     = blockReader{close: func() {}}
		first block
	)
	err := trial.open(ctx, trial.Entries[0], &r)
	defer r.close()
	if err != nil || !r.plain || r.read(&first) != nil {
		return ""
	}
	return first.layout
}

// runJob returns the reports of a job's map tasks, and the files of its reduce tasks.
func (in *input) runJob(ctx context.Context, job cluster.Job[reading], r *reading, reduces int) (parts []part, reduced []string, err error) {
	results, err := job.Run(ctx, (*cluster.Cluster)(in.cfg.Cluster), r, len(r.Shares), reduces, func(done int) {
		in.cfg.Progress(in.Size()/int64(len(r.Shares))*int64(done), in.Size())
	})
	if err != nil {
		return nil, nil, err
	}
	parts = make([]part, len(r.Shares))
	for i := range parts {
		if err := cluster.Decode(results.Maps[i], &parts[i]); err != nil {
			return nil, nil, err
		}
	}
	return parts, results.Reduces, nil
}

// countOnCluster makes the cluster's totals the counts of b.
func (in *input) countOnCluster(ctx context.Context, r *reading, b *builder) ([]part, error) {
	const mapsPerReduce = 4
	parts, totals, err := in.runJob(ctx, countJob, r, len(r.Shares)/mapsPerReduce+1)
	if err != nil {
		return nil, err
	}
	b.batches = nil
	for _, path := range totals {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		b.batches = append(b.batches, batch{table: run{file: cluster.File(path), size: info.Size()}})
	}
	return parts, nil
}

// addReport counts what a task has read as read here.
func (in *input) addReport(p part) {
	in.filesOpened.Add(p.Files)
	in.tablesOpened.Add(p.Tables)
	in.bytesReplaced.Add(p.Replaced)
	for what, names := range p.Notes {
		for _, name := range names {
			in.Note(what, name)
		}
	}
}

// joinParts returns the stream of the tasks' files of ids.
func joinParts(parts []part) *stream {
	var extents []extent
	for i, p := range parts {
		if p.Length > 0 {
			extents = append(extents, extent{source: i, file: cluster.File(p.Path), length: p.Length, first: p.First, last: p.Last})
		}
	}
	return newStream(extents, FileEnd)
}

// Shared is a cluster's corpus as a task's argument.
type Shared struct {
	Counts []uint64
	Memory int64
	Parts  []part
}

// Shared describes a cluster's corpus.
func (c *Corpus) Shared() Shared {
	s := Shared{c.Vocab.Counts, c.Memory, slices.Clone(c.parts)}
	for i := range s.Parts {
		s.Parts[i].Notes = nil
	}
	return s
}

// Open returns the corpus. Its words have counts, but no spellings.
func (s Shared) Open() *Corpus {
	words := &vocab.Vocabulary{Ends: make([]uint64, len(s.Counts)), Counts: s.Counts}
	return &Corpus{Vocab: words, Memory: s.Memory, stream: joinParts(s.Parts)}
}
