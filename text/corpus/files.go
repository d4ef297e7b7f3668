package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/tokenize"
)

// encode feeds every source to encoders, one for each core. They take turns
// at reading a block and tokenize it meanwhile, so that both one huge file and
// many archives keep all cores busy.
func (in *input) encode(ctx context.Context, b *builder) error {
	group, ctx := errgroup.WithContext(ctx)
	turns := &turns{sources: len(in.sources)}
	turns.changed = sync.NewCond(&turns.mu)
	defer turns.close()
	for range in.cfg.Threads {
		group.Go(func() error {
			e := b.newEncoder()
			var text block
			for r := turns.take(); r != nil; r = turns.take() {
				err := in.readBlock(ctx, r, &text)
				source := &in.sources[text.source]
				turns.give(r, err != nil || text.last)
				if source.found && text.block == 0 && errors.Is(err, fileio.ErrBinary) {
					source.skipped = true
					continue
				}
				if err == nil {
					err = e.addBlock(&text)
				}
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				if err != nil {
					return fmt.Errorf("%s: %w", displayName(source.path), fileio.Cause(err))
				}
				in.cfg.Progress(in.read.Load(), in.size)
			}
			return e.seal()
		})
	}
	return group.Wait()
}

func (e *encoder) addBlock(b *block) error {
	if e.cfg.Tokenizer.Kind != tokenize.Space {
		if err := b.checkUTF8(); err != nil {
			return err
		}
	}
	e.addText(b.text)
	if b.last {
		e.ids = appendBreak(e.ids, FileEnd)
	}
	return e.endBlock(b.place)
}

// readBlock reads r's next block, and first opens its source if need be.
func (in *input) readBlock(ctx context.Context, r *blockReader, b *block) error {
	b.place = r.next
	if r.r == nil {
		file, err := in.open(ctx, in.sources[r.next.source].path)
		if err != nil {
			return err
		}
		r.closer = file
		plain, _, err := fileio.Decompress(countingReader{file, in})
		if err != nil {
			return err
		}
		r.r, r.tokenizer, r.line = fileio.Text(plain), &in.cfg.Tokenizer, 1
	}
	return r.read(b)
}

func (in *input) open(ctx context.Context, path string) (io.ReadCloser, error) {
	if path == stdinPath {
		return fileio.Interruptible(ctx, in.cfg.Stdin), nil
	}
	return fileio.Open(ctx, path)
}

type countingReader struct {
	r  io.Reader
	in *input
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.in.read.Add(int64(n))
	return n, err
}

// turns hands out readers: an idle one if there is any, or else the next source's.
type turns struct {
	mu            sync.Mutex
	changed       *sync.Cond
	idle          []*blockReader
	busy          int
	next, sources int
}

// take returns nil when all sources have ended.
func (t *turns) take() *blockReader {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.idle) == 0 && t.next == t.sources {
		if t.busy == 0 {
			return nil
		}
		t.changed.Wait()
	}
	t.busy++
	if last := len(t.idle) - 1; last >= 0 {
		r := t.idle[last]
		t.idle = t.idle[:last]
		return r
	}
	t.next++
	return &blockReader{next: place{source: t.next - 1}}
}

func (t *turns) give(r *blockReader, ended bool) {
	if ended {
		r.close()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.busy--; !ended {
		t.idle = append(t.idle, r)
	}
	t.changed.Broadcast()
}

func (t *turns) close() {
	for _, r := range t.idle {
		r.close()
	}
}

func (r *blockReader) close() {
	if r.closer != nil {
		_ = r.closer.Close() // it was only read
	}
}
