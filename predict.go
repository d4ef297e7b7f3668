package wordloom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/option"
)

// Labelling says which labels to give a text. The zero value gives the likeliest.
type Labelling struct {
	// N is the most labels to give. It is 1 by default, or all with MinProbability.
	N int `json:"n,omitzero"`
	// MinProbability leaves out the labels that are less likely.
	MinProbability *float64 `json:"min_probability,omitzero"`
	// Explain lists the words that spoke most for each label.
	Explain bool `json:"explain,omitzero"`
	// Always gives labels to a text with no known word too, as a model of fastText's does anyway.
	Always bool `json:"always,omitzero"`
}

// Prediction is a label with its probability.
type Prediction struct {
	Label       string  `json:"label"`
	Probability float32 `json:"probability"`
	// Words holds the strongest first, each with what it adds to the label's log-odds.
	Words []classify.Evidence `json:"words,omitempty"`
}

// Predicted is the labels of a document, the likeliest first.
type Predicted struct {
	ID          string       `json:"id"`
	Predictions []Prediction `json:"predictions"`
	// Unknown marks a text with no known word. It gets no label without [Labelling.Always].
	Unknown bool `json:"unknown,omitzero"`
}

// classifier returns the model's own, or fastText's.
func (m *Model) classifier() (classify.Classifier, error) {
	return m.labeller.Get(func() (classify.Classifier, error) {
		if m.fastText != nil {
			return m.fastText, nil
		}
		c, err := linear.Open(m.vectors)
		if errors.Is(err, ErrNoClassifier) {
			err = fmt.Errorf("%w; make one with train classifier, or give a supervised model of fastText's", err)
		}
		return c, err
	})
}

// Classes lists the labels that a classifier can give, the most frequent first.
// It is empty for any other model.
func (m *Model) Classes() []string {
	c, err := m.classifier()
	if err != nil {
		return nil
	}
	return slices.Clone(c.Labels())
}

// Predict returns a text's likeliest labels, by a classifier that [Train] made or
// by a supervised model of fastText's. Ours return an [UnknownWordError] for a text
// with no known word.
func (m *Model) Predict(ctx context.Context, text string, l Labelling) ([]Prediction, error) {
	p, err := m.newLabeller(l)
	if err := firstError(ctx.Err(), err); err != nil {
		return nil, err
	}
	predicted, err := p.predict(Document{Text: text}, make([]float32, len(p.Labels())))
	if err == nil && predicted.Unknown && !p.Always {
		return nil, &UnknownWordError{Word: text}
	}
	return predicted.Predictions, err
}

// PredictRows yields the labels of every document of a source, as [Model.Embed] reads
// them, those that get none too. It works on all cores, in flat memory.
func (m *Model) PredictRows(ctx context.Context, s Source, o Options, l Labelling) iter.Seq2[Predicted, error] {
	return unbatched(m.predictBatches(ctx, s, o, l), func(b predictedBatch) []Predicted { return b.rows })
}

// labeller is a classifier with a checked request.
type labeller struct {
	classify.Classifier
	Labelling
}

func (m *Model) newLabeller(l Labelling) (labeller, error) {
	c, err := m.classifier()
	if err := firstError(m.named(err), notNegative("n", l.N)); err != nil {
		return labeller{}, err
	}
	if l.MinProbability != nil {
		err = option.InRange("min_probability", *l.MinProbability, 0, 1)
		l.N = cmp.Or(l.N, len(c.Labels()))
	}
	l.N = cmp.Or(l.N, 1)
	l.Always = l.Always || m.fastText != nil
	return labeller{c, l}, err
}

// predict has room for a probability for each label.
func (l labeller) predict(d Document, room []float32) (Predicted, error) {
	const wordsShown = 5
	known, err := l.Probabilities(room, d.Text)
	row := Predicted{ID: d.ID, Predictions: []Prediction{}, Unknown: !known}
	if err != nil || !known && !l.Always {
		return row, err
	}
	for _, label := range classify.Rank(room, l.N) {
		if l.MinProbability != nil && float64(room[label]) < *l.MinProbability {
			break
		}
		p := Prediction{Label: l.Labels()[label], Probability: room[label]}
		if l.Explain {
			words, err := l.Evidence(d.Text, label)
			if err != nil {
				return row, err
			}
			p.Words = classify.Strongest(words, wordsShown)
		}
		row.Predictions = append(row.Predictions, p)
	}
	return row, nil
}

// predictedBatch is some documents, with the labels of each.
type predictedBatch struct {
	documents []record
	rows      []Predicted
}

func (m *Model) predictBatches(ctx context.Context, s Source, o Options, l Labelling) iter.Seq2[predictedBatch, error] {
	files, filesErr := s.rowOptions(o, "on predicting")
	p, err := m.newLabeller(l)
	if err := firstError(filesErr, err); err != nil {
		return func(yield func(predictedBatch, error) bool) { yield(predictedBatch{}, err) }
	}
	return p.batches(ctx, s.records(ctx, files))
}

// batches labels documents, and at the end notes how many had no known word.
func (l labeller) batches(ctx context.Context, documents iter.Seq2[record, error]) iter.Seq2[predictedBatch, error] {
	return func(yield func(predictedBatch, error) bool) {
		var (
			unknown leftOut
			total   int
		)
		for documents, err := range inBatches(documents, max(64, min(4096, 1<<20/l.N))) {
			batch := predictedBatch{documents: documents}
			if err == nil {
				batch.rows, err = l.predictAll(ctx, documents)
			}
			if !yield(batch, err) || err != nil {
				return
			}
			for i, row := range batch.rows {
				if row.Unknown {
					unknown.add(documents[i].Document)
				}
			}
			total += len(documents)
		}
		if l.Always {
			unknown.note(ctx, total, "have no known word, so their labels mean nothing")
		} else {
			unknown.note(ctx, total, "have no known word, and so no label")
		}
	}
}

func (l labeller) predictAll(ctx context.Context, documents []record) ([]Predicted, error) {
	const piece = 64
	rows := make([]Predicted, len(documents))
	return rows, parallel.Try(0, (len(rows)+piece-1)/piece, func(_, task int) (err error) {
		room := make([]float32, len(l.Labels()))
		for i := task * piece; i < min(len(rows), (task+1)*piece); i++ {
			d := documents[i].Document
			if documents[i].tokens != nil {
				d.Text = strings.Join(documents[i].tokens, " ")
			}
			if rows[i], err = l.predict(d, room); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}
