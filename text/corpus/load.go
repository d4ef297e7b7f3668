package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/wordloom/wordloom/text/source"
)

// Load reads files, folders and "-" for standard input; see package source.
func Load(ctx context.Context, paths []string, cfg Config) (*Corpus, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	if cfg.Cluster != nil {
		cfg.Store = StoreOf(ctx, cfg.Cluster)
	}
	listing, err := source.List(paths, cfg.Options)
	if err != nil {
		return nil, err
	}
	in := &input{Listing: listing, cfg: cfg}
	name := describe(paths)
	onCluster, err := in.planReading(ctx)
	var c *Corpus
	switch {
	case err != nil:
	case cfg.Format == source.Baskets:
		c, err = in.buildOfBaskets(ctx, name)
	case onCluster != nil:
		c, err = in.buildOnCluster(ctx, name, onCluster)
	default:
		c, err = build(ctx, name, cfg, func(b *builder) error {
			if err := in.encode(ctx, b); err != nil {
				return err
			}
			return in.checkColumns()
		})
	}
	notes := in.Notes()
	if errors.Is(err, errEmpty) && len(notes) > 0 {
		return nil, fmt.Errorf("%w (%s)", err, strings.Join(notes, "; "))
	}
	if err != nil {
		return nil, err
	}
	c.Notes = append(notes, c.Notes...)
	c.Stats.Files = int(in.filesOpened.Load())
	c.Stats.Replaced = in.bytesReplaced.Load()
	if c.Stats.Replaced > max(1000, c.Stats.Tokens) {
		_ = c.Close() // it was not used
		return nil, fmt.Errorf("%s: %d bytes are invalid, more than there are words, so the text would be lost; name its `encoding`, such as cp949",
			name, c.Stats.Replaced)
	}
	return c, nil
}

// Read is [Load] for one stream.
func Read(ctx context.Context, r io.Reader, cfg Config) (*Corpus, error) {
	cfg.Stdin = r
	return Load(ctx, []string{source.Stdin}, cfg)
}

func describe(paths []string) string {
	first := source.Entry{Path: paths[0]}.Name()
	if len(paths) == 1 {
		return first
	}
	return fmt.Sprintf("%s and %d more", first, len(paths)-1)
}
