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

// place is where a synset's line is, in the data file of a part of speech.
type place struct {
	part   Part
	offset int
}

// pointer leads to another synset. from and to number, from 1, the words that it
// joins, and are 0 if it joins the whole synsets.
type pointer struct {
	symbol string
	place
	from, to int
}

func (s *Synset) is(other *Synset) bool { return s.Name == other.Name }

// fieldReader takes the fields of a line in turn, and remembers if one was missing or malformed.
type fieldReader struct {
	fields []string
	failed bool
}

func (r *fieldReader) next() string {
	if len(r.fields) == 0 {
		r.failed = true
		return ""
	}
	field := r.fields[0]
	r.fields = r.fields[1:]
	return field
}

func (r *fieldReader) number(base int) int {
	n, err := strconv.ParseUint(r.next(), base, 31)
	if err != nil {
		r.failed = true
	}
	return int(n)
}

// parseSynset reads a line of a data file, as wndb(5) describes it. letter is its type, as in a sense's name.
func parseSynset(line string) (s *Synset, letter string, ok bool) {
	head, gloss, _ := strings.Cut(line, "|")
	r := fieldReader{fields: strings.Fields(head)}
	s = &Synset{Gloss: strings.TrimSpace(gloss)}
	s.offset = r.number(10)
	r.next() // the lexicographer's file
	letter = r.next()
	for n := r.number(16); n > 0 && !r.failed; n-- {
		word, _, _ := strings.Cut(r.next(), "(") // a mark such as (p) says where an adjective can stand
		s.Words = append(s.Words, word)
		r.next() // the word's id in that file
	}
	for n := r.number(10); n > 0 && !r.failed; n-- {
		var p pointer
		p.symbol = r.next()
		p.offset = r.number(10)
		p.part = partsByLetter[r.next()]
		words := r.number(16) // two hex digits for each
		p.from, p.to = words>>8, words&0xff
		if p.part == "" || p.from > len(s.Words) {
			return nil, "", false
		}
		s.pointers = append(s.pointers, p)
	}
	return s, letter, !r.failed && len(s.Words) > 0
}

func (w *WordNet) synset(at place) (*Synset, error) {
	name := "data." + string(at.part)
	data, err := w.files[name]()
	if err != nil {
		return nil, err
	}
	line, _, _ := bytes.Cut(data[max(0, min(at.offset, len(data))):], []byte{'\n'})
	s, letter, ok := parseSynset(string(line))
	if !ok || s.offset != at.offset {
		return nil, w.damaged(name, fmt.Sprint("byte ", at.offset))
	}
	base := keyOf(s.Words[0])
	offsets, err := w.offsets(base, at.part)
	if err != nil {
		return nil, err
	}
	s.Part = at.part
	s.Name = fmt.Sprintf("%s.%s.%02d", base, letter, slices.Index(offsets, at.offset)+1)
	return s, nil
}

// follow returns the senses that s as a whole points to with one of the symbols.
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

// hypernyms returns the senses that s is a kind or an instance of.
func (w *WordNet) hypernyms(s *Synset) ([]*Synset, error) { return w.follow(s, "@", "@i") }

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
	const limit = 1000 // on chains and their steps, far above WordNet's
	for unfinished := [][]*Synset{{s}}; len(unfinished) > 0; {
		chain := unfinished[len(unfinished)-1]
		unfinished = unfinished[:len(unfinished)-1]
		if len(chain)+len(chains) > limit {
			return nil, w.damaged("data."+string(s.Part), s.Name)
		}
		above, err := w.hypernyms(chain[len(chain)-1])
		if err != nil {
			return nil, err
		}
		// WordNet 3.0 has one loop, of two verbs.
		above = slices.DeleteFunc(above, func(h *Synset) bool { return slices.ContainsFunc(chain, h.is) })
		if len(above) == 0 {
			chains = append(chains, chain)
		}
		for _, hypernym := range slices.Backward(above) {
			unfinished = append(unfinished, append(slices.Clip(chain), hypernym))
		}
	}
	return chains, nil
}
