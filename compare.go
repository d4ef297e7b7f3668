package wordloom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/records"
	"github.com/wordloom/wordloom/internal/sets"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/study"
)

// Comparison asks how the neighbours of words differ between models.
type Comparison struct {
	// Word lists the words for [Compare].
	Word []string `json:"word,omitzero"`
	// N is how many neighbours to compare, by default 10.
	N int `json:"n,omitzero"`
	// Top uses only so many of the most frequent words: by default all, or for [Differences] 10,000.
	Top int `json:"top,omitzero"`
}

// Neighborhood is one word's neighbours in one model.
type Neighborhood struct {
	Word      string     `json:"word"`
	Model     string     `json:"model"`
	Known     bool       `json:"known"`
	Neighbors []Neighbor `json:"neighbors"`
	// Lost and Gained list the neighbours that have gone and come since the model before.
	Lost   []string `json:"lost,omitempty"`
	Gained []string `json:"gained,omitempty"`
	// Shift is the word's change since that model, if both have it.
	*study.Shift
}

// defaultSharedWords is how many of the words that two models share are compared.
const defaultSharedWords = 10_000

// Compare returns each word's neighbours in each model, ordered by word, and how it has
// moved since the model before. A word that no model knows is an error.
func Compare(ctx context.Context, c Comparison, models ...*Model) ([]Neighborhood, error) {
	if len(c.Word) == 0 {
		return nil, option.Errorf("word", "must name a word to compare on")
	}
	var all []Neighborhood
	names := Names(models...)
	for _, word := range c.Word {
		var unknown []error
		for k, m := range models {
			near, err := m.Similar(ctx, Query{Plus: []string{word}, N: c.N, Top: c.Top, Exact: true})
			if isUnknown(err) {
				unknown = append(unknown, err)
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", names[k], err)
			}
			all = append(all, Neighborhood{Word: word, Model: names[k], Known: err == nil, Neighbors: append([]Neighbor{}, near...)})
		}
		if len(unknown) == len(models) {
			return nil, firstError(unknown...)
		}
	}
	for k := 1; k < len(models); k++ {
		if err := c.step(ctx, models, k, all); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// step tells each word's neighbourhood in model k how it differs from that in the model before.
func (c Comparison) step(ctx context.Context, models []*Model, k int, all []Neighborhood) error {
	both, err := study.Compare(models[k-1].vectors, models[k].vectors, cmp.Or(c.Top, defaultSharedWords))
	if errors.Is(err, study.ErrNothingShared) {
		return nil
	}
	if err != nil {
		return err
	}
	shifts, err := both.Shifts(ctx, c.Word...)
	for i, shift := range shifts {
		before, now := &all[i*len(models)+k-1], &all[i*len(models)+k]
		if before.Known && now.Known {
			now.Lost = sets.Without(wordsOf(before.Neighbors), wordsOf(now.Neighbors))
			now.Gained = sets.Without(wordsOf(now.Neighbors), wordsOf(before.Neighbors))
			now.Shift = shift
		}
	}
	return err
}

// Difference is how one word differs between two models.
type Difference = study.Difference

// Differences ranks the words that two models share by their change of meaning,
// beyond what words of that frequency move anyway. The greatest comes first.
func Differences(ctx context.Context, c Comparison, a, b *Model) ([]Difference, error) {
	if err := firstError(reject(c, "on the differences of all words", "word"), notNegative("n", c.N), notNegative("top", c.Top)); err != nil {
		return nil, err
	}
	if (a.Runs() == 0) != (b.Runs() == 0) {
		notef(ctx, "only one of the models has runs, so the changes get no intervals")
	}
	both, err := study.Compare(a.vectors, b.vectors, cmp.Or(c.Top, defaultSharedWords))
	if err != nil {
		return nil, err
	}
	return both.Differences(ctx, cmp.Or(c.N, 10))
}

// differenceRow is a row of [WriteDifferences]. It has no interval without runs.
type differenceRow struct {
	Word    string   `json:"word" parquet:"word"`
	Change  float64  `json:"change" parquet:"change"`
	Changed bool     `json:"changed" parquet:"changed"`
	Low     *float64 `json:"low" parquet:"low,optional"`
	High    *float64 `json:"high" parquet:"high,optional"`
	Overlap float64  `json:"overlap" parquet:"overlap"`
	Lost    []string `json:"lost" parquet:"lost,list"`
	Gained  []string `json:"gained" parquet:"gained,list"`
}

// WriteDifferences writes all [Differences] as a table with the columns word, change,
// changed, low and high for the interval, overlap, lost and gained.
func WriteDifferences(ctx context.Context, c Comparison, a, b *Model, to Output) error {
	t := &records.Table[differenceRow]{Header: []string{"word", "change", "changed", "low", "high", "overlap", "lost", "gained"}}
	t.AppendRow = func(line []byte, row *differenceRow) []byte {
		line = fmt.Appendf(t.Append(line, row.Word), "%.2f%c%t%[2]c", row.Change, t.Separator, row.Changed)
		for _, number := range []*float64{row.Low, row.High, &row.Overlap} {
			if number != nil {
				line = fmt.Appendf(line, "%.2f", *number)
			}
			line = append(line, t.Separator)
		}
		line = t.Append(t.Append(line, strings.Join(row.Lost, " ")), strings.Join(row.Gained, " "))
		return line[:len(line)-1]
	}
	return writeTable(ctx, to, inputs{files: slices.Concat(a.inputs, b.inputs)}, t, "words", func(yield func([]differenceRow, error) bool) {
		all, err := Differences(ctx, c, a, b)
		rows := make([]differenceRow, len(all))
		for i, d := range all {
			rows[i] = differenceRow{Word: d.Word, Change: d.Change, Changed: d.Changed, Overlap: d.Overlap, Lost: d.Lost, Gained: d.Gained}
			if d.Interval != nil {
				rows[i].Low, rows[i].High = &d.Interval[0], &d.Interval[1]
			}
		}
		yield(rows, err)
	})
}
