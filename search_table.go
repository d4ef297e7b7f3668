package wordloom

import (
	"context"
	"iter"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/internal/records"
)

// hitRow is one hit of one query.
type hitRow struct {
	Query string `json:"query" parquet:"query"`
	Hit
}

// WriteHits searches for each document of a source, and writes a table with the columns
// query, id, score and text. The first is the id of the source's document. q has no Text.
func WriteHits(ctx context.Context, m *Model, s Source, o Options, q Search, to Output) error {
	t := &records.Table[hitRow]{Header: []string{"query", "id", "score", "text"}}
	t.AppendRow = func(line []byte, row *hitRow) []byte {
		line = strconv.AppendFloat(t.Append(t.Append(line, row.Query), row.ID), float64(row.Score), 'f', 4, 64)
		line = t.Append(append(line, t.Separator), row.Text)
		return line[:len(line)-1]
	}
	s.passOver = []string{to.Path}
	files, err := s.rowOptions(o, "on a table of queries")
	if err != nil {
		return err
	}
	batches := inBatches(s.records(ctx, files), q.batchSize())
	return writeTable(ctx, to, inputs{m.inputs, s, o.Include}, t, "ids and texts", m.hitRows(ctx, batches, q))
}

func (m *Model) hitRows(ctx context.Context, batches iter.Seq2[[]record, error], q Search) iter.Seq2[[]hitRow, error] {
	var asked, unanswered int
	answer := func(queries []record) (rows []hitRow, err error) {
		texts := make([]string, len(queries))
		for i, query := range queries {
			texts[i] = query.Text + strings.Join(query.tokens, " ")
		}
		found, err := m.SearchBatch(ctx, texts, q)
		for i, hits := range found {
			asked++
			if len(hits) == 0 {
				unanswered++
			}
			for _, hit := range hits {
				rows = append(rows, hitRow{queries[i].ID, hit})
			}
		}
		return rows, err
	}
	return func(yield func([]hitRow, error) bool) {
		for queries, err := range batches {
			var rows []hitRow
			if err == nil {
				rows, err = answer(queries)
			}
			if !yield(rows, err) || err != nil {
				return
			}
		}
		if unanswered > 0 {
			notef(ctx, "%s of %s queries found nothing, and so have no row", comma(unanswered), comma(asked))
		}
	}
}
