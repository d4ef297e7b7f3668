package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/senses"
	"github.com/wordloom/wordloom/thesaurus"
)

// pseudoWords is a corpus in which pairs of nouns have been merged.
type pseudoWords struct {
	pairs   [][2]string
	single  []string            // other nouns, with one sense in WordNet
	heldOut map[string][]string // by noun: the text around it, in lines that are not trained on
}

// senses measures how well the senses of merged words are told apart.
func (b *bench) senses() error {
	t := &table{[]string{"model", "draw", "both found", "senses", "sentences right", "single senses split"}}
	for name, kind := range map[string][]string{"senses": {"skipgram"}, "senses-default": nil} {
		if !b.selected.MatchString(name) {
			continue
		}
		plain, err := b.prepare(english)
		if err != nil {
			return err
		}
		train := func(text, out string) (*embedding.Model, error) {
			if _, err := measure(nil, slices.Concat([]string{b.wordloom, "train"}, kind, []string{text, "-o", b.path(out)})...); err != nil {
				return nil, err
			}
			return embedding.Open(b.path(out))
		}
		unmerged, err := train(plain, "unmerged.wl")
		for draw := uint64(1); draw <= 3 && err == nil; draw++ {
			var (
				p      pseudoWords
				merged *embedding.Model
				cells  []string
			)
			if err = cmp.Or(p.draw(unmerged, draw), p.merge(plain, b.path("merged.txt"))); err == nil {
				merged, err = train(b.path("merged.txt"), "merged.wl")
			}
			if err == nil {
				cells, err = p.score(merged, unmerged)
				t.row(append([]string{name, fmt.Sprint(draw)}, cells...)...)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// draw takes words seen 500 to 5,000 times, most of whose senses are a noun's.
func (p *pseudoWords) draw(m *embedding.Model, seed uint64) error {
	wordnet, err := thesaurus.Open("")
	words, otherErr := m.Words(m.Len())
	if err = cmp.Or(err, otherErr); err != nil {
		return err
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	var nouns []string
	for _, word := range words {
		if count, _ := m.Count(word); count < 500 || count > 5000 || len(word) < 3 {
			continue
		}
		bases, err := wordnet.Bases(word, thesaurus.Noun)
		all, otherErr := wordnet.Senses(word)
		if err = cmp.Or(err, otherErr); err != nil {
			return err
		}
		total := len(all)
		switch asNoun := len(slices.DeleteFunc(all, func(s *thesaurus.Synset) bool { return s.Part != thesaurus.Noun })); {
		case !slices.Contains(bases, word) || 2*asNoun <= total:
		case len(nouns) < 100:
			nouns = append(nouns, word)
		case total == 1:
			p.single = append(p.single, word)
		}
	}
	for pair := range slices.Chunk(nouns, 2) {
		p.pairs = append(p.pairs, [2]string(pair))
	}
	return nil
}

// merge holds out every 20th line. A line is a paragraph, so 12 words on either side stand for a sentence.
func (p *pseudoWords) merge(from, to string) error {
	text, err := os.ReadFile(from)
	merged := map[string]string{}
	for _, pair := range p.pairs {
		merged[pair[0]], merged[pair[1]] = pair[0]+pair[1], pair[0]+pair[1]
	}
	p.heldOut = map[string][]string{}
	var out []byte
	for i, line := range strings.Split(string(text), "\n") {
		words := strings.Fields(line)
		changed := slices.Clone(words)
		for k, word := range words {
			changed[k] = cmp.Or(merged[word], word)
		}
		if i%20 != 0 {
			out = append(append(out, strings.Join(changed, " ")...), '\n')
			continue
		}
		for k, word := range words {
			if merged[word] != "" {
				p.heldOut[word] = append(p.heldOut[word], strings.Join(changed[max(0, k-12):min(len(words), k+13)], " "))
			}
		}
	}
	return cmp.Or(err, os.WriteFile(to, out, 0o600))
}

// meaning returns the noun that most of a sense's words are nearer to, or "".
func meaning(s senses.Sense, pair [2]string, unmerged *embedding.Model) string {
	votes := map[string]int{}
	for _, word := range s.Words {
		first, err := unmerged.Similarity(word, pair[0])
		second, _ := unmerged.Similarity(word, pair[1])
		if noun := map[bool]string{true: pair[0], false: pair[1]}[first > second]; err == nil {
			if votes[noun]++; 2*votes[noun] > len(s.Words) {
				return noun
			}
		}
	}
	return ""
}

func (p *pseudoWords) score(merged, unmerged *embedding.Model) ([]string, error) {
	finder, err := senses.New(merged)
	if err != nil {
		return nil, err
	}
	var both, found, right, sentences, split float64
	for _, pair := range p.pairs {
		w, err := finder.Of(pair[0] + pair[1])
		if err != nil {
			return nil, err
		}
		var meanings []string
		for _, s := range w.Senses {
			meanings = append(meanings, meaning(s, pair, unmerged))
		}
		if found += float64(len(meanings)); slices.Contains(meanings, pair[0]) && slices.Contains(meanings, pair[1]) {
			both++
		}
		for _, noun := range pair {
			for _, sentence := range p.heldOut[noun] {
				if sense, _, err := w.Pick(sentence); err == nil && meanings[sense] == noun {
					right++
				}
				sentences++
			}
		}
	}
	for _, word := range p.single {
		w, err := finder.Of(word)
		if err != nil {
			return nil, err
		}
		split += float64(min(1, len(w.Senses)-1))
	}
	percent := func(part, whole float64) string { return fmt.Sprintf("%.1f%%", 100*part/whole) }
	pairs := float64(len(p.pairs))
	return []string{percent(both, pairs), fmt.Sprintf("%.1f", found/pairs), percent(right, sentences), percent(split, float64(len(p.single)))}, nil
}
