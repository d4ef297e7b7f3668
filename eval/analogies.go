package eval

import (
	"context"
	"regexp"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/lazy"
)

// analogy is the question "a is to b as c is to d", in folded words.
type analogy struct {
	section string
	words   [4]string
	// otherB and otherD list more words that are right for b and d.
	otherB, otherD []string
}

type analogies []analogy

// outcome is what became of one question.
type outcome struct{ answered, right bool }

func (set analogies) score(ctx context.Context, s *subject) ([]Score, error) {
	const batchSize = 4096
	var (
		queries []embedding.Query
		asked   []int // the question of each query
	)
	for i, q := range set {
		if query, ok := q.query(s); ok {
			queries = append(queries, query)
			asked = append(asked, i)
		}
	}
	outcomes := make([]outcome, len(set))
	for from := 0; from < len(queries); from += batchSize {
		answers, err := s.model.SimilarBatch(ctx, queries[from:min(from+batchSize, len(queries))], s.search)
		if err != nil {
			return nil, err
		}
		for k, answer := range answers {
			i := asked[from+k]
			// A query that adds up to zero has no neighbours, and is wrong.
			right := len(answer.Neighbors) > 0 && set[i].isAnswer(fold(answer.Neighbors[0].Word))
			outcomes[i] = outcome{answered: true, right: right}
		}
	}
	return []Score{set.tally(outcomes)}, nil
}

func (q analogy) isAnswer(word string) bool {
	return word == q.words[3] || slices.Contains(q.otherD, word)
}

// query asks for d, if the model has all four words. No spelling of a, b or c can be the answer.
func (q analogy) query(s *subject) (query embedding.Query, ok bool) {
	var spellings [4][]string
	for i, word := range q.words {
		spellings[i] = s.spellings(word)
		for _, other := range [4][]string{1: q.otherB, 3: q.otherD}[i] {
			if spellings[i] == nil {
				spellings[i] = s.spellings(other)
			}
		}
		if spellings[i] == nil {
			return query, false
		}
	}
	a, b, c := spellings[0], spellings[1], spellings[2]
	query = embedding.Analogy(a[0], b[0], c[0])
	query.Exclude = slices.Concat(a[1:], b[1:], c[1:])
	return query, true
}

// tally scores the whole set, then its groups of sections, then each section.
func (set analogies) tally(outcomes []outcome) Score {
	var whole tally
	var byGroup, bySection tallies
	groupOf := map[string]string{}
	for i, q := range set {
		if _, seen := groupOf[q.section]; !seen {
			groupOf[q.section] = group(q.section)
		}
		for _, t := range []*tally{&whole, byGroup.named(groupOf[q.section]), bySection.named(q.section)} {
			t.total++
			if outcomes[i].answered {
				t.answered++
			}
			if outcomes[i].right {
				t.right++
			}
		}
	}
	score := whole.score()
	for i, q := range set {
		score.sheet.items = append(score.sheet.items, judged(outcomes[i].answered, outcomes[i].right, q.words[3]))
	}
	for _, t := range slices.Concat(byGroup, bySection) {
		if t.name != "" {
			score.Sections = append(score.Sections, Section{t.name, t.score()})
		}
	}
	return score
}

type tally struct {
	name                   string
	right, answered, total int
}

func (t *tally) score() Score {
	return Score{
		Metric: Accuracy, Value: share(t.right, t.answered), OfAll: share(t.right, t.total),
		Answered: t.answered, Total: t.total,
	}
}

type tallies []*tally

// named returns the tally of a name, which it adds if need be.
func (ts *tallies) named(name string) *tally {
	for _, t := range slices.Backward(*ts) {
		if t.name == name {
			return t
		}
	}
	*ts = append(*ts, &tally{name: name})
	return (*ts)[len(*ts)-1]
}

// share returns part/whole, or nil for 0/0.
func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// groups are the headings under which the published sets' sections are reported.
var groups = []struct {
	name     string
	sections func() *regexp.Regexp
}{
	{"adjective", lazy.Regexp(`^JJ\w*_JJ`)},
	{"noun", lazy.Regexp(`^NN\w*_NN`)},
	{"verb", lazy.Regexp(`^VB\w*_VB`)},
	{"semantic", lazy.Regexp(`^(sem\d|capital-|currency$|city-in-state$|family$)`)},
	{"syntactic", lazy.Regexp(`^(syn|gram)\d`)},
	{"inflectional", lazy.Regexp(`^I\d\d[ _]\[`)},
	{"derivational", lazy.Regexp(`^D\d\d[ _]\[`)},
	{"encyclopedic", lazy.Regexp(`^E\d\d[ _]\[`)},
	{"lexicographic", lazy.Regexp(`^L\d\d[ _]\[`)},
}

func group(section string) string {
	for _, g := range groups {
		if g.sections().MatchString(section) {
			return g.name
		}
	}
	return ""
}
