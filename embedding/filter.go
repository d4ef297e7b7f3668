package embedding

import (
	"slices"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/parallel"
)

// Filter is a set of one model's words to search among. It is prepared once, and
// may then serve any number of searches at a time.
type Filter struct {
	model   *Model
	ids     *index.Filter
	unknown []string
}

// Len returns the number of words that the filter lets through.
func (f *Filter) Len() int { return f.ids.Len() }

// Words returns those words, in the model's order.
func (f *Filter) Words() (words []string, err error) {
	err = f.model.use(func() error {
		words = make([]string, 0, f.Len())
		for id := range f.ids.All() {
			words = append(words, f.model.keys.Word(id))
		}
		return nil
	})
	return words, err
}

// Filter prepares a list of words for [Search.Filter]. Each is found as
// [Model.Count] finds it. An empty list lets no word through.
func (m *Model) Filter(words []string) (*Filter, error) {
	f := &Filter{model: m}
	err := m.ViewIndex(func(_ *Data, x *index.Index) error {
		ids := make([]int, len(words))
		parallel.Ranges(0, len(words), 4096, func(_, from, to int) {
			m.keys.IDs(ids[from:to], words[from:to])
			for i := from; i < to; i++ {
				if ids[i] >= 0 {
					continue
				}
				if id, known := m.encoder.id(words[i]); known {
					ids[i] = id
				}
			}
		})
		for i, id := range ids {
			if id < 0 {
				f.unknown = append(f.unknown, words[i])
			}
		}
		f.ids = x.NewFilter(ids)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// IDs returns the filter as an index takes it. It is nil if f is.
func (f *Filter) IDs() *index.Filter {
	if f == nil {
		return nil
	}
	return f.ids
}

// Unknown returns the words of the list that the model does not have.
func (f *Filter) Unknown() []string { return slices.Clone(f.unknown) }
