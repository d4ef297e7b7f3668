package wordloom

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/view/project"
)

// Atlas is the words of a map, in clusters. [Plot] and the explorer draw it.
type Atlas struct {
	*project.Space
	// ClusterOf holds the number of each word's cluster.
	ClusterOf []int
	Clusters  []Cluster
}

// Cluster is a k-means group of similar words. Clusters are numbered from 0, in the order of their first words.
type Cluster struct {
	Number int `json:"cluster"`
	Size   int `json:"size"`
	// Typical names it: the members that are nearest to its centre, among its most frequent.
	// A cluster of documents has the words that set it apart instead.
	Typical []Key `json:"typical"`
}

// nameLength is how many words name a cluster.
const nameLength = 5

// Atlas returns the words and clusters that [Plot] draws for a map which names no word or pair.
func (m *Model) Atlas(ctx context.Context, what Map) (*Atlas, error) {
	err := firstError(notNegative("top", what.Top), notNegative("clusters", what.Clusters),
		allowOnly(what, "on an atlas", "top", "among", "nouns", "where", "clusters", "seed"))
	if err != nil {
		return nil, err
	}
	space, err := m.frequentWords(ctx, what)
	if err != nil {
		return nil, err
	}
	return m.cluster(ctx, space, what)
}

func (m *Model) frequentWords(ctx context.Context, what Map) (*project.Space, error) {
	top := cmp.Or(what.Top, 300)
	filter, err := m.filter(ctx, Query{Among: what.Among, Nouns: what.Nouns, Where: what.Where})
	if err != nil {
		return nil, err
	}
	if filter == nil {
		return project.First(ctx, m.vectors, top)
	}
	words, err := filter.Words()
	if err != nil {
		return nil, err
	}
	return project.Of(ctx, m.vectors, words[:min(top, len(words))])
}

func (m *Model) cluster(ctx context.Context, space *project.Space, what Map) (*Atlas, error) {
	a := &Atlas{Space: space, ClusterOf: space.Clusters(cmp.Or(what.Clusters, 12), what.Seed)}
	members := make([][]int, slices.Max(a.ClusterOf)+1)
	for place, number := range a.ClusterOf {
		members[number] = append(members[number], place)
	}
	for number, places := range members {
		a.Clusters = append(a.Clusters, Cluster{Number: number, Size: len(places), Typical: []Key{}})
	}
	if m.vectors.HasDocuments() {
		return a, m.nameByWords(ctx, a, members)
	}
	for number, places := range members {
		a.Clusters[number].Typical = m.keysOf(m.typicalMembers(space, places))
	}
	return a, nil
}

// typicalMembers looks only at the first tenth of a large cluster, since rare words make a poor name.
func (m *Model) typicalMembers(space *project.Space, members []int) (words []string) {
	for _, place := range space.ByCentrality(members, max(4*nameLength, len(members)/10)) {
		words = append(words, space.Words[place])
	}
	if m.hasLabels() || m.vectors.Training().Items { // the spelling of an id means nothing
		return words[:min(nameLength, len(words))]
	}
	return distinctWords(words)
}

// distinctWords returns the first words of a name. One that only lengthens or
// shortens another, as "loans" does "loan", would add nothing.
func distinctWords(candidates []string) (name []string) {
	for _, word := range candidates {
		repeats := func(other string) bool { return strings.HasPrefix(word, other) || strings.HasPrefix(other, word) }
		if len(name) < nameLength && !slices.ContainsFunc(name, repeats) {
			name = append(name, word)
		}
	}
	return name
}
