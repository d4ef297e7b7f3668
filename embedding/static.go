package embedding

import (
	"encoding/json"
	"errors"
	"sync"

	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/pieces"
)

// The arrays of a [Static] model.
const (
	staticArrays        = "static."
	staticSettingsArray = staticArrays + "settings"
	staticScoresArray   = staticArrays + "scores"
)

// Static says how a pretrained model of pieces, as model2vec makes them, reads a text. The text's
// vector is the mean of those of its pieces, which have their weights built in.
type Static struct {
	Tokenizer pieces.Settings `json:"tokenizer"`
	// Normalize scales the mean to unit length.
	Normalize bool `json:"normalize"`
	// A text is cut off after so many characters, or pieces, unless they are 0.
	MaxCharacters int `json:"max_characters"`
	MaxPieces     int `json:"max_pieces"`
}

// Arrays returns the [Data.Arrays] that make a model static.
func (s Static) Arrays() (map[string]Array, error) {
	settings, err := json.Marshal(s)
	arrays := map[string]Array{staticSettingsArray: ArrayOf(settings)}
	if s.Tokenizer.Scores != nil {
		arrays[staticScoresArray] = ArrayOf(s.Tokenizer.Scores)
	}
	return arrays, err
}

// IsStatic reports whether the model reads texts by the pieces of a pretrained tokenizer.
func (m *Model) IsStatic() bool { return m.encoder.static != nil }

// static is a [Static] that is ready for use.
type static struct {
	Static
	tokenizer *pieces.Tokenizer
	rows      *simd.Matrix // the vectors, if the kernels can take them as they are
	scratch   sync.Pool
}

// staticOf returns nil for a model that is not static.
func staticOf(d *Data, f *file) (s *static, err error) {
	settings, scores := d.Arrays[staticSettingsArray], d.Arrays[staticScoresArray]
	if settings.Bytes == nil {
		return nil, nil
	}
	s = &static{rows: simd.MatrixOf(d.Vectors, d.Dim)}
	s.scratch.New = func() any { return &staticScratch{} }
	if err := errors.Join(f.verify(settings.Bytes), f.verify(scores.Bytes)); err != nil {
		return nil, err
	}
	err = json.Unmarshal(settings.Bytes, &s.Static)
	if err == nil && scores.Bytes != nil {
		s.Tokenizer.Scores, err = ValuesOf[float64](scores)
	}
	if err == nil {
		s.tokenizer, err = pieces.New(s.Tokenizer, d.Vocab)
	}
	return s, f.damaged(err)
}

// addPieces adds all of a text's known pieces to t.
func (e *encoder) addPieces(t *Term, text string) {
	ids, _ := e.static.tokenizer.AppendIDs(nil, text, 0, 0)
	for _, id := range ids {
		t.Parts = append(t.Parts, e.keys.Word(int(id)))
		t.ids = append(t.ids, int(id))
	}
}

// encodeStatic is [Model.Encode] for a static model. It lists no parts, which would take most of its time.
func (m *Model) encodeStatic(text string) (t Term, err error) {
	s := m.encoder.static
	maxCharacters, maxPieces := s.MaxCharacters, s.MaxPieces
	if m.documentBytes > 0 {
		maxCharacters, maxPieces = 0, 0
	}
	room := s.scratch.Get().(*staticScratch)
	defer s.scratch.Put(room)
	t.Text = text
	room.ids, t.Truncated = s.tokenizer.AppendIDs(room.ids[:0], text, maxCharacters, maxPieces)
	t.Vector, err = m.poolStatic(text, room)
	return t, err
}

// encodeStaticTerm is encodeStatic for a text whose pieces have been found.
func (m *Model) encodeStaticTerm(t Term) (_ Term, err error) {
	var room staticScratch
	for _, id := range t.ids {
		room.ids = append(room.ids, uint32(id))
	}
	t.Vector, err = m.poolStatic(t.Text, &room)
	return t, err
}

// staticScratch holds the pieces of a text, and the share of each in its mean.
type staticScratch struct {
	ids    []uint32
	shares []float32
}

func (m *Model) poolStatic(text string, room *staticScratch) ([]float32, error) {
	s, mean := m.encoder.static, make([]float32, m.Dim())
	if len(room.ids) == 0 {
		return mean, &UnknownWordError{text}
	}
	if _, err := m.index(); err != nil { // which verifies all rows
		return nil, err
	}
	share := 1 / float32(len(room.ids))
	if s.rows != nil {
		room.shares = room.shares[:0]
		for range room.ids {
			room.shares = append(room.shares, share)
		}
		s.rows.Combine(simd.MatrixOf(mean, len(mean)), 0, room.ids, room.shares, room.ids[min(4, len(room.ids)):])
	} else {
		row := make([]float32, len(mean))
		for _, id := range room.ids {
			m.store.Read(row, int(id))
			simd.Mix(mean, row, 1, share)
		}
	}
	if s.Normalize || m.documentBytes > 0 {
		normalizeQuickly(mean)
	}
	return mean, nil
}
