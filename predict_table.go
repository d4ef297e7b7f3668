package wordloom

import (
	"context"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/internal/records"
)

// predictionRow is a row of [WritePredictions]. It has no probability if it has no label.
type predictionRow struct {
	ID          string   `json:"id" parquet:"id"`
	Label       string   `json:"label" parquet:"label"`
	Probability *float32 `json:"probability" parquet:"probability,optional"`
	Words       []string `json:"words" parquet:"words,list"`
}

// WritePredictions writes what [Model.PredictRows] yields as a table of id, label,
// probability and any words that explain them, in CSV, TSV, JSON, JSON Lines or Parquet.
// It has a row for each label that is given, and one with an empty label for a text that gets none.
func WritePredictions(ctx context.Context, m *Model, s Source, o Options, l Labelling, to Output) error {
	t := &records.Table[predictionRow]{Header: []string{"id", "label", "probability"}}
	if l.Explain {
		t.Header = append(t.Header, "words")
	}
	t.AppendRow = func(line []byte, row *predictionRow) []byte {
		line = t.Append(t.Append(line, row.ID), row.Label)
		if row.Probability != nil {
			line = strconv.AppendFloat(line, float64(*row.Probability), 'g', 6, 32)
		}
		if !l.Explain {
			return line
		}
		line = t.Append(append(line, t.Separator), strings.Join(row.Words, " "))
		return line[:len(line)-1]
	}
	s.passOver = []string{to.Path}
	return writeTable(ctx, to, inputs{m.inputs, s, o.Include}, t, "cells", func(yield func([]predictionRow, error) bool) {
		for batch, err := range m.predictBatches(ctx, s, o, l) {
			if !yield(predictionRows(batch.rows), err) {
				return
			}
		}
	})
}

func predictionRows(documents []Predicted) []predictionRow {
	rows := make([]predictionRow, 0, len(documents))
	for _, d := range documents {
		if len(d.Predictions) == 0 {
			rows = append(rows, predictionRow{ID: d.ID, Words: []string{}})
		}
		for i, p := range d.Predictions {
			words := make([]string, len(p.Words))
			for k, e := range p.Words {
				words[k] = e.Word
			}
			rows = append(rows, predictionRow{d.ID, p.Label, &d.Predictions[i].Probability, words})
		}
	}
	return rows
}
