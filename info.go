package wordloom

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/train/glove"
)

// Info is what a model holds, and how it was made.
type Info struct {
	Words     int    `json:"words"`
	Dim       int    `json:"dim"`
	Format    string `json:"format"`
	Tokenizer string `json:"tokenizer,omitempty"`
	embedding.Training
	// Precision is empty for float32.
	Precision string `json:"precision,omitempty"`
	// Recall is the share of a word's ten nearest that the approximate index finds, if there is one.
	Recall float64 `json:"recall,omitzero"`
	// Runs counts the resamples that it was also trained on.
	Runs int `json:"runs,omitzero"`
	// Subwords is nil without n-grams.
	Subwords *Subwords `json:"subwords,omitempty"`
	// Labels names the columns of its labels.
	Labels []string `json:"labels,omitempty"`
	// Arrays gives the shape of each array besides the vectors.
	Arrays map[string][]int `json:"arrays,omitempty"`
	// Cells counts the numbers of a sparse model, Singular holds the values of an
	// SVD, and Bias says how GloVe's biases follow frequency.
	Cells    int          `json:"cells,omitempty"`
	Singular []float32    `json:"singular_values,omitempty"`
	Bias     []glove.Band `json:"bias_correlation,omitempty"`
	First    []string     `json:"first_words"`
	// Classes lists a classifier's labels.
	Classes []string `json:"classes,omitempty"`
}

// Subwords describes a model's n-grams. Used counts the buckets that have a vector.
type Subwords struct {
	subword.Scheme
	Used int `json:"used"`
}

// Info verifies the whole model, and describes it.
func (m *Model) Info(ctx context.Context) (Info, error) {
	d, err := m.vectors.Describe()
	if err := firstError(ctx.Err(), err); err != nil {
		return Info{}, err
	}
	info := Info{
		Words: m.Len(), Dim: m.Dim(), Format: string(m.format), Tokenizer: string(d.Tokenizer), Training: m.vectors.Training(),
		Precision: string(d.Precision), Arrays: d.Arrays, Cells: d.Cells, Singular: d.Singular, Recall: m.vectors.Recall(),
	}
	info.Labels = slices.Clone(m.vectors.LabelColumns())
	info.Classes = m.Classes()
	info.Runs = m.Runs()
	if d.Subwords != nil {
		info.Subwords = &Subwords{*d.Subwords, d.UsedBuckets}
	}
	if info.First, err = m.Words(10); err != nil {
		return Info{}, err
	}
	err = m.vectors.ViewIndex(func(d *embedding.Data, _ *index.Index) error {
		info.Bias = glove.BiasBands(d)
		return nil
	})
	return info, err
}
