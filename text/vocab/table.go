package vocab

import (
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/tensors"
)

// Table gives each word of a vocabulary a row of numbers. A nil table is empty.
type Table struct {
	Vocabulary
	Width  int
	Values []float32
}

// Row returns the numbers of word id.
func (t *Table) Row(id int) []float32 { return t.Values[id*t.Width:][:t.Width] }

// Get returns a word's numbers, or nil.
func (t *Table) Get(word string) []float32 {
	if t != nil {
		if id, ok := t.ID(word); ok {
			return t.Row(id)
		}
	}
	return nil
}

// Has reports whether a word is there.
func (t *Table) Has(word string) bool {
	if t == nil {
		return false
	}
	_, ok := t.ID(word)
	return ok
}

// Put returns a word's numbers, which for a new word are zeros.
func (t *Table) Put(word string) []float32 {
	id := t.Add(word, 0)
	t.Values = append(t.Values, make([]float32, t.Len()*t.Width-len(t.Values))...)
	return t.Row(id)
}

// Arrays holds the named arrays of a file, with their types as safetensors spells them.
type Arrays = map[string]struct {
	Type  string
	Shape []int
	Bytes []byte
}

// Store adds the vocabulary to the arrays of a file, under a name.
func (v *Vocabulary) Store(arrays Arrays, name string) {
	arrays[name+".text"], arrays[name+".ends"] = tensors.Of(v.Text), tensors.Of(v.Ends)
	arrays[name+".slots"], arrays[name+".counts"] = tensors.Of(v.Slots), tensors.Of(v.Counts)
}

// Restore takes out of arrays what Store put there. verify is given the bytes
// that lookups depend on, before they are read.
func (v *Vocabulary) Restore(arrays Arrays, name string, verify func([]byte) error) error {
	err := errors.Join(
		tensors.Take(arrays, name+".text", &v.Text), tensors.Take(arrays, name+".ends", &v.Ends),
		tensors.Take(arrays, name+".slots", &v.Slots), tensors.Take(arrays, name+".counts", &v.Counts),
	)
	for _, part := range [][]byte{v.Text, raw.Bytes(v.Ends), raw.Bytes(v.Slots)} {
		if err == nil {
			err = verify(part)
		}
	}
	return err
}

// Store adds the table, unless it is nil, to the arrays of a file.
func (t *Table) Store(arrays Arrays, name string) {
	if t != nil {
		t.Vocabulary.Store(arrays, name)
		arrays[name+".values"] = tensors.Of(t.Values, t.Len(), t.Width)
	}
}

// RestoreTable is [Vocabulary.Restore] for a table of a known width. It returns
// nil if none was stored.
func RestoreTable(arrays Arrays, name string, width int, verify func([]byte) error) (*Table, error) {
	if _, stored := arrays[name+".values"]; !stored {
		return nil, nil
	}
	t := &Table{Width: width}
	if err := errors.Join(t.Restore(arrays, name, verify), tensors.Take(arrays, name+".values", &t.Values)); err != nil {
		return nil, err
	}
	if len(t.Values) != t.Len()*width {
		return nil, fmt.Errorf("array %q has the wrong shape", name+".values")
	}
	return t, errors.Join(verify(raw.Bytes(t.Values)), t.Validate())
}
