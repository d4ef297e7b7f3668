package wordloom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/records"
)

// neighborRow is one neighbour of one word.
type neighborRow struct {
	Word     string  `json:"word" parquet:"word"`
	Rank     int32   `json:"rank" parquet:"rank"`
	Neighbor string  `json:"neighbor" parquet:"neighbor"`
	Score    float32 `json:"score" parquet:"score"`
}

// labeledRow is a neighborRow of a model with labels.
type labeledRow struct {
	neighborRow
	Label         string `json:"label" parquet:"label"`
	NeighborLabel string `json:"neighbor_label" parquet:"neighbor_label"`
}

// WriteNeighbors writes the neighbours of every word that a query searches, as a
// table with the columns word, rank, neighbor and score, and for a model with labels
// label and neighbor_label. The query names no words.
//
// The formats "solr" and "elasticsearch" have a rule of synonyms for each word instead.
func WriteNeighbors(ctx context.Context, m *Model, q Query, to Output) error {
	if err := reject(q, "on the neighbours of all words", "plus", "minus", "vector", "exclude"); err != nil {
		return err
	}
	in := inputs{files: slices.Concat(m.inputs, q.Among.files())}
	if engine, ok := searchEngines[strings.ToLower(to.To)]; ok {
		return m.writeSynonyms(ctx, q, engine, to, in)
	}
	format, _ := to.tableFormat() // writeTable reports a fault
	rows := m.neighborRows(ctx, q, format != records.CSV && format != records.TSV)
	header := []string{"word", "rank", "neighbor", "score"}
	if !m.hasLabels() {
		t := &records.Table[neighborRow]{Header: header}
		t.AppendRow = func(line []byte, row *neighborRow) []byte { return row.append(line, &t.Cells) }
		return writeTable(ctx, to, in, t, "words", inBatches(rows, 1<<15))
	}
	t := &records.Table[labeledRow]{Header: append(header, "label", "neighbor_label")}
	t.AppendRow = func(line []byte, row *labeledRow) []byte {
		line = t.Append(t.Append(append(row.append(line, &t.Cells), t.Separator), row.Label), row.NeighborLabel)
		return line[:len(line)-1]
	}
	return writeTable(ctx, to, in, t, "words and labels", inBatches(func(yield func(labeledRow, error) bool) {
		rows(func(row neighborRow, err error) bool {
			return yield(labeledRow{row, m.label(row.Word), m.label(row.Neighbor)}, err)
		})
	}, 1<<15))
}

func (row *neighborRow) append(line []byte, cells *records.Cells) []byte {
	line = strconv.AppendInt(cells.Append(line, row.Word), int64(row.Rank), 10)
	line = cells.Append(append(line, cells.Separator), row.Neighbor)
	return strconv.AppendFloat(line, float64(row.Score), 'f', 4, 64)
}

func (m *Model) neighborRows(ctx context.Context, q Query, needsUTF8 bool) iter.Seq2[neighborRow, error] {
	return func(yield func(neighborRow, error) bool) {
		err := m.eachNeighborhood(ctx, q, needsUTF8, func(word string, neighbors []embedding.Neighbor) error {
			for i, n := range neighbors {
				if !yield(neighborRow{word, int32(i + 1), n.Word, n.Score}, nil) {
					return errStopped
				}
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(neighborRow{}, err)
		}
	}
}

// eachNeighborhood visits the words that a query searches, or with Every all, and their neighbours.
func (m *Model) eachNeighborhood(ctx context.Context, q Query, needsUTF8 bool, visit func(word string, neighbors []embedding.Neighbor) error) error {
	search, err := m.search(ctx, q)
	if err != nil {
		return err
	}
	asked := q
	if q.Every {
		asked = Query{}
	}
	words, err := m.chosenWords(ctx, asked)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(words, func(word string) bool { return !utf8.ValidString(word) }); needsUTF8 && i >= 0 {
		return fmt.Errorf("the word %q is not UTF-8, which this format cannot hold; write CSV", words[i])
	}
	if approximate, _ := m.vectors.Approximates(search); approximate { // the search reports a fault
		notef(ctx, "%s", approximateNote)
	}
	return m.vectors.EachSimilar(ctx, words, search, func(word string, a embedding.Answer) error { return visit(word, q.cut(a.Neighbors)) })
}

// chosenWords returns the words that a query searches, the most frequent first.
func (m *Model) chosenWords(ctx context.Context, q Query) ([]string, error) {
	top := cmp.Or(q.Top, m.Len())
	filter, err := m.filter(ctx, q)
	switch {
	case err != nil:
		return nil, err
	case filter == nil:
		return m.vectors.Words(top)
	}
	words, err := filter.Words()
	return slices.DeleteFunc(words, func(word string) bool {
		id, _ := m.vectors.ID(word)
		return id >= top
	}), err
}
