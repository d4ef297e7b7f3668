package corpus

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/text/source"
)

// share is the files, or stretches of them, that one task of a cluster reads.
type share struct {
	Entries []source.Entry
	Mounted []mounted // those of them that are not in a store
}

// mounted is a file of the driver's that the executors may have at the same path.
type mounted struct {
	Path          string
	Size, Changed int64
}

func mountedAt(path string) (mounted, error) {
	info, err := os.Stat(path)
	if err != nil {
		return mounted{}, err
	}
	return mounted{path, info.Size(), info.ModTime().Unix()}, nil
}

// firstUnseen returns the first file that this machine cannot read, or that is another here, or "".
func firstUnseen(files []mounted) string {
	for _, want := range files {
		file, err := os.Open(want.Path)
		if err != nil {
			return want.Path
		}
		_ = file.Close() // nothing was read
		if got, _ := mountedAt(want.Path); got != want {
			return want.Path
		}
	}
	return ""
}

func reportUnseen(_ context.Context, t *cluster.Task, files *[]mounted) error {
	t.Result.WriteString(firstUnseen(*files))
	return nil
}

// planReading returns how the cluster will read the input, or nil if only this machine can.
func (in *input) planReading(ctx context.Context) (*reading, error) {
	if in.cfg.Cluster == nil || in.cfg.Format == source.Baskets {
		return nil, nil
	}
	r := &reading{Config: in.cfg.forTask(), Frame: in.cfg.Cluster.Frame}
	if r.Frame != nil {
		r.Shares = slices.Repeat([]share{{Entries: in.Entries}}, r.Frame.Partitions)
		return r, nil
	}
	if len(in.Entries) == 0 || slices.ContainsFunc(in.Entries, func(e source.Entry) bool { return e.Size < 0 }) {
		return nil, nil
	}
	if err := in.shareOut(ctx, r); err != nil {
		return nil, err
	}
	var sample []mounted
	for _, s := range r.Shares {
		if len(s.Mounted) > 0 {
			sample = append(sample, s.Mounted[0], s.Mounted[len(s.Mounted)-1])
		}
	}
	if len(sample) == 0 {
		return r, nil
	}
	unseen := ""
	_, err := seeJob.Run(ctx, in.cfg.Cluster, &sample, cluster.Plan{Tasks: in.partitions(), Result: func(_ int, path []byte) error {
		unseen = max(unseen, string(path))
		return nil
	}})
	if unseen != "" {
		in.Note("this machine reads the corpus and sends its word ids, since the executors cannot read", unseen)
		return nil, err
	}
	return r, err
}

func (in *input) partitions() int { return cmp.Or(in.cfg.Cluster.Partitions, defaultPartitions) }

// forTask returns the settings of a task: one core's share, without what only this machine has or needs.
func (cfg Config) forTask() Config {
	cfg.Memory = min(taskMemory, cfg.Memory/int64(cfg.Threads))
	cfg.Threads = 1
	cfg.Cluster, cfg.Store, cfg.Stdin = nil, nil, nil
	cfg.Known, cfg.Pending = nil, nil
	return cfg
}

// shareOut cuts the files into shares of about equal size.
func (in *input) shareOut(ctx context.Context, r *reading) error {
	const largestShare = 1 << 30
	shareSize := min(largestShare, in.Size()/int64(in.partitions())+1)
	r.Layouts = map[string]Layout{}
	filled := shareSize // bytes in the last share
	for _, entry := range in.Entries {
		var (
			file mounted
			err  error
		)
		if !entry.Stored {
			if entry.Path, err = filepath.Abs(entry.Path); err != nil {
				return err
			}
			if file, err = mountedAt(entry.Path); err != nil {
				return err
			}
		}
		stretches, err := in.cut(ctx, entry, shareSize, r.Layouts)
		if err != nil {
			return err
		}
		for _, stretch := range stretches {
			if filled >= shareSize {
				r.Shares = append(r.Shares, share{})
				filled = 0
			}
			last := &r.Shares[len(r.Shares)-1]
			last.Entries = append(last.Entries, stretch)
			if !entry.Stored {
				last.Mounted = append(last.Mounted, file)
			}
			filled += cmp.Or(stretch.To-stretch.From, stretch.Size)
		}
	}
	return nil
}

// cut cuts plain text into stretches, and keeps its layout. It never cuts where a phrase could be.
func (in *input) cut(ctx context.Context, entry source.Entry, size int64, layouts map[string]Layout) ([]source.Entry, error) {
	tokenizer := &in.cfg.Tokenizer
	joins := in.cfg.Phrases+tokenizer.PhraseLayers()+len(tokenizer.StopPhrases()) > 0
	if entry.Size > size && (!joins || in.cfg.Layout != Wrapped) {
		if layout := in.plainLayout(ctx, entry); layout != "" {
			layouts[entry.Path] = layout
			return entry.Cut(size, joins)
		}
	}
	return []source.Entry{entry}, nil
}

// plainLayout looks at a file's first block. It returns "" unless the file can be
// cut; a fault in it is left for its task to report.
func (in *input) plainLayout(ctx context.Context, entry source.Entry) Layout {
	var (
		trial = input{Listing: source.In(in.cfg.Store, []source.Entry{entry}), cfg: in.cfg} // whose notes and counts are dropped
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
