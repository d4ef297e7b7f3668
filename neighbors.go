package wordloom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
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

// WriteNeighbors writes the neighbours of every word that a query searches, as a
// table with the columns word, rank, neighbor and score. The query names no words.
func WriteNeighbors(ctx context.Context, m *Model, q Query, to Output) error {
	if err := reject(q, "on the neighbours of all words", "plus", "minus", "vector", "exclude"); err != nil {
		return err
	}
	t := &records.Table[neighborRow]{Header: []string{"word", "rank", "neighbor", "score"}}
	t.AppendRow = func(line []byte, row *neighborRow) []byte {
		line = strconv.AppendInt(t.Append(line, row.Word), int64(row.Rank), 10)
		line = t.Append(append(line, t.Separator), row.Neighbor)
		return strconv.AppendFloat(line, float64(row.Score), 'f', 4, 64)
	}
	format, _ := to.tableFormat() // writeTable reports a fault
	rows := m.neighborRows(ctx, q, format != records.CSV && format != records.TSV)
	return writeTable(ctx, to, inputs{files: slices.Concat(m.inputs, q.Among.files())}, t, "words", inBatches(rows, 1<<15))
}

func (m *Model) neighborRows(ctx context.Context, q Query, needsUTF8 bool) iter.Seq2[neighborRow, error] {
	each := func(yield func(neighborRow, error) bool) error {
		search, err := m.search(ctx, q)
		if err != nil {
			return err
		}
		words, err := m.chosenWords(ctx, q)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(words, func(word string) bool { return !utf8.ValidString(word) }); needsUTF8 && i >= 0 {
			return fmt.Errorf("the word %q is not UTF-8, which JSON and Parquet cannot hold; write CSV", words[i])
		}
		if approximate, _ := m.vectors.Approximates(search); approximate { // the search reports a fault
			notef(ctx, "%s", approximateNote)
		}
		return m.vectors.EachSimilar(ctx, words, search, func(word string, a embedding.Answer) error {
			for i, n := range q.cut(a.Neighbors) {
				if !yield(neighborRow{word, int32(i + 1), n.Word, n.Score}, nil) {
					return errStopped
				}
			}
			return nil
		})
	}
	return func(yield func(neighborRow, error) bool) {
		if err := each(yield); err != nil && !errors.Is(err, errStopped) {
			yield(neighborRow{}, err)
		}
	}
}

// chosenWords returns the words that a query searches, the most frequent first.
func (m *Model) chosenWords(ctx context.Context, q Query) ([]string, error) {
	top := cmp.Or(q.Top, m.Len())
	filter, err := m.filter(ctx, q.Among, q.Nouns)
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
