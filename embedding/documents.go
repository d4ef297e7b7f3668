package embedding

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
)

// A model of documents holds the word model that made their vectors, as the length
// of a whole .wl file and then that file, in units of 8 bytes to keep it aligned.
// The names of its arrays start with DocumentArrays.
const (
	DocumentArrays = "documents."
	wordsArray     = DocumentArrays + "model"
	lengthArray    = DocumentArrays + "mean_bytes"
	// documentSpelling is the length of a spelling in their vectors. It is short, since a search also matches the words themselves.
	documentSpelling = 0.64
)

// documentsCommonShare is the share of a word that about one document in 80 has. So among
// short documents a word must be more frequent to lose weight, as it must by IDF.
func documentsCommonShare(meanBytes uint64) float64 {
	const bytesPerWord, documents = 6, 80
	return max(commonShare, min(20*commonShare, bytesPerWord/(documents*float64(meanBytes))))
}

// HasDocuments reports whether the model's keys are the ids of documents. Texts
// then get their vectors, and their tokens, from the word model within it.
func (m *Model) HasDocuments() bool { return m.data.Arrays[wordsArray].Bytes != nil }

// useWords is [Model.use] for the model that reads texts: the one within, or else m itself.
func (m *Model) useWords(do func(words *Model) error) error {
	return m.use(func() error {
		if !m.HasDocuments() {
			return do(m)
		}
		words, err := m.inner()
		if err != nil {
			return err
		}
		return do(words)
	})
}

func (m *Model) openInner() (*Model, error) {
	f := &file{}
	if m.file != nil {
		f.name = m.file.name
	}
	padded := m.data.Arrays[wordsArray].Bytes
	if len(padded) < 8 || binary.LittleEndian.Uint64(padded) > uint64(len(padded)-8) {
		return nil, f.damaged(errors.New("its word model is cut short"))
	}
	words, err := f.parse(padded[8:][:binary.LittleEndian.Uint64(padded)])
	if err != nil {
		return nil, err
	}
	length := m.data.Arrays[lengthArray].Bytes
	if err := m.file.verify(length); err != nil {
		return nil, err
	}
	if len(length) != 8 || words.Dim() != m.Dim() || words.HasDocuments() {
		return nil, f.damaged(errors.New("its word model does not fit its documents"))
	}
	words.documentBytes = binary.LittleEndian.Uint64(length)
	return words, nil
}

// Collection gathers the vectors of documents, at a byte for each number.
type Collection struct {
	file  []byte
	words *Model
	rows  index.Store
	// Unknown counts the documents that have no known word, and so only a spelling.
	Unknown int
}

// NewCollection starts a collection with a copy of a dense word model, or of the one within
// a model of documents. So many documents are to come, of a mean length of meanBytes.
func NewCollection(from *Model, documents, meanBytes int) (*Collection, error) {
	var saved bytes.Buffer
	saved.Write(make([]byte, 8))
	err := from.useWords(func(words *Model) error {
		return words.Shrink(Int8, func(small *Model) error { return small.Write(&saved) })
	})
	if err != nil {
		return nil, err
	}
	end := saved.Len()
	saved.Write(make([]byte, -end&7))
	c := &Collection{file: saved.Bytes(), rows: index.Store{Dim: from.Dim()}}
	c.rows.Int8 = make([]int8, 0, documents*from.Dim())
	binary.LittleEndian.PutUint64(c.file, uint64(end-8))
	if c.words, err = (&file{}).parse(c.file[8:end]); err == nil {
		c.words.documentBytes = uint64(max(1, meanBytes))
	}
	return c, err
}

// Add adds the vector that [Model.Encode] gives each of some texts.
func (c *Collection) Add(texts []string) error {
	dim := c.rows.Dim
	vectors, unknown := make([]float32, len(texts)*dim), make([]bool, len(texts))
	err := parallel.Try(0, len(texts), func(_, i int) error {
		t, err := c.words.Encode(texts[i])
		copy(vectors[i*dim:][:dim], t.Vector)
		if _, unknown[i] = errors.AsType[*UnknownWordError](err); unknown[i] {
			return nil
		}
		return err
	})
	for _, is := range unknown {
		if is {
			c.Unknown++
		}
	}
	rounded := roundToInt8(vectors, dim)
	c.rows.Int8 = append(c.rows.Int8, rounded.Int8...)
	c.rows.Scales = append(c.rows.Scales, rounded.Scales...)
	return err
}

// Model returns the model of the documents. d has their ids, in order, and no vectors.
func (c *Collection) Model(d Data) (*Model, error) {
	d.Dim, d.Precision = c.rows.Dim, Int8
	arrays := map[string]Array{wordsArray: ArrayOf(raw.Values[uint64](c.file)), lengthArray: ArrayOf([]uint64{c.words.documentBytes})}
	maps.Copy(arrays, d.Arrays)
	d.Arrays = arrays
	return assemble(d, c.rows, index.Store{Dim: d.Dim}, nil)
}
