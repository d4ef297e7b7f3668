package wordloom

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/internal/parallel"
)

// nameByWords names each cluster of documents by the words that set it apart from
// the others. members holds the places of each cluster's documents.
func (m *Model) nameByWords(ctx context.Context, a *Atlas, members [][]int) error {
	counts := make([]map[string]float64, len(members))
	err := parallel.Try(0, len(members), func(_, number int) (err error) {
		counts[number], err = m.documentCounts(ctx, a.Words, members[number])
		return err
	})
	if err != nil {
		return err
	}
	all, totals, total := map[string]float64{}, make([]float64, len(members)), 0.0
	for number := range counts {
		for word, count := range counts[number] {
			all[word] += count
			totals[number] += count
			total += count
		}
	}
	for number := range counts {
		scores := map[string]float64{}
		for word, count := range counts[number] {
			scores[word] = count
			if totals[number] < total && all[word] < total { // there is something to compare with
				scores[word] = weightedLogOdds(count, totals[number], all[word], total)
			}
		}
		ranked := slices.SortedFunc(maps.Keys(scores), func(x, y string) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), cmp.Compare(x, y)) })
		for _, word := range distinctWords(ranked) {
			a.Clusters[number].Typical = append(a.Clusters[number].Typical, keyOf(word))
		}
	}
	return nil
}

// documentCounts returns how many documents have each word, in the beginnings of an even sample of them.
func (m *Model) documentCounts(ctx context.Context, ids []string, places []int) (map[string]float64, error) {
	const mostDocuments, mostBytes = 500, 2000
	counts := map[string]float64{}
	for some := range slices.Chunk(places, 1+(len(places)-1)/mostDocuments) {
		text, err := m.Text(ctx, ids[some[0]])
		if err != nil {
			return nil, err
		}
		tokens, err := m.Tokenize(ctx, strings.ToValidUTF8(text[:min(len(text), mostBytes)], ""))
		if err != nil {
			return nil, err
		}
		slices.Sort(tokens)
		for _, token := range slices.Compact(tokens) {
			if strings.ContainsFunc(token, unicode.IsLetter) {
				counts[token]++
			}
		}
	}
	return counts, nil
}
