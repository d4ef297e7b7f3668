package tokenize

import (
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

type storedTable struct {
	name  string
	table **vocab.Table
	width int
}

func (t *Tokenizer) tables() []storedTable {
	list := []storedTable{
		{"tokenizer.stems", &t.lexicon.Stems, korean.StemWidth},
		{"tokenizer.endings", &t.lexicon.Endings, korean.EndingWidth},
		{"tokenizer.letters", &t.lexicon.Letters, korean.LetterWidth},
		{"tokenizer.tails", &t.lexicon.Tails, korean.TailWidth},
		{"tokenizer.cohesions", &t.cohesions, 1},
		{"tokenizer.kept", &t.kept, 1},
		{"tokenizer.stop", &t.stop, 1},
	}
	for layer := range t.phrases {
		list = append(list, storedTable{phraseTable(layer), &t.phrases[layer], 1})
	}
	return list
}

func phraseTable(layer int) string { return fmt.Sprint("tokenizer.phrases", layer) }

// Store adds the tokenizer's lists, and what it has learned, to the arrays of a
// file. Its settings go in as JSON.
func (t *Tokenizer) Store(arrays map[string]tensors.Tensor) {
	for _, s := range t.tables() {
		(*s.table).Store(arrays, s.name)
	}
}

// Restore takes out of arrays what Store put there, without copying. verify is
// given its bytes before they are read.
func (t *Tokenizer) Restore(arrays map[string]tensors.Tensor, verify func([]byte) error) (err error) {
	for t.phrases = nil; arrays[phraseTable(len(t.phrases))+".values"].Type != ""; {
		t.phrases = append(t.phrases, nil)
	}
	for _, s := range t.tables() {
		if *s.table, err = vocab.RestoreTable(arrays, s.name, s.width, verify); err != nil {
			return err
		}
	}
	if t.lexicon.Stems != nil && !t.lexicon.Valid() {
		return errors.New("the tokenizer's tables are incomplete")
	}
	return nil
}

// Clone returns a copy that shares no memory with t.
func (t *Tokenizer) Clone() Tokenizer {
	arrays := map[string]tensors.Tensor{}
	t.Store(arrays)
	for name, array := range arrays {
		array.Bytes = append(make([]byte, 0, len(array.Bytes)+16), array.Bytes...) // so large that it is aligned
		arrays[name] = array
	}
	clone := *t
	_ = clone.Restore(arrays, func([]byte) error { return nil }) // they were just stored
	return clone
}
