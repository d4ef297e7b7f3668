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
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// A cluster reads the text up to three times: to count the words that the
// tokenizer learns from, to count the tokens, and to write their ids.

// reading is the arguments of those jobs.
type reading struct {
	Config  Config
	Shares  [][]source.Entry // for each task
	Layouts map[string]Layout
	Words   *vocab.Vocabulary // for the last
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

// Partitions returns how many tasks share the work on the corpus: 1 unless it is on a cluster.
func (c *Corpus) Partitions() int {
	if c.Cluster == nil {
		return 1
	}
	return cmp.Or(c.Cluster.Partitions, int(max(8, min(1024, c.Len()>>28))))
}

// spread builds the corpus on the cluster. This machine sees only counts.
func (in *input) spread(ctx context.Context, name string) (*Corpus, error) {
	cfg := in.cfg
	cfg.Cluster, cfg.Stdin, cfg.Known, cfg.Threads, cfg.Memory = nil, nil, nil, 1, cfg.Memory/int64(cfg.Threads)
	r, b := &reading{Config: cfg}, &builder{cfg: in.cfg}
	if err := in.share(ctx, r); err != nil {
		return nil, err
	}
	counted, err := in.count(ctx, r, b)
	if err == nil && b.cfg.Tokenizer.NeedsLearning() {
		err = named(ctx, name, b.learn(ctx))
		if r.Config.Tokenizer = b.cfg.Tokenizer; err == nil && mustSplit(&b.cfg.Tokenizer) {
			counted, err = in.count(ctx, r, b)
		}
	}
	if err != nil {
		return nil, err
	}
	c := &Corpus{Tokenizer: b.cfg.Tokenizer, Memory: cfg.Memory, Cluster: in.cfg.Cluster}
	for _, p := range counted {
		c.Stats.NotNouns += p.NotNouns
		in.add(p)
	}
	if err := in.checkColumns(); err != nil {
		return nil, err
	}
	if c.Vocab, err = b.count(ctx, &c.Stats, cfg.MaxWords, c.Tokenizer.IsStopWord); err != nil {
		return nil, named(ctx, name, err)
	}
	r.Words = c.Vocab
	if c.parts, _, err = in.run(ctx, encodeJob, r, 0); err != nil {
		return nil, err
	}
	for i, p := range c.parts {
		if p.Tokens != counted[i].Tokens {
			return nil, fmt.Errorf("%s changed while it was read; train on a copy that stays as it is", r.Shares[i][0].Path)
		}
	}
	c.stream = join(c.parts)
	return c, nil
}

func mustSplit(t *tokenize.Tokenizer) bool {
	splits, err := t.Splits()
	return splits || err != nil
}

// share cuts the files into tasks of about equal size. Only plain text can be cut within a file.
func (in *input) share(ctx context.Context, r *reading) error {
	const largest = 1 << 30
	size := min(largest, in.Size()/int64(cmp.Or(in.cfg.Cluster.Partitions, 8))+1)
	r.Layouts = map[string]Layout{}
	filled := size
	for _, entry := range in.Entries {
		if entry.Size < 0 {
			return fmt.Errorf("%s cannot be read by other machines; save it as a file on shared storage", entry.Name())
		}
		var err error
		if entry.Path, err = filepath.Abs(entry.Path); err != nil {
			return err
		}
		stretches := []source.Entry{entry}
		if entry.Size > size {
			if layout := in.plainLayout(ctx, entry); layout != "" {
				r.Layouts[entry.Path] = layout
				stretches, err = entry.Cut(size)
			}
		}
		if err != nil {
			return err
		}
		for _, s := range stretches {
			if filled >= size {
				r.Shares, filled = append(r.Shares, nil), 0
			}
			r.Shares[len(r.Shares)-1], filled = append(r.Shares[len(r.Shares)-1], s), filled+cmp.Or(s.To-s.From, s.Size)
		}
	}
	return nil
}

// plainLayout looks at a file's first block. It returns "" unless the file can be
// cut; a fault in it is left for its task to report.
func (in *input) plainLayout(ctx context.Context, entry source.Entry) Layout {
	var (
		r     = blockReader{close: func() {}}
		first block
	)
	err := (&input{Listing: source.Of(nil), cfg: in.cfg}).open(ctx, entry, &r)
	defer r.close()
	if err != nil || !r.plain || r.read(&first) != nil {
		return ""
	}
	return first.layout
}

func (in *input) run(ctx context.Context, job cluster.Job[reading], r *reading, reduces int) (parts []part, totals []string, err error) {
	results, err := job.Run(ctx, (*cluster.Cluster)(in.cfg.Cluster), r, len(r.Shares), reduces, func(done int) {
		in.cfg.Progress(in.Size()/int64(len(r.Shares))*int64(done), in.Size())
	})
	parts = make([]part, len(r.Shares))
	for i := 0; i < len(parts) && err == nil; i++ {
		err = cluster.Decode(results.Maps[i], &parts[i])
	}
	return parts, results.Reduces, err
}

// count makes the cluster's totals the counts of b.
func (in *input) count(ctx context.Context, r *reading, b *builder) ([]part, error) {
	parts, totals, err := in.run(ctx, countJob, r, len(r.Shares)/4+1)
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

func (in *input) add(p part) {
	in.opened.Add(p.Files)
	in.tables.Add(p.Tables)
	in.replaced.Add(p.Replaced)
	for what, names := range p.Notes {
		for _, name := range names {
			in.Note(what, name)
		}
	}
}

func join(parts []part) *stream {
	var extents []extent
	for i, p := range parts {
		if p.Length > 0 {
			extents = append(extents, extent{place: place{source: i}, file: cluster.File(p.Path), length: p.Length, first: p.First, last: p.Last})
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
	return &Corpus{Vocab: &vocab.Vocabulary{Ends: make([]uint64, len(s.Counts)), Counts: s.Counts}, Memory: s.Memory, stream: join(s.Parts)}
}
