package embedding

import (
	"slices"

	"github.com/wordloom/wordloom/index"
)

// Filter is a set of one model's words to search among. It is prepared once, and
// may then serve any number of searches at a time.
type Filter struct {
	model   *Model
	ids     *index.Filter
	words   []string
	unknown []string
}

// Filter prepares a list of words for [Search.Filter]. Each is found as
// [Model.Count] finds it. An empty list lets no word through.
func (m *Model) Filter(words []string) (*Filter, error) {
	f := &Filter{model: m}
	err := m.ViewIndex(func(_ *Data, x *index.Index) error {
		var ids []int
		for _, word := range words {
			if id, ok := m.encoder.id(word); ok {
				ids = append(ids, id)
			} else {
				f.unknown = append(f.unknown, word)
			}
		}
		f.ids = x.NewFilter(ids)
		for id := range f.ids.All() {
			f.words = append(f.words, m.keys.Word(id))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Words returns the model's words that the filter lets through, in the model's order.
func (f *Filter) Words() []string { return slices.Clone(f.words) }

// Unknown returns the words of the list that the model does not have.
func (f *Filter) Unknown() []string { return slices.Clone(f.unknown) }
