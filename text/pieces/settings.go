package pieces

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/text/vocab"
)

// Settings is a tokenizer.json without its pieces, under the same names.
type Settings struct {
	AddedTokens  []addedToken `json:"added_tokens,omitzero"`
	Normalizer   *step        `json:"normalizer,omitzero"`
	PreTokenizer *step        `json:"pre_tokenizer,omitzero"`
	Model        model        `json:"model"`
	// Scores holds the log-probability of each piece of a Unigram model.
	Scores []float64 `json:"-"`
}

// step is a normalizer or a pre-tokenizer, with the settings of any type.
type step struct {
	Type          string  `json:"type"`
	Normalizers   []*step `json:"normalizers,omitzero"`
	PreTokenizers []*step `json:"pretokenizers,omitzero"`

	CleanText    bool  `json:"clean_text,omitzero"`
	Chinese      bool  `json:"handle_chinese_chars,omitzero"`
	StripAccents *bool `json:"strip_accents,omitzero"`
	Lowercase    bool  `json:"lowercase,omitzero"`

	Pattern    struct{ String, Regex string } `json:"pattern,omitzero"`
	Content    string                         `json:"content,omitzero"`
	StripLeft  bool                           `json:"strip_left,omitzero"`
	StripRight bool                           `json:"strip_right,omitzero"`
	Prepend    string                         `json:"prepend,omitzero"`
	Charsmap   []byte                         `json:"precompiled_charsmap,omitzero"`

	Replacement    string `json:"replacement,omitzero"`
	PrependScheme  string `json:"prepend_scheme,omitzero"`
	AddPrefixSpace *bool  `json:"add_prefix_space,omitzero"`
	Split          *bool  `json:"split,omitzero"`
}

type model struct {
	Type         string `json:"type"`
	UnknownToken string `json:"unk_token,omitzero"`
	UnknownID    *int   `json:"unk_id,omitzero"`
	Prefix       string `json:"continuing_subword_prefix,omitzero"`
	LongestWord  int    `json:"max_input_chars_per_word,omitzero"`
	ByteFallback bool   `json:"byte_fallback,omitzero"`
	// Vocab is emptied once it is parsed.
	Vocab json.RawMessage `json:"vocab,omitzero"`
}

// Parse reads a tokenizer.json, and returns its pieces in the order of their ids.
func Parse(file []byte) (s Settings, pieces *vocab.Vocabulary, err error) {
	if err := json.Unmarshal(file, &s); err != nil {
		return s, nil, fmt.Errorf("tokenizer.json cannot be read: %w", err)
	}
	ids, err := s.takeVocab()
	if err != nil {
		return s, nil, fmt.Errorf("the vocabulary in tokenizer.json cannot be read: %w", err)
	}
	for _, token := range s.AddedTokens {
		ids[token.Content] = token.ID
	}
	ordered, filled := make([]string, len(ids)), make([]bool, len(ids))
	for piece, id := range ids {
		if id < 0 || id >= len(ids) || filled[id] {
			return s, nil, errors.New("the pieces in tokenizer.json are not distinct, or not numbered from 0 without a gap")
		}
		ordered[id], filled[id] = piece, true
	}
	pieces = &vocab.Vocabulary{}
	for _, piece := range ordered {
		pieces.Add(piece, 0)
	}
	_, err = New(s, pieces)
	return s, pieces, err
}

// takeVocab returns the id of each piece. A Unigram model lists them with their scores.
func (s *Settings) takeVocab() (map[string]int, error) {
	listed, ids := s.Model.Vocab, map[string]int{}
	s.Model.Vocab = nil
	if len(listed) > 0 && listed[0] == '{' {
		if s.Model.Type == "" && s.Model.LongestWord > 0 { // older files name no type
			s.Model.Type = "WordPiece"
		}
		return ids, json.Unmarshal(listed, &ids)
	}
	var pairs [][2]any
	if err := json.Unmarshal(listed, &pairs); err != nil {
		return nil, err
	}
	s.Model.Type = "Unigram"
	for id, pair := range pairs {
		piece, isText := pair[0].(string)
		score, isNumber := pair[1].(float64)
		if !isText || !isNumber {
			return nil, fmt.Errorf("entry %d is not a piece and its score", id)
		}
		ids[piece] = id
		s.Scores = append(s.Scores, score)
	}
	return ids, nil
}
