package eval

import (
	"context"
	"regexp"
	"slices"

	"github.com/wordloom/wordloom/embedding"
)

// analogy is the question "a is to b as c is to d", in folded words.
type analogy struct {
	section string
	words   [4]string
}

type analogies []analogy

func (set analogies) score(ctx context.Context, s *subject) ([]Score, error) {
	var (
		queries []embedding.Query
		asked   []int
	)
	for i, q := range set {
		a, b, c, d := s.spellings(q.words[0]), s.spellings(q.words[1]), s.spellings(q.words[2]), s.spellings(q.words[3])
		if a != nil && b != nil && c != nil && d != nil {
			query := embedding.Analogy(a[0], b[0], c[0])
			query.Exclude = slices.Concat(a[1:], b[1:], c[1:])
			queries, asked = append(queries, query), append(asked, i)
		}
	}
	answered, right := make([]bool, len(set)), make([]bool, len(set))
	for batch := range slices.Chunk(queries, 4096) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		answers, err := s.model.SimilarBatch(ctx, batch, s.search)
		if err != nil {
			return nil, err
		}
		for k, answer := range answers { // a query that adds up to zero has no neighbours, and is wrong
			i := asked[k]
			answered[i] = true
			right[i] = len(answer.Neighbors) > 0 && fold(answer.Neighbors[0].Word) == set[i].words[3]
		}
		asked = asked[len(batch):]
	}
	return []Score{set.tally(answered, right)}, nil
}

// tally scores the whole set, then its groups of sections, then each section.
func (set analogies) tally(answered, right []bool) Score {
	var whole tally
	var byGroup, bySection tallies
	groupOf := map[string]string{}
	for i, q := range set {
		if _, seen := groupOf[q.section]; !seen {
			groupOf[q.section] = group(q.section)
		}
		for _, t := range []*tally{&whole, byGroup.named(groupOf[q.section]), bySection.named(q.section)} {
			t.total++
			if answered[i] {
				t.answered++
			}
			if right[i] {
				t.right++
			}
		}
	}
	score := whole.score()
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

func (ts *tallies) named(name string) *tally {
	for _, t := range slices.Backward(*ts) {
		if t.name == name {
			return t
		}
	}
	*ts = append(*ts, &tally{name: name})
	return (*ts)[len(*ts)-1]
}

func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// groups are the headings under which the published sets' sections are reported.
var groups = []struct {
	name     string
	sections *regexp.Regexp
}{
	{"adjective", regexp.MustCompile(`^JJ\w*_JJ`)},
	{"noun", regexp.MustCompile(`^NN\w*_NN`)},
	{"verb", regexp.MustCompile(`^VB\w*_VB`)},
	{"semantic", regexp.MustCompile(`^(sem\d|capital-|currency$|city-in-state$|family$)`)},
	{"syntactic", regexp.MustCompile(`^(syn|gram)\d`)},
}

func group(section string) string {
	for _, g := range groups {
		if g.sections.MatchString(section) {
			return g.name
		}
	}
	return ""
}
