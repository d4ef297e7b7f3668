package thesaurus

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Synset is one sense, with the words that have it.
type Synset struct {
	// Name is its first word, its part of speech and its rank among that word's senses: dog.n.01.
	Name  string   `json:"sense"`
	Part  Part     `json:"pos"`
	Words []string `json:"words"`
	// Gloss is its definition, and any examples in quotes.
	Gloss string `json:"gloss"`

	offset   int
	pointers []pointer
}

type place struct {
	part   Part
	offset int
}

// pointer leads to another synset, or from one word to another if those are not 0.
type pointer struct {
	symbol string
	place
	from, to int
}

func (s *Synset) is(other *Synset) bool { return s.Name == other.Name }

// synset parses a line: offset, file, type, words with their ids, pointers, and after | the gloss.
func (w *WordNet) synset(at place) (*Synset, error) {
	name := "data." + string(at.part)
	data, err := w.files[name]()
	if err != nil {
		return nil, err
	}
	line, _, _ := bytes.Cut(data[max(0, min(at.offset, len(data))):], []byte{'\n'})
	head, gloss, _ := strings.Cut(string(line), "|")
	fields, sound := strings.Fields(head), true
	next := func() (field string) {
		if sound = sound && len(fields) > 0; sound {
			field, fields = fields[0], fields[1:]
		}
		return field
	}
	number := func(base int) int {
		n, err := strconv.ParseUint(next(), base, 31)
		sound = sound && err == nil
		return int(n)
	}
	s := &Synset{Part: at.part, Gloss: strings.TrimSpace(gloss), offset: number(10)}
	_, letter := next(), next()
	for n := number(16); n > 0 && sound; n-- {
		word, _, _ := strings.Cut(next(), "(") // where an adjective can stand
		s.Words, _ = append(s.Words, word), next()
	}
	for n := number(10); n > 0 && sound; n-- {
		symbol, offset, part, words := next(), number(10), partsByLetter[next()], number(16)
		s.pointers, sound = append(s.pointers, pointer{symbol, place{part, offset}, words >> 8, words & 0xff}), sound && part != "" && words>>8 <= len(s.Words)
	}
	if !sound || s.offset != at.offset || len(s.Words) == 0 {
		return nil, w.damaged(name, fmt.Sprint("byte ", at.offset))
	}
	offsets, err := w.offsets(keyOf(s.Words[0]), at.part)
	s.Name = fmt.Sprintf("%s.%s.%02d", keyOf(s.Words[0]), letter, slices.Index(offsets, at.offset)+1)
	return s, err
}

func (w *WordNet) follow(s *Synset, symbols ...string) (related []*Synset, err error) {
	for _, p := range s.pointers {
		if p.from == 0 && slices.Contains(symbols, p.symbol) {
			other, err := w.synset(p.place)
			if err != nil {
				return nil, err
			}
			related = append(related, other)
		}
	}
	return related, nil
}

// Hypernyms returns the senses that s is a kind or an instance of.
func (w *WordNet) Hypernyms(s *Synset) ([]*Synset, error) { return w.follow(s, "@", "@i") }

// Hyponyms returns the kinds of s.
func (w *WordNet) Hyponyms(s *Synset) ([]*Synset, error) { return w.follow(s, "~") }

// Instances returns the named things that are an s.
func (w *WordNet) Instances(s *Synset) ([]*Synset, error) { return w.follow(s, "~i") }

// Antonym is a word of a sense, and its opposite.
type Antonym struct {
	Word     string `json:"word"`
	Opposite string `json:"antonym"`
}

// Antonyms returns those of all of a sense's words.
func (w *WordNet) Antonyms(s *Synset) (antonyms []Antonym, err error) {
	for _, p := range s.pointers {
		if p.symbol != "!" || p.from == 0 {
			continue
		}
		other, err := w.synset(p.place)
		if err != nil {
			return nil, err
		}
		if p.to < 1 || p.to > len(other.Words) {
			return nil, w.damaged("data."+string(s.Part), s.Name)
		}
		antonyms = append(antonyms, Antonym{s.Words[p.from-1], other.Words[p.to-1]})
	}
	return antonyms, nil
}

// Chains returns each way up from s by hypernyms. It starts with s.
func (w *WordNet) Chains(s *Synset) (chains [][]*Synset, err error) {
	const most = 1000 // ways and steps, far above WordNet's
	for open := [][]*Synset{{s}}; len(open) > 0; {
		chain := open[len(open)-1]
		above, err := w.Hypernyms(chain[len(chain)-1])
		if err != nil {
			return nil, err
		}
		if open = open[:len(open)-1]; len(chain)+len(chains) > most {
			return nil, w.damaged("data."+string(s.Part), s.Name)
		}
		// WordNet 3.0 has one loop, of two verbs.
		if above = slices.DeleteFunc(above, func(h *Synset) bool { return slices.ContainsFunc(chain, h.is) }); len(above) == 0 {
			chains = append(chains, chain)
		}
		for _, hypernym := range slices.Backward(above) {
			open = append(open, append(slices.Clip(chain), hypernym))
		}
	}
	return chains, nil
}
