package corpus

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/text/source"
)

// FromDocuments makes the corpus that [Load] would make of a table with these
// texts as its rows. It ranges over them once, and keeps none of their memory.
func FromDocuments(ctx context.Context, docs iter.Seq2[source.Document, error], cfg Config) (*Corpus, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	entry := source.Entry{Path: "the documents", Size: -1}
	in := &input{Listing: source.Of([]source.Entry{entry}), cfg: cfg}
	c, err := build(ctx, entry.Name(), cfg, func(b *builder) error {
		r, w := io.Pipe()
		rows := newRowWriter(w, cfg, b.documents)
		in.rows = r
		var encoders errgroup.Group
		encoders.Go(func() error {
			err := in.encode(ctx, b)
			r.CloseWithError(err) // so that the next write fails with it
			return err
		})
		writeErr := in.writeDocuments(ctx, rows, docs)
		w.CloseWithError(writeErr)
		encodeErr := encoders.Wait()
		if writeErr != nil {
			return writeErr
		}
		in.NoteCount(emptyRowsNote, entry, rows.empty)
		return encodeErr
	})
	if err != nil {
		return nil, err
	}
	c.Notes = append(in.Notes(), c.Notes...)
	return c, nil
}

func (in *input) writeDocuments(ctx context.Context, rows *rowWriter, docs iter.Seq2[source.Document, error]) error {
	number := 0
	for doc, err := range docs {
		number++
		switch {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case in.cfg.Encoding != source.Bytes && !utf8.ValidString(doc.Text):
			return fmt.Errorf("document %d is not valid UTF-8; decode it first", number)
		}
		in.bytesRead.Add(int64(len(doc.Text)))
		if err := rows.write(doc); err != nil {
			return err
		}
	}
	return rows.flush()
}

const (
	// sentenceBreak is white space that ends a sentence but not a line.
	sentenceBreak = '\f'

	emptyRowsNote = "rows without text"
)

// ofRows returns the layout of what a rowWriter writes. It is the text within
// a row that can be wrapped, and the writer has unwrapped it.
func (l Layout) ofRows() Layout {
	if l == Wrapped {
		return Prose
	}
	return l
}

// rowWriter turns rows into text for the encoders: a line for each row that has any.
type rowWriter struct {
	w         io.Writer
	documents *documentFile // nil if identities are not kept
	newline   byte          // stands for a line end within a row
	text      []byte        // not yet written
	empty     int64         // how many rows had no text
}

func newRowWriter(w io.Writer, cfg Config, documents *documentFile) *rowWriter {
	rows := &rowWriter{w: w, documents: documents, newline: sentenceBreak}
	if cfg.Layout == Wrapped {
		rows.newline = ' '
	}
	return rows
}

func (r *rowWriter) write(doc source.Document) error {
	hasText := strings.TrimSpace(doc.Text) != ""
	if r.documents != nil {
		if err := r.documents.add(doc, hasText); err != nil {
			return err
		}
	}
	if !hasText {
		r.empty++
		return nil
	}
	start := len(r.text)
	r.text = append(r.text, doc.Text...)
	replaceByte(r.text[start:], '\n', r.newline)
	replaceByte(r.text[start:], '\r', r.newline)
	replaceByte(r.text[start:], 0, ' ')
	r.text = append(r.text, sentenceBreak, '\n')
	if len(r.text) < blockSize {
		return nil
	}
	return r.flush()
}

func (r *rowWriter) flush() error {
	_, err := r.w.Write(r.text)
	r.text = r.text[:0]
	return err
}

func replaceByte(text []byte, old, replacement byte) {
	for i := bytes.IndexByte(text, old); i >= 0; i = bytes.IndexByte(text, old) {
		text[i] = replacement
		text = text[i+1:]
	}
}
