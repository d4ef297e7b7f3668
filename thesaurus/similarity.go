package thesaurus

import (
	"cmp"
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
	*Synset
	steps               int // the fewest up to it
	shallowest, deepest int // steps from it to a top
}

func (w *WordNet) ancestors(s *Synset, rooted bool) (map[string]ancestor, error) {
	if s == nil {
		return map[string]ancestor{root: {}}, nil
	}
	chains, err := w.Chains(s)
	all := map[string]ancestor{}
	for _, chain := range chains {
		for steps, h := range chain {
			depth := len(chain) - 1 - steps
			a := cmp.Or(all[h.Name], ancestor{h, steps, depth, depth})
			all[h.Name] = ancestor{a.Synset, min(a.steps, steps), min(a.shallowest, depth), max(a.deepest, depth)}
		}
	}
	if rooted {
		farthest := 0
		for _, a := range all {
			farthest = max(farthest, a.steps)
		}
		all[root] = ancestor{steps: farthest + 1}
	}
	return all, err
}

func distance(a, b map[string]ancestor) int {
	least := math.MaxInt32
	for name, x := range a {
		if y, common := b[name]; common {
			least = min(least, x.steps+y.steps)
		}
	}
	return least
}

// Similarity compares two senses. It is zero if they have no common hypernym.
func (w *WordNet) Similarity(a, b *Synset) (Similarity, error) {
	rooted := a.Part != Noun || b.Part != Noun
	above, err := w.ancestors(a, rooted)
	others, otherErr := w.ancestors(b, rooted)
	common := slices.DeleteFunc(slices.Sorted(maps.Keys(above)), func(name string) bool { _, shared := others[name]; return !shared })
	if err = cmp.Or(err, otherErr); err != nil || len(common) == 0 {
		return Similarity{}, err
	}
	lowest := above[slices.MaxFunc(common, func(x, y string) int { return above[x].shallowest - above[y].shallowest })]
	if _, isCommon := others[a.Name]; isCommon && above[a.Name].shallowest == lowest.shallowest {
		lowest = above[a.Name]
	}
	through, err := w.ancestors(lowest.Synset, rooted)
	depth := float64(lowest.deepest + 1)
	return Similarity{1 / float64(1+distance(above, others)), 2 * depth / (2*depth + float64(distance(above, through)+distance(others, through)))}, err
}
