// Package eval scores word vectors on test sets: analogies, rated words or sentences,
// SemEval-2012 Task 2, words with their stems, and held-out items.
//
// Every model is treated alike. Words are compared in NFC and lower case, and
// of the words that fold together a model's first stands for all. An item is
// answered only if all its words are in the model, whole.
package eval

import (
	"context"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/embedding"
)

// Metric names what a score measures.
type Metric string

// The metrics. Each is at best 1.
const (
	Accuracy Metric = "accuracy"
	Spearman Metric = "spearman"
	MaxDiff  Metric = "maxdiff"
	// Precision is the share of all rows whose likeliest label is right.
	Precision Metric = "precision"
)

// Score is a model's result on a set or on a part of it.
type Score struct {
	Metric Metric `json:"metric"`
	// Value is taken over the answered items, and is nil if they are too few.
	// SemEval-2012 ranks unanswered pairs last instead.
	Value    *float64 `json:"score"`
	Answered int      `json:"answered"`
	Total    int      `json:"total"`
	// OfAll is the accuracy with unanswered questions counted as wrong.
	OfAll *float64 `json:"score_all,omitempty"`
	// Interval is the 95% confidence interval of a correlation.
	Interval []float64 `json:"interval,omitempty"`
	Sections []Section `json:"sections,omitempty"`

	sheet sheet
}

// Section is the score on a named part of a set.
type Section struct {
	Name string `json:"name"`
	Score
}

// Result is one model's score on one set.
type Result struct {
	// Model is an index into the models that were given.
	Model int    `json:"-"`
	Set   string `json:"set"`
	Score
	// Common is the score when all models keep only the words that they share.
	// It is nil for a single model.
	Common *Score `json:"common,omitempty"`
	// Versus compares that with the first model's. It is nil for the first, and where too few items are answered.
	Versus *Versus `json:"versus,omitempty"`
}

// Options adjusts scoring. The zero value is the usual protocol.
type Options struct {
	// Method answers analogies, CosAdd by default.
	Method embedding.Method
	// Top, if set, keeps only so many of each model's first words.
	Top int
	// PlainMean compares rated sentences by the plain mean of their words' vectors.
	PlainMean bool
}

// Set is a test set; see [Read].
type Set struct {
	Name  string
	items scorer
}

type scorer interface {
	score(ctx context.Context, s *subject) ([]Score, error)
}

// Run scores each model on each set. Results are ordered by set, then model.
func Run(ctx context.Context, models []*embedding.Model, sets []Set, opts Options) ([]Result, error) {
	subjects, err := newSubjects(models, opts)
	if err != nil {
		return nil, err
	}
	common, err := shareVocabulary(subjects)
	if err != nil {
		return nil, err
	}
	var results []Result
	for _, set := range sets {
		var first []Score
		for i, s := range subjects {
			scores, err := set.items.score(ctx, s)
			if err != nil {
				return nil, err
			}
			shared := scores
			if common[i] != s {
				if shared, err = set.items.score(ctx, common[i]); err != nil {
					return nil, err
				}
			}
			if i == 0 {
				first = shared
			}
			for k, score := range scores {
				r := Result{Model: i, Set: set.Name, Score: score}
				if len(models) > 1 {
					r.Common = &shared[k]
				}
				if i > 0 {
					r.Versus = shared[k].sheet.versus(first[k].sheet)
				}
				results = append(results, r)
			}
		}
	}
	return results, nil
}

func fold(word string) string { return norm.NFC.String(strings.ToLower(word)) }
