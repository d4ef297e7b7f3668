package embedding

import (
	"encoding/json"
	"errors"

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
}

// staticOf returns nil for a model that is not static.
func staticOf(d *Data, f *file) (s *static, err error) {
	settings, scores := d.Arrays[staticSettingsArray], d.Arrays[staticScoresArray]
	if settings.Bytes == nil {
		return nil, nil
	}
	s = &static{}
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
		t.Parts = append(t.Parts, e.keys.Word(id))
		t.ids = append(t.ids, id)
	}
}

// encodeStatic is [Model.Encode] for a static model. It lists no parts, which would take most of its time.
func (m *Model) encodeStatic(text string) (t Term, err error) {
	s := m.encoder.static
	maxCharacters, maxPieces := s.MaxCharacters, s.MaxPieces
	if m.encodesDocuments {
		maxCharacters, maxPieces = 0, 0
	}
	t.Text = text
	var ids []int
	ids, t.Truncated = s.tokenizer.AppendIDs(make([]int, 0, min(len(text), 1024)/3), text, maxCharacters, maxPieces)
	t.Vector, err = m.poolStatic(text, ids)
	return t, err
}

func (m *Model) poolStatic(text string, ids []int) ([]float32, error) {
	mean := make([]float32, m.Dim())
	if len(ids) == 0 {
		return mean, &UnknownWordError{text}
	}
	var buffer []float32
	if m.store.isNarrow() {
		buffer = make([]float32, m.Dim())
	}
	share := 1 / float32(len(ids))
	for _, id := range ids {
		row, err := m.store.row(id, buffer)
		if err != nil {
			return nil, err
		}
		simd.Mix(mean, row, 1, share)
	}
	if m.encoder.static.Normalize || m.encodesDocuments {
		normalizeQuickly(mean)
	}
	return mean, nil
}
