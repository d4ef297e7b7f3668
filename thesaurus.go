package wordloom

import (
	"context"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/thesaurus"
)

// Thesaurus looks English words up in WordNet. A word can be inflected, or name
// one sense, as "dog.n.01" does. The zero value is the system's WordNet.
type Thesaurus struct {
	// WordNet is the folder of its files.
	WordNet string `json:"wordnet,omitzero"`
	// POS keeps to one part of speech: "noun", "verb", "adj" or "adv".
	POS string `json:"pos,omitzero"`
}

// Meaning is one sense of a word, with the relation that was asked for.
type Meaning struct {
	Query string `json:"query"`
	*thesaurus.Synset
	Antonyms []thesaurus.Antonym `json:"antonyms,omitempty"`
	// Hypernyms holds each chain of ever more general senses.
	Hypernyms [][]*thesaurus.Synset `json:"hypernyms,omitempty"`
	Hyponyms  []*thesaurus.Synset   `json:"hyponyms,omitempty"`
	Instances []*thesaurus.Synset   `json:"instances,omitempty"`
}

// Related returns the senses of some words that have a relation: "synonyms",
// "antonyms", "hypernyms" or "hyponyms".
func (t Thesaurus) Related(ctx context.Context, relation string, words ...string) ([]Meaning, error) {
	if err := option.OneOf("relation", relation, "synonyms", "antonyms", "hypernyms", "hyponyms"); err != nil {
		return nil, err
	}
	net, senses, err := t.open(words...)
	if err != nil {
		return nil, err
	}
	meanings := []Meaning{}
	for i, word := range words {
		before := len(meanings)
		for _, sense := range senses[i] {
			m := Meaning{Query: word, Synset: sense}
			found, err := m.follow(net, relation)
			if err != nil {
				return nil, err
			}
			if found {
				meanings = append(meanings, m)
			}
		}
		if len(meanings) == before {
			notef(ctx, "WordNet has no %s of %q", relation, word)
		}
	}
	return meanings, ctx.Err()
}

// follow fills in a relation, and reports whether the sense has it.
func (m *Meaning) follow(net *thesaurus.WordNet, relation string) (found bool, err error) {
	switch relation {
	case "antonyms":
		m.Antonyms, err = net.Antonyms(m.Synset)
		return len(m.Antonyms) > 0, err
	case "hypernyms":
		chains, err := net.Chains(m.Synset)
		for _, chain := range chains {
			if len(chain) > 1 {
				m.Hypernyms = append(m.Hypernyms, chain[1:])
			}
		}
		return len(m.Hypernyms) > 0, err
	case "hyponyms":
		if m.Hyponyms, err = net.Hyponyms(m.Synset); err != nil {
			return false, err
		}
		m.Instances, err = net.Instances(m.Synset)
		return len(m.Hyponyms)+len(m.Instances) > 0, err
	default:
		return true, nil
	}
}

// Kinship is how near two words are in WordNet's hierarchy, with the senses that are nearest by each measure.
type Kinship struct {
	thesaurus.Similarity
	PathSenses     [2]string `json:"path_senses"`
	WuPalmerSenses [2]string `json:"wup_senses"`
}

// Similarity compares the senses of two words: of one part of speech, if the words share any.
func (t Thesaurus) Similarity(ctx context.Context, a, b string) (best Kinship, err error) {
	net, senses, err := t.open(a, b)
	if err != nil {
		return best, err
	}
	var pairs, alike [][2]*thesaurus.Synset
	for _, x := range senses[0] {
		for _, y := range senses[1] {
			pairs = append(pairs, [2]*thesaurus.Synset{x, y})
		}
	}
	alike = slices.DeleteFunc(slices.Clone(pairs), func(pair [2]*thesaurus.Synset) bool { return pair[0].Part != pair[1].Part })
	if len(alike) > 0 {
		pairs = alike
	}
	for _, pair := range pairs {
		s, err := net.Similarity(pair[0], pair[1])
		if err != nil {
			return best, err
		}
		names := [2]string{pair[0].Name, pair[1].Name}
		if s.Path > best.Path {
			best.Path, best.PathSenses = s.Path, names
		}
		if s.WuPalmer > best.WuPalmer {
			best.WuPalmer, best.WuPalmerSenses = s.WuPalmer, names
		}
	}
	return best, ctx.Err()
}

// open returns the database, and the senses of each word.
func (t Thesaurus) open(words ...string) (net *thesaurus.WordNet, senses [][]*thesaurus.Synset, err error) {
	parts, within := thesaurus.Parts, ""
	if t.POS != "" {
		if err := option.OneOf("pos", thesaurus.Part(t.POS), parts...); err != nil {
			return nil, nil, err
		}
		parts, within = []thesaurus.Part{thesaurus.Part(t.POS)}, fmt.Sprintf(" with `pos=%s`", t.POS)
	}
	if net, err = thesaurus.Open(t.WordNet); err != nil {
		return nil, nil, err
	}
	for _, word := range words {
		found, err := net.Senses(word, parts...)
		if err != nil {
			return nil, nil, err
		}
		if len(found) == 0 {
			return nil, nil, fmt.Errorf("%q is not in WordNet%s", word, within)
		}
		senses = append(senses, found)
	}
	return net, senses, nil
}
