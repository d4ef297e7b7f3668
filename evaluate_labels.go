package wordloom

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"slices"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/source"
)

// Classification is how well a classifier's likeliest labels agreed with the true ones.
type Classification = classify.Report

// isOfLabels reports whether the sets hold labelled texts. The words of fastText's
// classifiers can be scored too, so for those the first set must show it.
func (e Evaluation) isOfLabels(ctx context.Context, models []*Model) bool {
	if e.Label != "" || e.LabelSeparator != "" {
		return true
	}
	if len(models) == 0 || slices.ContainsFunc(models, func(m *Model) bool { return len(m.Classes()) == 0 }) {
		return false
	}
	return models[0].fastText == nil || fileio.IsStream(e.Set[0]) || startsWithLabels(ctx, e.Set[0])
}

func startsWithLabels(ctx context.Context, path string) bool {
	file, err := fileio.Open(ctx, path)
	if err != nil {
		return false
	}
	defer file.Close()
	plain, _, err := fileio.Decompress(file)
	if err != nil {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(plain, 1<<16)) // reading the set reports any fault
	return bytes.Contains(head, []byte("__label__"))
}

// evaluateLabels is [Evaluate] for classifiers.
func evaluateLabels(ctx context.Context, e Evaluation, files source.Options, models []*Model) (scores []Score, err error) {
	if err := reject(e, "on labelled texts", "method", "top", "pooling"); err != nil {
		return nil, err
	}
	files.Label = e.Label
	for _, set := range e.Set {
		var first []bool
		for i, m := range models {
			var right []bool
			report, err := m.classifyAll(ctx, Files(set), files, e.LabelSeparator, func(isRight bool) {
				if len(models) > 1 {
					right = append(right, isRight)
				}
			})
			if err != nil {
				return nil, err
			}
			score := eval.Score{Metric: eval.Precision, Value: &report.Precision, Answered: report.Rows - report.Unanswered, Total: report.Rows}
			scores = append(scores, Score{Name: cmp.Or(m.Name, Names(models...)[i]), Model: i, Set: set, Score: score, Classification: &report})
			if i == 0 {
				first = right
			} else {
				scores[len(scores)-1].Versus = eval.VersusOf(first, right)
			}
		}
	}
	return scores, nil
}

// classifyAll scores a classifier on the labelled rows of a source, and tells judged of each.
func (m *Model) classifyAll(ctx context.Context, s Source, files source.Options, separator string, judged func(right bool)) (Classification, error) {
	l, err := m.newLabeller(Labelling{})
	if err != nil {
		return Classification{}, err
	}
	if own, ok := l.Classifier.(*linear.Model); ok {
		separator = cmp.Or(separator, own.LabelSeparator())
	}
	var unlabelled leftOut
	tally := classify.NewTally(l.Labels())
	for batch, err := range l.batches(ctx, withLabels(s.records(ctx, files), separator, &unlabelled)) {
		if err != nil {
			return Classification{}, err
		}
		for i, row := range batch.rows {
			var guess Prediction
			if len(row.Predictions) > 0 {
				guess = row.Predictions[0]
			}
			tally.Add(batch.documents[i].Labels, guess.Label, guess.Probability)
			judged(slices.Contains(batch.documents[i].Labels, guess.Label))
		}
	}
	report := tally.Report()
	if report.Rows == 0 {
		return report, s.named(errNoLabels(files.Label))
	}
	unlabelled.note(ctx, report.Rows+unlabelled.count, "have no label, and were left out")
	if report.Unseen > 0 {
		notef(ctx, "%s of %s rows have a label that the classifier never saw, which counts as wrong", comma(report.Unseen), comma(report.Rows))
	}
	return report, nil
}

// withLabels yields the rows that have labels, which it splits, and counts the others.
func withLabels(rows iter.Seq2[record, error], separator string, unlabelled *leftOut) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		for row, err := range rows {
			row.Labels = splitLabels(row.Labels, separator)
			if err == nil && len(row.Labels) == 0 {
				unlabelled.add(row.Document)
			} else if !yield(row, err) {
				return
			}
		}
	}
}
