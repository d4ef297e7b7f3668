package corpus

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
)

// input is the files of a corpus while they are read.
type input struct {
	*source.Listing
	cfg                            Config
	layouts                        map[string]Layout // of the files that are read in stretches
	read, opened, tables, replaced atomic.Int64
}

// encode feeds every file to encoders, one for each core. They take turns at
// reading a block and tokenize it meanwhile, so that both one huge file and
// many archives keep all cores busy.
func (in *input) encode(ctx context.Context, b *builder) error {
	group, ctx := errgroup.WithContext(ctx)
	turns := &turns{sources: len(in.Entries)}
	turns.changed = sync.NewCond(&turns.mu)
	defer turns.close()
	size := in.Size()
	for range in.cfg.Threads {
		group.Go(func() error {
			e := b.newEncoder()
			var text block
			for r := turns.take(); r != nil; r = turns.take() {
				entry := in.Entries[r.next.source]
				var err error
				if r.r == nil {
					if err = in.open(ctx, entry, r); in.Skip(entry, err) {
						turns.give(r, true)
						continue
					}
				}
				if err == nil {
					err = r.read(&text)
				}
				if turns.give(r, err != nil || text.last); err == nil {
					err = e.addBlock(&text)
				}
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				if err != nil && entry.Found {
					return fmt.Errorf("%s: %w (--include can pass over a folder's files)", entry.Name(), fileio.Cause(err))
				}
				if err != nil {
					return fmt.Errorf("%s: %w", entry.Name(), fileio.Cause(err))
				}
				if text.block == 0 && entry.From == 0 && text.layout == DoubleSpace && in.cfg.Layout == AutoLayout {
					in.Note("two spaces end a sentence in", entry.Name())
				}
				in.cfg.Progress(in.read.Load(), size)
			}
			return e.seal()
		})
	}
	return group.Wait()
}

func (in *input) checkColumns() error {
	if len(in.cfg.Columns) == 0 || in.tables.Load() > 0 {
		return nil
	}
	return errors.New("--column chooses from a table, and no file was one; give --format csv if it is")
}

// open points r at the text of a file, or of its table's columns.
func (in *input) open(ctx context.Context, entry source.Entry, r *blockReader) error {
	file, err := source.Open(ctx, entry, in.cfg.Options, &in.read)
	if err != nil {
		return err
	}
	if r.goesOn = entry.To > 0 && entry.To < entry.Size; !r.goesOn {
		in.opened.Add(1)
	}
	r.r, r.tokenizer, r.layout, r.line = file.Text, &in.cfg.Tokenizer, cmp.Or(in.layouts[entry.Path], in.cfg.Layout), 1
	r.plain = file.Plain
	if r.layout == AutoLayout && r.tokenizer.Kind == tokenize.Space {
		r.layout = Lines
	}
	r.close = func() {
		in.replaced.Add(file.Replaced())
		file.Close()
	}
	if file.Table == nil {
		return nil
	}
	in.tables.Add(1)
	columns, err := in.TextColumns(entry, file.Table, in.cfg.Columns)
	if err != nil {
		return err
	}
	within := sentenceBreak
	if r.layout == Wrapped { // it is the cells that are wrapped, not the rows
		r.layout, within = Prose, " "
	}
	r.r = file.Pipe(ctx, func(w io.Writer) error {
		empty, err := writeRows(w, file.Table, columns, within)
		in.NoteCount("rows without text", entry, empty)
		return err
	})
	return nil
}

// sentenceBreak is white space that ends a sentence but not a line.
const sentenceBreak = "\f"

// writeRows writes each row as a line, with within for the line ends in a cell.
func writeRows(w io.Writer, table *source.Table, columns []int, within string) (empty int64, err error) {
	out := bufio.NewWriterSize(w, blockSize)
	oneLine := strings.NewReplacer("\n", within, "\r", within, "\x00", " ")
	err = table.Rows(columns, func(_ source.Place, cells []string) error {
		if !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			empty++
			return nil
		}
		for _, cell := range cells {
			_, _ = out.WriteString(oneLine.Replace(cell)) // WriteByte reports errors
			_, _ = out.WriteString(sentenceBreak)
		}
		return out.WriteByte('\n')
	})
	return empty, cmp.Or(err, out.Flush())
}
