package thesaurus

import (
	"maps"
	"math"
	"slices"
)

// Similarity is how near two senses are in the hierarchy, as NLTK defines it.
type Similarity struct {
	// Path is 1/(1 + the fewest steps between them, by way of a common hypernym).
	Path float64 `json:"path"`
	// WuPalmer is 2·depth(c) / (depth(a) + depth(b)), through their deepest common hypernym c.
	WuPalmer float64 `json:"wup"`
}

// root is a hypernym above all others, for the parts of speech that have no single one.
const root = "*ROOT*"

// ancestor is a hypernym of a sense, or the sense itself.
type ancestor struct {
	sense              *Synset // nil for the root
	steps              int     // the fewest up to it
	minDepth, maxDepth int     // steps from it to a top
}

// ancestors returns those of s by their names, with the root if rooted is set.
// A nil s is the root.
func (w *WordNet) ancestors(s *Synset, rooted bool) (map[string]ancestor, error) {
	if s == nil {
		return map[string]ancestor{root: {}}, nil
	}
	chains, err := w.Chains(s)
	if err != nil {
		return nil, err
	}
	all := map[string]ancestor{}
	for _, chain := range chains {
		for steps, hypernym := range chain {
			depth := len(chain) - 1 - steps
			a, seen := all[hypernym.Name]
			if !seen {
				a = ancestor{sense: hypernym, steps: steps, minDepth: depth}
			}
			a.steps = min(a.steps, steps)
			a.minDepth = min(a.minDepth, depth)
			a.maxDepth = max(a.maxDepth, depth)
			all[hypernym.Name] = a
		}
	}
	if rooted {
		farthest := 0
		for _, a := range all {
			farthest = max(farthest, a.steps)
		}
		all[root] = ancestor{steps: farthest + 1}
	}
	return all, nil
}

// distance returns the fewest steps between two senses, given their ancestors.
func distance(a, b map[string]ancestor) int {
	least := math.MaxInt32
	for name, x := range a {
		if y, common := b[name]; common {
			least = min(least, x.steps+y.steps)
		}
	}
	return least
}

// lowestCommon returns the common ancestor with the greatest minDepth. NLTK breaks
// a tie in favour of the first sense itself, and then by name.
func lowestCommon(first string, a, b map[string]ancestor) (lowest ancestor, found bool) {
	for _, name := range append([]string{first}, slices.Sorted(maps.Keys(a))...) {
		if _, common := b[name]; common && (!found || a[name].minDepth > lowest.minDepth) {
			lowest, found = a[name], true
		}
	}
	return lowest, found
}

// Similarity compares two senses. It is zero if they have no common hypernym.
func (w *WordNet) Similarity(a, b *Synset) (Similarity, error) {
	rooted := a.Part != Noun || b.Part != Noun
	aboveA, err := w.ancestors(a, rooted)
	if err != nil {
		return Similarity{}, err
	}
	aboveB, err := w.ancestors(b, rooted)
	if err != nil {
		return Similarity{}, err
	}
	c, found := lowestCommon(a.Name, aboveA, aboveB)
	if !found {
		return Similarity{}, nil
	}
	aboveC, err := w.ancestors(c.sense, rooted)
	if err != nil {
		return Similarity{}, err
	}
	depthC := c.maxDepth + 1
	depthA := depthC + distance(aboveA, aboveC)
	depthB := depthC + distance(aboveB, aboveC)
	return Similarity{
		Path:     1 / float64(1+distance(aboveA, aboveB)),
		WuPalmer: float64(2*depthC) / float64(depthA+depthB),
	}, nil
}
