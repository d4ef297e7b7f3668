package tokenize

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/text/internal/unspaced"
	"github.com/wordloom/wordloom/text/vocab"
)

type storedTable struct {
	name  string
	table **vocab.Table
	width int
}

func (t *Tokenizer) tables() []storedTable {
	list := []storedTable{
		{"tokenizer.cohesions", &t.cohesions, 1},
		{"tokenizer.unspaced", &t.unspaced.Table, unspaced.Width},
		{"tokenizer.kept", &t.kept, 1},
		{"tokenizer.spellings", &t.spellings, 1},
		{"tokenizer.stop", &t.stop, 1},
	}
	t.lexicon.EachTable(func(name string, table **vocab.Table, width int) {
		list = append(list, storedTable{"tokenizer." + name, table, width})
	})
	for layer := range t.phrases {
		list = append(list, storedTable{phraseTable(layer), &t.phrases[layer], 1})
	}
	return list
}

func phraseTable(layer int) string { return fmt.Sprint("tokenizer.phrases", layer) }

// Store adds the tokenizer's lists, and what it has learned, to the arrays of a
// file. Its settings go in as JSON.
func (t *Tokenizer) Store(arrays vocab.Arrays) {
	for _, s := range t.tables() {
		(*s.table).Store(arrays, s.name)
	}
}

// Restore takes out of arrays what Store put there, without copying. verify is
// given its bytes before they are read.
func (t *Tokenizer) Restore(arrays vocab.Arrays, verify func([]byte) error) (err error) {
	for t.phrases = nil; arrays[phraseTable(len(t.phrases))+".values"].Type != ""; {
		t.phrases = append(t.phrases, nil)
	}
	for _, s := range t.tables() {
		if *s.table, err = vocab.RestoreTable(arrays, s.name, s.width, verify); err != nil {
			return err
		}
	}
	if !t.lexicon.Prepare() {
		return errors.New("the tokenizer's tables are incomplete")
	}
	return nil
}

// Clone returns a copy that shares no memory with t.
func (t *Tokenizer) Clone() Tokenizer {
	arrays := vocab.Arrays{}
	t.Store(arrays)
	clone := *t
	_ = clone.restoreCopies(arrays) // they were just stored
	return clone
}

// packed is a tokenizer as package gob can send it.
type packed struct {
	Settings []byte // JSON
	Arrays   vocab.Arrays
}

// GobEncode implements [gob.GobEncoder].
func (t Tokenizer) GobEncode() ([]byte, error) {
	settings, err := t.MarshalJSON()
	if err != nil {
		return nil, err
	}
	p := packed{settings, vocab.Arrays{}}
	t.Store(p.Arrays)
	var out bytes.Buffer
	err = gob.NewEncoder(&out).Encode(p)
	return out.Bytes(), err
}

// GobDecode implements [gob.GobDecoder].
func (t *Tokenizer) GobDecode(data []byte) error {
	var p packed
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&p); err != nil {
		return err
	}
	if err := t.UnmarshalJSON(p.Settings); err != nil {
		return err
	}
	return t.restoreCopies(p.Arrays)
}

func (t *Tokenizer) restoreCopies(arrays vocab.Arrays) error {
	for name, array := range arrays {
		array.Bytes = append(make([]byte, 0, len(array.Bytes)+16), array.Bytes...) // so large that it is aligned
		arrays[name] = array
	}
	return t.Restore(arrays, func([]byte) error { return nil })
}
