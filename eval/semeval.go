package eval

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
)

// relation is one category of SemEval-2012 Task 2. A word pair is written "a:b".
type relation struct {
	name       string
	prototypes []string
	gold       map[string]float64
	questions  []question
}

// question is four pairs, with the votes for each as most and as least typical.
type question struct {
	pairs       [4]string
	most, least [4]int
}

type relations []relation

func (set relations) score(_ context.Context, s *subject) ([]Score, error) {
	return set.scoreRatings(func(r relation) (map[string]float64, error) { return r.rate(s) })
}

// rate follows Mikolov, Yih and Zweig (2013): a pair c:d scores the mean over
// the prototypes a:b of cos(b − a + c, d), on unit vectors.
func (r relation) rate(s *subject) (map[string]float64, error) {
	var prototypes [][][]float32
	for _, pair := range r.prototypes {
		ab, err := unitVectors(s, pair)
		if err != nil {
			return nil, err
		}
		if ab != nil {
			prototypes = append(prototypes, ab)
		}
	}
	ratings := map[string]float64{}
	guess := make([]float32, s.model.Dim())
	for pair := range r.gold {
		cd, err := unitVectors(s, pair)
		if err != nil {
			return nil, err
		}
		if cd == nil {
			continue
		}
		for _, ab := range prototypes {
			a, b, c, d := ab[0], ab[1], cd[0], cd[1]
			for k := range guess {
				guess[k] = b[k] - a[k] + c[k]
			}
			ratings[pair] += embedding.Cosine(guess, d) / float64(len(prototypes))
		}
	}
	return ratings, nil
}

// unitVectors returns those of a pair's two words, or nil if one is unknown.
func unitVectors(s *subject, pair string) ([][]float32, error) {
	first, second, _ := strings.Cut(fold(pair), ":")
	vectors, err := s.vectors(first, second)
	for _, v := range vectors {
		embedding.Normalize(v)
	}
	return vectors, err
}

// scoreRatings averages Spearman and MaxDiff over the relations. A pair without
// a rating comes last.
func (set relations) scoreRatings(rate func(relation) (map[string]float64, error)) ([]Score, error) {
	scores := []Score{{Metric: Spearman, Value: new(0.0)}, {Metric: MaxDiff, Value: new(0.0)}}
	for _, r := range set {
		ratings, err := rate(r)
		if err != nil {
			return nil, err
		}
		rating := func(pair string) float64 {
			if x, ok := ratings[pair]; ok {
				return x
			}
			return math.Inf(-1)
		}
		var rated, gold []float64
		for _, pair := range slices.Sorted(maps.Keys(r.gold)) {
			rated = append(rated, rating(pair))
			gold = append(gold, r.gold[pair])
		}
		rho, _ := spearman(rated, gold) // 0 if no pair is rated
		for k, value := range []float64{rho, r.maxDiff(rating)} {
			s := &scores[k]
			part := Score{Metric: s.Metric, Value: &value, Answered: len(ratings), Total: len(r.gold)}
			*s.Value += value / float64(len(set))
			s.Answered += part.Answered
			s.Total += part.Total
			s.sheet.items = append(s.sheet.items, item{answered: part.Answered > 0, value: value})
			s.Sections = append(s.Sections, Section{r.name, part})
		}
	}
	if scores[0].Answered == 0 {
		scores[0].Value, scores[1].Value = nil, nil
	}
	return scores, nil
}

// maxDiff answers each question with the highest and the lowest rated pair. An
// answer is right if no other got more votes.
func (r relation) maxDiff(rating func(pair string) float64) float64 {
	right := 0
	for _, q := range r.questions {
		most, least := 0, 0
		for i, pair := range q.pairs {
			if rating(pair) > rating(q.pairs[most]) {
				most = i
			}
			if rating(pair) < rating(q.pairs[least]) {
				least = i
			}
		}
		if q.most[most] == slices.Max(q.most[:]) {
			right++
		}
		if q.least[least] == slices.Max(q.least[:]) {
			right++
		}
	}
	return float64(right) / float64(2*len(r.questions))
}
