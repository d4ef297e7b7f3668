package embedding

import (
	"cmp"
	"slices"
)

// Filter is a set of one model's words to search among. It is prepared once, and
// may then serve any number of searches at a time.
type Filter struct {
	model   *Model
	ids     []int
	words   []string
	unknown []string
}

// Filter prepares a list of words for [Search.Filter]. Each is found as
// [Model.Count] finds it. An empty list lets no word through.
func (m *Model) Filter(words []string) (*Filter, error) {
	type key struct {
		id   int
		word string
	}
	f := &Filter{model: m}
	var known []key
	err := m.use(func() error {
		for _, word := range words {
			if id, ok := m.id(word); ok {
				known = append(known, key{id, m.data.Vocab.Word(id)})
			} else {
				f.unknown = append(f.unknown, word)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(known, func(a, b key) int { return cmp.Compare(a.id, b.id) })
	for _, k := range slices.Compact(known) {
		f.ids = append(f.ids, k.id)
		f.words = append(f.words, k.word)
	}
	return f, nil
}

// Words returns the model's words that the filter lets through, in the model's order.
func (f *Filter) Words() []string { return slices.Clone(f.words) }

// Unknown returns the words of the list that the model does not have.
func (f *Filter) Unknown() []string { return slices.Clone(f.unknown) }
