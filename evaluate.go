package wordloom

import (
	"cmp"
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/source"
)

// Evaluation asks for scores on test sets.
type Evaluation struct {
	// Set lists files of analogies, rated words or sentences, or stems, or folders of them.
	// For classifiers it lists labelled tables, or files of fastText's lines.
	Set []string `json:"set,omitzero"`
	// Method answers analogies, as in a [Query].
	Method string `json:"method,omitzero"`
	// Pooling makes the vectors of rated sentences, as in [Model.WithPooling].
	Pooling string `json:"pooling,omitzero"`
	// Top keeps only so many of each model's first, most frequent words.
	Top int `json:"top,omitzero"`
	// Column names the two words and the score of rated pairs, or a labelled text. It and the rest are as in [Options].
	Column         []string `json:"column,omitzero"`
	Label          string   `json:"label,omitzero"`
	LabelSeparator string   `json:"label_separator,omitzero"`
	Header         int      `json:"header,omitzero"`
	Separator      string   `json:"separator,omitzero"`
	Sheet          string   `json:"sheet,omitzero"`
	Encoding       string   `json:"encoding,omitzero"`
}

// Score is one model's result on one set.
type Score struct {
	Name string `json:"model"`
	eval.Result
	// Classification has the details of a classifier's score.
	Classification *Classification `json:"classification,omitempty"`
}

// Evaluate scores each model on each set. Results are ordered by set, and then by model.
func Evaluate(ctx context.Context, e Evaluation, models ...*Model) ([]Score, error) {
	if len(e.Set) == 0 {
		return nil, option.Errorf("set", "must name a test set")
	}
	table, err := checkedTable(e.Column, e.Header, e.Separator, e.Sheet, e.Encoding)
	if err != nil {
		return nil, err
	}
	if e.isOfLabels(ctx, models) {
		return evaluateLabels(ctx, e, table, models)
	}
	method, err := parseMethod(e.Method)
	if err := firstError(err, notNegative("top", e.Top), checkPooling(e.Pooling)); err != nil {
		return nil, err
	}
	sets, err := readSets(ctx, e.Set, table)
	if err != nil {
		return nil, err
	}
	var vectors []*embedding.Model
	for _, m := range models {
		vectors = append(vectors, m.vectors)
	}
	results, err := eval.Run(ctx, vectors, sets, eval.Options{Method: method, Top: e.Top, PlainMean: e.Pooling == meanPooling})
	names := Names(models...)
	scores := make([]Score, len(results))
	for i, r := range results {
		scores[i] = Score{Name: cmp.Or(models[r.Model].Name, names[r.Model]), Result: r}
	}
	return scores, err
}

func readSets(ctx context.Context, paths []string, opts source.Options) ([]eval.Set, error) {
	sets, notes, err := eval.Read(ctx, paths, opts)
	noteAll(ctx, notes)
	return sets, err
}
