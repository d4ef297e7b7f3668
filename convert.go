package wordloom

import (
	"cmp"
	"context"
	"slices"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/embedding/pca"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train"
)

// Conversion says how to make a model smaller, label it, or make it faster to search.
type Conversion struct {
	// Top keeps so many of the first, most frequent words, and Among those of a list.
	Top   int    `json:"top,omitzero"`
	Among *Among `json:"among,omitzero"`
	// Where keeps those whose labels meet its conditions, as in a [Query].
	Where []string `json:"where,omitzero"`
	// Labels is a table that gives a .wl file its labels, as [Options.Labels] does.
	Labels string `json:"labels,omitzero"`
	// Dim reduces the vectors to fewer dimensions.
	Dim int `json:"dim,omitzero"`
	// Precision shrinks a .wl file to what queries need, as "float32", "float16" or "int8".
	Precision string `json:"precision,omitzero"`
	// Approximate adds to a .wl file an index that finds about 95% of the nearest
	// words, many times faster than an exact search.
	Approximate bool `json:"approximate,omitzero"`
}

// Converted is what [Convert] wrote.
type Converted struct {
	Words  int      `json:"words"`
	Dim    int      `json:"dim"`
	Format string   `json:"format"`
	Files  []string `json:"files"`
	// Recall is the share of a word's ten nearest that its approximate index finds, if it has one.
	Recall float64 `json:"recall,omitzero"`
}

// Convert writes a model, or a part of it, in any format.
func Convert(ctx context.Context, m *Model, c Conversion, to Output) (Converted, error) {
	out, err := newModelOutput(to, inputs{files: slices.Concat(m.inputs, c.Among.files(), []string{c.Labels})})
	if err != nil {
		return Converted{}, err
	}
	out.Precision = embedding.Precision(c.Precision)
	err = firstError(notNegative("top", c.Top), notNegative("dim", c.Dim),
		rejectIf(out.Format != format.Wordloom, c, "but on a .wl file", "precision", "approximate", "labels"),
		option.OneOf("precision", cmp.Or(out.Precision, embedding.Float32), embedding.Float32, embedding.Float16, embedding.Int8))
	if err != nil {
		return Converted{}, err
	}
	if c.Labels != "" {
		if m, err = m.withLabels(ctx, c.Labels); err != nil {
			return Converted{}, err
		}
		defer m.Close()
	}
	vectors, err := c.shrink(ctx, m)
	if err != nil {
		return Converted{}, err
	}
	m.noteLostClassifier(ctx, out.Format == format.Wordloom && vectors == m.vectors && c.Precision == "")
	m.noteLostRuns(ctx, out.Format == format.Wordloom && vectors.Runs() > 0 && c.Precision == "")
	if c.Approximate {
		if vectors, err = withApproximation(ctx, vectors); err != nil {
			return Converted{}, m.named(err)
		}
		defer vectors.Close()
	}
	wrote := Converted{Words: vectors.Len(), Dim: vectors.Dim(), Format: string(out.Format), Files: out.Format.Paths(to.Path)}
	if out.Format == format.Wordloom {
		if m.vectors.HasDocuments() != vectors.HasDocuments() || m.vectors.IsStatic() != vectors.IsStatic() {
			notef(ctx, "the smaller model holds only keys and their vectors, and not what reads or finds texts; `precision` alone keeps that")
		}
		if wrote.Recall = vectors.Recall(); wrote.Recall == 0 && m.vectors.Recall() > 0 {
			notef(ctx, "the approximate index does not fit the smaller model; `approximate` builds one that does")
		}
	}
	return wrote, out.write(ctx, vectors)
}

func (c Conversion) shrink(ctx context.Context, m *Model) (*embedding.Model, error) {
	vectors := m.vectors
	if c.Top > 0 || c.Among != nil || len(c.Where) > 0 {
		words, err := m.chosenWords(ctx, Query{Top: c.Top, Among: c.Among, Where: c.Where})
		if err != nil {
			return nil, err
		}
		if vectors, err = vectors.Keep(words); err != nil {
			return nil, m.named(err)
		}
	}
	if c.Dim == 0 {
		return vectors, nil
	}
	vectors, err := pca.Reduce(ctx, vectors, c.Dim)
	return vectors, m.named(err)
}

// noteLostClassifier says so if a classifier is saved as vectors. Only our own is kept, in a whole .wl file.
func (m *Model) noteLostClassifier(ctx context.Context, isWhole bool) {
	if m.fastText != nil || m.vectors.Training().Kind == linear.Kind && !isWhole {
		notef(ctx, "the output has this classifier's word vectors, but not its labels, so it cannot predict")
	}
}

// withApproximation returns the vectors with an approximate index.
func withApproximation(ctx context.Context, vectors *embedding.Model) (*embedding.Model, error) {
	progress := startStage(ctx, "indexing")
	defer progress.end()
	indexed, err := vectors.WithApproximation(ctx, func(done float64) { progress.training(train.Progress{Done: done}) })
	if err != nil {
		return nil, err
	}
	if used, _ := indexed.Approximates(embedding.Search{Approximate: true}); !used {
		notef(ctx, "so few words are searched faster without an approximate index, so their searches stay exact")
	}
	return indexed, nil
}
