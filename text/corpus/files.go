package corpus

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
)

// input is the files of a corpus while they are read.
type input struct {
	*source.Listing
	cfg       Config
	layouts   map[string]Layout // of the files that a cluster reads in stretches
	documents *documentFile     // nil without Config.KeepDocuments
	// rows, if set, is what FromDocuments writes. It stands in for the only file.
	rows io.Reader

	bytesRead, filesOpened, tablesOpened, bytesReplaced atomic.Int64
}

// encode feeds every file to encoders, one for each core. They take turns at
// reading a block and tokenize it meanwhile, so that both one huge file and
// many archives keep all cores busy.
func (in *input) encode(ctx context.Context, b *builder) error {
	defer in.Close()
	if err := in.Unpack(ctx, in.cfg.Options); err != nil {
		return err
	}
	in.documents, b.size = b.documents, in.Size()
	turns := newTurns(len(in.Entries), in.cfg.KeepDocuments)
	defer turns.close()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	encoders := make([]*encoder, in.cfg.Threads)
	parallel.Repeat(in.cfg.Threads, func(core int) bool {
		if encoders[core] == nil {
			encoders[core] = b.newEncoder()
		}
		more, err := in.encodeBlock(ctx, encoders[core], turns)
		if !more && err == nil {
			err = encoders[core].seal()
		}
		if err != nil {
			fail(err)
		}
		return more && ctx.Err() == nil
	})
	return context.Cause(ctx)
}

// encodeBlock reads and encodes a block, and reports whether there may be more.
func (in *input) encodeBlock(ctx context.Context, e *encoder, turns *turns) (more bool, err error) {
	r := turns.take()
	if r == nil {
		return false, nil
	}
	entry, b := in.Entries[r.next.source], &e.block
	skipped := false
	parallel.InTurn(func() {
		ended := true
		defer func() { turns.giveBack(r, ended) }() // even after a panic, or the other cores would wait for ever
		if r.text == nil {
			err = in.open(ctx, entry, r)
			skipped = in.Skip(entry, err)
		}
		if err == nil && !skipped {
			err = r.read(b)
			ended = err != nil || b.last
		}
	})
	if skipped {
		return true, nil
	}
	if err == nil {
		err = e.addBlock(b)
	}
	switch {
	case err != nil && entry.Found:
		return false, fmt.Errorf("%s: %w (`include` can pass over a folder's files)", entry.Name(), fileio.Cause(err))
	case err != nil:
		return false, fmt.Errorf("%s: %w", entry.Name(), fileio.Cause(err))
	}
	startsFile := b.block == 0 && entry.From == 0
	if startsFile && b.layout == DoubleSpace && in.cfg.Layout == AutoLayout {
		in.Note("two spaces end a sentence in", entry.Name())
	}
	in.cfg.Progress(in.bytesRead.Load(), e.size)
	return true, nil
}

func (in *input) checkColumns() error {
	if len(in.cfg.Columns) == 0 || in.tablesOpened.Load() > 0 {
		return nil
	}
	return source.ErrNoTable
}

// open points r at the text of a file, or of its table's columns.
func (in *input) open(ctx context.Context, entry source.Entry, r *blockReader) error {
	r.tokenizer = &in.cfg.Tokenizer
	r.line = 1
	r.endsFile = entry.To == 0 || entry.To >= entry.Size
	r.layout = cmp.Or(in.layouts[entry.Path], in.cfg.Layout)
	if r.layout == AutoLayout && r.tokenizer.Kind == tokenize.Space {
		r.layout = Lines
	}
	if in.rows != nil {
		r.text = in.rows
		r.layout = r.layout.ofRows()
		return nil
	}
	file, err := source.Open(ctx, entry, in.cfg.Options, &in.bytesRead)
	if err != nil {
		return err
	}
	r.close = func() {
		in.bytesReplaced.Add(file.Replaced())
		file.Close()
	}
	in.Advise(entry, file, in.cfg.Options, r.layout != AutoLayout)
	r.plain = file.Plain
	if r.endsFile {
		in.filesOpened.Add(1)
	}
	switch {
	case file.Table != nil:
		in.tablesOpened.Add(1)
		r.layout = r.layout.ofRows()
		r.text = file.Pipe(ctx, func(w io.Writer) error { return in.writeRows(w, entry, file) })
	case in.documents != nil:
		r.text = file.Pipe(ctx, func(w io.Writer) error { return in.writeLines(w, entry, file) })
	default:
		r.text = file.Text
	}
	return nil
}

// writeRows writes the text of a table's rows.
func (in *input) writeRows(w io.Writer, entry source.Entry, file *source.File) (err error) {
	rows := newRowWriter(w, in.cfg, in.documents)
	if in.documents != nil {
		err = in.FileDocuments(entry, file, in.cfg.Options, in.documents.count, rows.write)
	} else {
		err = in.RowTexts(entry, file.Table, in.cfg.Options, nil, func(_ source.Place, text string, _ []string) error {
			return rows.write(source.Document{Text: text})
		})
	}
	if err != nil {
		return err
	}
	in.NoteCount(emptyRowsNote, entry, rows.empty)
	return rows.flush()
}

// writeLines copies a text file, and keeps the identity of each line.
func (in *input) writeLines(w io.Writer, entry source.Entry, file *source.File) error {
	out := bufio.NewWriterSize(w, blockSize)
	err := in.FileDocuments(entry, file, in.cfg.Options, in.documents.count, func(doc source.Document) error {
		if err := in.documents.add(doc, true); err != nil {
			return err
		}
		_, _ = out.WriteString(doc.Text) // WriteByte reports errors
		return out.WriteByte('\n')
	})
	if err != nil {
		return err
	}
	return out.Flush()
}
