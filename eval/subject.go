package eval

import (
	"cmp"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/vocab"
)

// subject is a model as the test sets see it.
type subject struct {
	model     *embedding.Model
	search    embedding.Search
	plainMean bool
	words     []string // the model's own spellings
	// folded numbers the folded words. Number i is spelled words[first[i]], and
	// perhaps also as others[i].
	folded vocab.Vocabulary
	first  []int
	others map[int][]string
}

func newSubjects(models []*embedding.Model, opts Options) ([]*subject, error) {
	subjects := make([]*subject, len(models))
	for i, m := range models {
		words, err := m.Words(cmp.Or(opts.Top, m.Len()))
		if err != nil {
			return nil, err
		}
		subjects[i] = newSubject(m, words, embedding.Search{N: 1, Method: opts.Method, Top: opts.Top})
		subjects[i].plainMean = opts.PlainMean
	}
	return subjects, nil
}

func newSubject(m *embedding.Model, words []string, search embedding.Search) *subject {
	s := &subject{model: m, search: search, words: words, others: map[int][]string{}}
	for i, word := range words {
		id := s.folded.Add(fold(word), 0)
		if id == len(s.first) {
			s.first = append(s.first, i)
		} else {
			s.others[id] = append(s.others[id], word)
		}
	}
	return s
}

// spellings returns the model's words for a folded word, the most frequent first.
func (s *subject) spellings(folded string) []string {
	id, ok := s.folded.ID(folded)
	if !ok {
		return nil
	}
	return append([]string{s.words[s.first[id]]}, s.others[id]...)
}

// vectors returns the vectors of folded words, or nil if one is unknown.
func (s *subject) vectors(folded ...string) ([][]float32, error) {
	vectors := make([][]float32, len(folded))
	for i, word := range folded {
		spellings := s.spellings(word)
		if spellings == nil {
			return nil, nil
		}
		var err error
		if vectors[i], err = s.model.Vector(spellings[0]); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// shareVocabulary narrows each subject to the words that all of them have. One
// that has no other words is returned as it is.
func shareVocabulary(subjects []*subject) ([]*subject, error) {
	if len(subjects) == 1 {
		return subjects, nil
	}
	narrowed := make([]*subject, len(subjects))
	for i, s := range subjects {
		var words []string
		for _, word := range s.words {
			if allHave(subjects, fold(word)) {
				words = append(words, word)
			}
		}
		narrowed[i] = s
		if len(words) < len(s.words) {
			filter, err := s.model.Filter(words)
			if err != nil {
				return nil, err
			}
			search := s.search
			search.Filter = filter
			narrowed[i] = newSubject(s.model, words, search)
			narrowed[i].plainMean = s.plainMean
		}
	}
	return narrowed, nil
}

func allHave(subjects []*subject, folded string) bool {
	for _, s := range subjects {
		if _, ok := s.folded.ID(folded); !ok {
			return false
		}
	}
	return true
}
