package wordloom

import (
	"cmp"
	"context"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/study"
)

// Alignment says how [Align] turns one model into another's space. The default is by the words that they share.
type Alignment struct {
	// Pairs is a file with a word of the first model and its counterpart in the second
	// in each row, and Pair lists more.
	Pairs string      `json:"pairs,omitzero"`
	Pair  [][2]string `json:"pair,omitzero"`
	// Test is such a file to measure the match on. Without it a tenth of the words are held out for that.
	Test string `json:"test,omitzero"`
	// Method is "procrustes", a rotation, which keeps all of the model's own cosines, or "refined",
	// which also stretches it to match better. That is the default with pairs.
	Method string `json:"method,omitzero"`
	// Column names the two columns of those files. It and the rest are as in [Options].
	Column    []string `json:"column,omitzero"`
	Header    int      `json:"header,omitzero"`
	Separator string   `json:"separator,omitzero"`
	Sheet     string   `json:"sheet,omitzero"`
	Encoding  string   `json:"encoding,omitzero"`
}

// Aligned tells how well two models match.
type Aligned = study.Match

// Align returns a copy of a model, n-grams included, in the space of another.
func Align(ctx context.Context, m, to *Model, a Alignment) (*Model, Aligned, error) {
	method := "procrustes"
	if a.Pairs != "" || len(a.Pair) > 0 {
		method = "refined"
	}
	method = cmp.Or(a.Method, method)
	err := firstError(option.OneOf("method", method, "procrustes", "refined"),
		rejectIf(a.Pairs == "" && a.Test == "", a, "without `pairs` or `test`", tableOptions...))
	if err != nil {
		return nil, Aligned{}, err
	}
	how := study.Alignment{Refine: method == "refined"}
	if how.Pairs, err = a.read(ctx, a.Pairs); err != nil {
		return nil, Aligned{}, err
	}
	how.Pairs = append(how.Pairs, a.Pair...)
	if how.Test, err = a.read(ctx, a.Test); err != nil {
		return nil, Aligned{}, err
	}
	vectors, match, err := study.Align(ctx, m.vectors, to.vectors, how)
	if err != nil {
		return nil, Aligned{}, err
	}
	if match.Unknown > 0 {
		notef(ctx, "left out %s pairs with a word that its model does not have", comma(match.Unknown))
	}
	if dim := min(m.Dim(), to.Dim()); match.Pairs < dim {
		notef(ctx, "%d pairs cannot settle %d dimensions, so other words will match poorly; give more `pairs`", match.Pairs, dim)
	}
	m.noteLostRuns(ctx, vectors.Runs() > 0)
	aligned := newModel(vectors, "", format.Wordloom)
	aligned.inputs = slices.Concat(m.inputs, to.inputs, []string{a.Pairs, a.Test})
	return aligned, match, nil
}

func (a Alignment) read(ctx context.Context, path string) ([][2]string, error) {
	if path == "" {
		return nil, nil
	}
	opts, err := checkedTable(a.Column, a.Header, a.Separator, a.Sheet, a.Encoding)
	if err != nil {
		return nil, err
	}
	return study.ReadPairs(ctx, path, opts)
}

// SimilarIn answers queries in m's words with the words of another model in the same space,
// as [Align] leaves two. The scores are cosines, lowered for words that are near to everything
// or rare for the query; see [study.Across]. A query with an unknown word fails alone.
func (m *Model) SimilarIn(ctx context.Context, other *Model, queries ...Query) ([]Answer, error) {
	if len(queries) > 0 && m.Dim() == other.Dim() && study.Unaligned(m.vectors, other.vectors) {
		notef(ctx, "neither model has been aligned, so they may share no space")
	}
	for _, q := range queries {
		if method, _ := parseMethod(q.Method); method == embedding.CosMul {
			return nil, option.Errorf("method", "must be add across two models")
		}
	}
	return other.answerAll(ctx, queries, func(ctx context.Context, batch []embedding.Query, s embedding.Search) ([]embedding.Answer, error) {
		answers, err := study.Across(ctx, m.vectors, other.vectors, batch, s)
		for i := range answers {
			answers[i].Err = m.public(answers[i].Err)
		}
		return answers, err
	}, false)
}
