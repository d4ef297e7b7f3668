package corpus

import (
	"context"
	"fmt"
	"sync"

	"github.com/wordloom/wordloom/internal/fileio"
)

// builder makes a corpus. Encoders write provisional ids and spill their counts.
// Then the tokenizer's later stages rewrite both. Last, the counts are merged
// into the vocabulary, and the ids are replaced by the vocabulary's.
type builder struct {
	cfg                 Config
	streamFile, runFile *fileio.Scratch
	documents           *documentFile // nil without Config.KeepDocuments
	size                int64         // of the files, or 0 if it is not known

	mu      sync.Mutex
	batches []batch
	stats   Stats
	notes   []string // from learning to split
}

func newBuilder(cfg Config) (*builder, error) {
	runFile, err := fileio.NewScratch()
	if err != nil {
		return nil, err
	}
	streamFile, err := fileio.NewScratch()
	if err != nil {
		_ = runFile.Close()
		return nil, err
	}
	return &builder{cfg: cfg, streamFile: streamFile, runFile: runFile}, nil
}

// build makes a corpus from what encode feeds to the builder's encoders.
func build(ctx context.Context, name string, cfg Config, encode func(*builder) error) (c *Corpus, err error) {
	b, err := newBuilder(cfg)
	if err != nil {
		return nil, err
	}
	defer func() {
		_ = b.runFile.Close()
		if err != nil {
			_ = b.streamFile.Close()
			_ = b.documents.close()
		}
	}()
	if cfg.KeepDocuments {
		if b.documents, err = newDocumentFile(); err != nil {
			return nil, err
		}
	}
	if err := encode(b); err != nil {
		return nil, err
	}
	c, err = b.finish(ctx)
	return c, named(ctx, name, err)
}

// named puts the name of the corpus before an error, unless the run was cancelled.
func named(ctx context.Context, name string, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// finish takes the encoders' batches through the later stages.
func (b *builder) finish(ctx context.Context) (*Corpus, error) {
	if err := b.learn(ctx); err != nil {
		return nil, err
	}
	if err := b.splitWords(ctx); err != nil {
		return nil, err
	}
	if err := b.joinLayers(ctx, b); err != nil {
		return nil, err
	}
	c, err := b.number(ctx, b.cfg.MaxWords, b.cfg.Tokenizer.IsStopWord)
	if err != nil {
		return nil, err
	}
	c.Tokenizer = b.cfg.Tokenizer
	c.Notes = b.notes
	c.Items = b.cfg.Items
	c.Memory = b.cfg.Memory
	c.Cluster = b.cfg.Cluster
	if b.documents != nil {
		c.documents = b.documents
		if c.stream, err = b.documents.takeEnds(ctx, c.stream, b.streamFile); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// number turns the batches into a corpus of at most maxWords, if that is set,
// without the tokens that isStopped takes.
func (b *builder) number(ctx context.Context, maxWords int, isStopped func(string) bool) (*Corpus, error) {
	c := &Corpus{Stats: b.stats, file: b.streamFile}
	var err error
	if c.Vocab, err = b.chooseWords(ctx, c, maxWords, isStopped); err != nil {
		return nil, err
	}
	c.stream, err = b.renumber(ctx, c.Vocab, isStopped, FileEnd)
	return c, err
}
