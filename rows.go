package wordloom

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/records"
)

// Row is the vector of a document, which is nil if none of its words is known.
type Row struct {
	ID     string    `json:"id" parquet:"id"`
	Vector []float32 `json:"vector" parquet:"vector,list"`
	// Built lists the words whose vectors were built from their n-grams.
	Built []string `json:"from_ngrams,omitempty" parquet:"-"`
}

// Embed yields the vector of every document of a source, in order: each row of a
// table, line of a file, or text file of a folder, unless [Options.Documents] says
// otherwise. Even one word counts as a text. It works on all cores, in flat memory.
func (m *Model) Embed(ctx context.Context, s Source, o Options) iter.Seq2[Row, error] {
	return unbatched(m.embedBatches(ctx, s, o), func(rows []Row) []Row { return rows })
}

// WriteRows writes what [Model.Embed] yields as a table: CSV or TSV with a column
// for each dimension, JSON, JSON Lines or Parquet. A .npy file is a matrix without the ids.
func WriteRows(ctx context.Context, m *Model, s Source, o Options, to Output) error {
	s.passOver = []string{to.Path}
	in, batches := inputs{m.inputs, s, o.Include}, m.embedBatches(ctx, s, o)
	if to.isNumPy() {
		return writeMatrix(ctx, to, in, m.Dim(), batches)
	}
	t := &records.Table[Row]{Header: []string{"id"}}
	for k := range m.Dim() {
		t.Header = append(t.Header, fmt.Sprint("v", k+1))
	}
	t.AppendRow = func(line []byte, row *Row) []byte {
		line = t.Append(line, row.ID)
		if row.Vector == nil {
			return append(line, bytes.Repeat([]byte{t.Separator}, m.Dim()-1)...)
		}
		return display.AppendVector(line, row.Vector, t.Separator)
	}
	return writeTable(ctx, to, in, t, "ids", batches)
}

func (m *Model) embedBatches(ctx context.Context, s Source, o Options) iter.Seq2[[]Row, error] {
	return func(yield func([]Row, error) bool) {
		files, err := s.rowOptions(o, "on the vectors of rows")
		if err != nil {
			yield(nil, err)
			return
		}
		e := embedder{model: m}
		for documents, err := range inBatches(s.records(ctx, files), max(64, min(4096, 1<<22/m.Dim()))) {
			var rows []Row
			if err == nil {
				rows, err = e.embed(ctx, documents)
			}
			if !yield(rows, err) || err != nil {
				return
			}
		}
		e.report(ctx)
	}
}

// embedder embeds documents, and counts those that the user should hear of.
type embedder struct {
	model                   *Model
	rows                    int
	empty, built, truncated atomic.Int64
}

func (e *embedder) embed(ctx context.Context, documents []record) ([]Row, error) {
	const piece = 64
	rows := make([]Row, len(documents))
	e.rows += len(rows)
	err := parallel.Try(0, (len(rows)+piece-1)/piece, func(_, task int) error {
		for i := task * piece; i < min(len(rows), (task+1)*piece); i++ {
			t, err := e.model.pool(documents[i])
			_, unknown := errors.AsType[*embedding.UnknownWordError](err)
			switch {
			case unknown:
				e.empty.Add(1)
				t.Vector = nil
			case err != nil:
				return err
			case t.Truncated:
				e.truncated.Add(1)
			case len(t.Built) > 0:
				e.built.Add(1)
			}
			rows[i] = Row{documents[i].ID, t.Vector, t.Built}
		}
		return ctx.Err()
	})
	return rows, err
}

func (e *embedder) report(ctx context.Context) {
	if n := e.built.Load(); n > 0 {
		notef(ctx, "%s of %s rows have words whose vectors were built from n-grams", comma(n), comma(e.rows))
	}
	if n := e.truncated.Load(); n > 0 {
		notef(ctx, "%s of %s rows are %s", comma(n), comma(e.rows), truncatedNote)
	}
	if n := e.empty.Load(); n > 0 {
		notef(ctx, "%s of %s rows have no known word, and so an empty vector", comma(n), comma(e.rows))
	}
}
