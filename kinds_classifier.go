package wordloom

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train/classifier"
)

func classifierKind() kind {
	return kind{
		name: linear.Kind, about: "a classifier of texts, from rows with one or more labels", local: true, labelled: true,
		own:      []string{"label", "label_separator", "from", "seed"},
		defaults: Options{MinCount: classifier.DefaultMinCount},
		prepare: func(o Options, from *embedding.Model) (trainer, error) {
			cfg := classifier.Config{From: from, MinCount: o.MinCount, LabelSeparator: o.LabelSeparator, Seed: o.Seed, Threads: o.Threads}
			return func(ctx context.Context, in lesson) (m *embedding.Model, err error) {
				cfg.Progress = in.control.Progress
				m, *in.heldOut, err = classifier.Train(ctx, in.examples, in.corpus, cfg)
				return m, err
			}, firstError(cfg.Validate(), checkClassifierOutput(o))
		},
	}
}

// unlabelledOptions are those of other kinds that a classifier has no use for.
var unlabelledOptions = slices.Concat(eventOptions, []string{"holdout", "layout", "max_words", "approximate", "labels", "to", "escape"})

func checkClassifierOutput(o Options) error {
	if f, err := format.Choose(o.Output, ""); o.Output != "" && (err != nil || f != format.Wordloom) {
		return option.Errorf("output", "must be a .wl file, since no other holds a classifier")
	}
	return nil
}

// onExamples is [run.onCorpus] for a kind that learns labels.
func (r *run) onExamples(ctx context.Context) (*embedding.Model, error) {
	examples, err := r.readExamples(ctx)
	if err != nil {
		return nil, err
	}
	texts := *r.reading
	texts.KeepRare, texts.Known = true, nil
	texts.source = Texts(func(yield func(string) bool) {
		for _, e := range examples {
			if !yield(e.Text) {
				return
			}
		}
	})
	c, _, err := texts.load(ctx)
	if err != nil {
		return nil, r.reading.source.named(err)
	}
	defer c.Close()
	r.summary.Stats = c.Stats
	r.summary.ReadSeconds = time.Since(r.start).Seconds()
	r.summary.Rows, r.summary.Classification = len(examples), new(Classification)
	m, err := r.train(ctx, lesson{corpus: c, examples: examples, heldOut: r.summary.Classification})
	return m, r.reading.source.named(err)
}

// readExamples reads the rows that have both a text and a label, and notes the others.
func (r *run) readExamples(ctx context.Context) (examples []classifier.Example, err error) {
	var (
		unlabelled, blank leftOut
		rows, size        int
		use               = machine.Use{What: "reading the examples", Remedy: "train on a sample of the rows"}
	)
	s, files := r.reading.source, r.reading.Options
	files.Label = r.Label
	for row, err := range s.records(ctx, files) {
		if err != nil {
			return nil, err
		}
		rows++
		switch labels := splitLabels(row.Labels, r.LabelSeparator); {
		case len(labels) == 0:
			unlabelled.add(row.Document)
		case strings.TrimSpace(row.Text) == "":
			blank.add(row.Document)
		default:
			examples = append(examples, classifier.Example{Text: row.Text, Labels: labels})
			size += len(row.Text)
		}
		if err := use.Grown(uint64(size)); err != nil {
			return nil, err
		}
	}
	switch {
	case unlabelled.count == rows:
		return nil, s.named(errNoLabels(r.Label))
	case len(examples) == 0:
		return nil, s.named(errors.New("no row with a label has any text; choose another `column`"))
	}
	unlabelled.note(ctx, rows, "have no label, and were left out")
	blank.note(ctx, rows, "have no text, and were left out")
	if r.LabelSeparator == "" {
		adviseSeparator(ctx, examples)
	}
	return examples, nil
}

func errNoLabels(column string) error {
	if column == "" {
		return option.Errorf("label", "must name the column of labels, since no row has one; or give fastText's lines, which start with __label__")
	}
	return fmt.Errorf("no row has a label in the column %q; choose another `label`", column)
}

// splitLabels returns the distinct labels in some cells, trimmed and composed.
func splitLabels(cells []string, separator string) (labels []string) {
	seen := map[string]bool{}
	for _, cell := range cells {
		parts := []string{cell}
		if separator != "" {
			parts = strings.Split(cell, separator)
		}
		for _, part := range parts {
			if label := norm.NFC.String(strings.TrimSpace(part)); label != "" && !seen[label] {
				seen[label] = true
				labels = append(labels, label)
			}
		}
	}
	return labels
}

// adviseSeparator points out cells that look like lists: many are made of other cells' labels.
func adviseSeparator(ctx context.Context, examples []classifier.Example) {
	labels := map[string]bool{}
	for _, e := range examples {
		labels[e.Labels[0]] = true
	}
	for _, separator := range []string{",", ";", "|", " "} {
		lists := 0
		for label := range labels {
			parts := splitLabels([]string{label}, separator)
			if len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !labels[part] }) {
				lists++
			}
		}
		if 5*lists > len(labels) {
			notef(ctx, "%s of %s labels look like lists, and each is learned as one label; to split them give `label_separator` as %q",
				comma(lists), comma(len(labels)), separator)
			return
		}
	}
}
