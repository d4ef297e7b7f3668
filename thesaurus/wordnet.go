// Package thesaurus reads the database files of WordNet (Miller 1995), and
// retrofits word vectors to its synonyms or to a list.
package thesaurus

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/lazy"
)

// Part is a part of speech, named as WordNet's files are.
type Part string

// The parts of speech.
const (
	Noun      Part = "noun"
	Verb      Part = "verb"
	Adjective Part = "adj"
	Adverb    Part = "adv"
)

// Parts lists them all.
var Parts = []Part{Noun, Verb, Adjective, Adverb}

var partsByLetter = map[string]Part{"n": Noun, "v": Verb, "a": Adjective, "s": Adjective, "r": Adverb}

// WordNet is an open database. It reads files as they are needed, and is safe
// for concurrent use.
type WordNet struct {
	dir   string
	files map[string]func() ([]byte, error)
}

const howToGet = "install Debian's wordnet-base, or unpack WordNet 3 from wordnet.princeton.edu and name its dict folder with `wordnet`"

// Open opens the database in dir, or for "" in the first of the usual places that has one.
func Open(dir string) (*WordNet, error) {
	places := []string{dir}
	if dir == "" {
		home, _ := os.UserHomeDir() // without one, that place is not there
		places = []string{
			os.Getenv("WNSEARCHDIR"), os.Getenv("WNHOME"), "/usr/share/wordnet", "/usr/share/wordnet-3.0", "/usr/local/WordNet-3.0",
			filepath.Join(home, "nltk_data", "corpora", "wordnet"),
		}
	}
	for _, place := range slices.DeleteFunc(places, func(place string) bool { return place == "" }) {
		for _, folder := range []string{place, filepath.Join(place, "dict")} {
			if _, err := os.Stat(filepath.Join(folder, "data.noun")); err == nil {
				return open(folder, os.ReadFile), nil
			}
		}
	}
	if dir != "" {
		return nil, fmt.Errorf("%s has no data.noun, so it is not WordNet's folder; %s", dir, howToGet)
	}
	return nil, errors.New("WordNet's files were not found; " + howToGet)
}

func open(dir string, read func(path string) ([]byte, error)) *WordNet {
	w := &WordNet{dir, map[string]func() ([]byte, error){}}
	for _, part := range Parts {
		for _, name := range []string{"index." + string(part), "data." + string(part), string(part) + ".exc"} {
			w.files[name] = sync.OnceValues(func() ([]byte, error) {
				data, err := read(filepath.Join(dir, name))
				if err != nil {
					return nil, fmt.Errorf("cannot read %s: %w; %s", filepath.Join(dir, name), fileio.Cause(err), howToGet)
				}
				return data, nil
			})
		}
	}
	return w
}

func (w *WordNet) damaged(name string, place any) error {
	return fmt.Errorf("%s is damaged at %v; install it again", filepath.Join(w.dir, name), place)
}

// entry returns the fields after key in a file whose lines are sorted, or nil.
func (w *WordNet) entry(name, key string) (fields []string, err error) {
	data, err := w.files[name]()
	if err != nil || key == "" {
		return nil, err
	}
	lineAround := func(i int) []byte {
		start := bytes.LastIndexByte(data[:i], '\n') + 1
		line, _, _ := bytes.Cut(data[start:], []byte{'\n'})
		return line
	}
	prefix := []byte(key + " ")
	at := sort.Search(len(data), func(i int) bool { return bytes.Compare(lineAround(i), prefix) >= 0 })
	for at < len(data) { // an exception can have several lines
		line := lineAround(at)
		rest, ok := bytes.CutPrefix(line, prefix)
		if !ok {
			break
		}
		fields = append(fields, strings.Fields(string(rest))...)
		at += len(line) + 1
	}
	return fields, nil
}

// offsets returns where the synsets of a base form are, the most common sense first.
func (w *WordNet) offsets(base string, part Part) (offsets []int, err error) {
	name := "index." + string(part)
	fields, err := w.entry(name, base)
	if len(fields) < 2 {
		return nil, err
	}
	n, err := strconv.Atoi(fields[1]) // the line ends in so many offsets
	if err != nil || n < 0 || n > len(fields) {
		return nil, w.damaged(name, base)
	}
	for _, field := range fields[len(fields)-n:] {
		offset, err := strconv.Atoi(field)
		if err != nil {
			return nil, w.damaged(name, base)
		}
		offsets = append(offsets, offset)
	}
	return offsets, nil
}

// endings are the regular inflections, each with the ending of its base form.
var endings = map[Part][][2]string{
	Noun:      {{"s", ""}, {"ses", "s"}, {"ves", "f"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"}, {"men", "man"}, {"ies", "y"}},
	Verb:      {{"s", ""}, {"ies", "y"}, {"es", "e"}, {"es", ""}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""}},
	Adjective: {{"er", ""}, {"est", ""}, {"er", "e"}, {"est", "e"}},
}

// keyOf spells a word as WordNet's index does: in lower case, with _ for spaces.
func keyOf(word string) string {
	return strings.Join(strings.Fields(norm.NFC.String(strings.ToLower(word))), "_")
}

// Bases returns the entries that a word can be a form of, itself first.
func (w *WordNet) Bases(word string, part Part) (bases []string, err error) {
	word = keyOf(word)
	forms, err := w.entry(string(part)+".exc", word)
	if err != nil {
		return nil, err
	}
	if forms == nil {
		for _, ending := range endings[part] {
			if stem, ok := strings.CutSuffix(word, ending[0]); ok {
				forms = append(forms, stem+ending[1])
			}
		}
	}
	for _, form := range append([]string{word}, forms...) {
		offsets, err := w.offsets(form, part)
		if err != nil {
			return nil, err
		}
		if offsets != nil && !slices.Contains(bases, form) {
			bases = append(bases, form)
		}
	}
	return bases, nil
}

var senseName = lazy.Regexp(`^(.+)\.([nvasr])\.(\d+)$`)

// Senses returns those of a word in any inflection, or the one named like
// dog.n.01, within the given parts of speech or all.
func (w *WordNet) Senses(word string, parts ...Part) (senses []*Synset, err error) {
	if len(parts) == 0 {
		parts = Parts
	}
	if match := senseName().FindStringSubmatch(keyOf(word)); match != nil {
		base, part := match[1], partsByLetter[match[2]]
		rank, _ := strconv.Atoi(match[3]) // one that overflows is no sense's
		all, err := w.sensesOf(base, part)
		if rank < 1 || rank > len(all) || !slices.Contains(parts, part) {
			return nil, err
		}
		return all[rank-1 : rank], nil
	}
	for _, part := range parts {
		bases, err := w.Bases(word, part)
		if err != nil {
			return nil, err
		}
		for _, base := range bases {
			more, err := w.sensesOf(base, part)
			if err != nil {
				return nil, err
			}
			for _, s := range more {
				if !slices.ContainsFunc(senses, s.is) {
					senses = append(senses, s)
				}
			}
		}
	}
	return senses, nil
}

func (w *WordNet) sensesOf(base string, part Part) (senses []*Synset, err error) {
	offsets, err := w.offsets(base, part)
	for _, offset := range offsets {
		s, err := w.synset(place{part, offset})
		if err != nil {
			return nil, err
		}
		senses = append(senses, s)
	}
	return senses, err
}
