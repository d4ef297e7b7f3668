package tokenize

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// A model must tokenize queries as its corpus was tokenized. So whatever changes
// the tokens of a text belongs to a new version of the rules, a model records
// its version, and this file says how the versions differ.

// rules is what differs between versions.
type rules struct {
	// cleanQuery and cleanBlock prepare a whole text before it is cut into chunks.
	cleanQuery, cleanBlock func(text string) string
	// cleanChunk removes from a chunk what is not prose.
	cleanChunk  func(chunk string) string
	normalize   func(chunk string) string
	toLower     func(word string) string
	isEmoji     func(segment string) bool
	learnKorean func(ctx context.Context, words *vocab.Vocabulary) (*korean.Lexicon, error)
}

var (
	firstRules = rules{
		cleanQuery:  blankMarkup,
		cleanBlock:  func(text string) string { return text },
		cleanChunk:  blankMarkup,
		normalize:   normalizeInvisible,
		toLower:     toLower,
		isEmoji:     startsWithPicture,
		learnKorean: korean.LearnByFirstRules,
	}
	currentRules = rules{
		cleanQuery:  cleanAcrossChunks,
		cleanBlock:  cleanAcrossChunks,
		cleanChunk:  keepProse,
		normalize:   func(chunk string) string { return korean.DetachLaughs(normalizeScripts(chunk)) },
		toLower:     toLowerWithTurkish,
		isEmoji:     isEmoji,
		learnKorean: korean.Learn,
	}
)

func cleanAcrossChunks(text string) string { return blankOrdinalStops(dropAttributes(text)) }

// currentVersion numbers currentRules. Models of firstRules record no version.
const currentVersion = 2

// UseFirstRules has a new tokenizer follow the first version of the rules.
func (t *Tokenizer) UseFirstRules() { t.hasFirstRules = true }

func (t *Tokenizer) rules() *rules {
	if t.hasFirstRules {
		return &firstRules
	}
	return &currentRules
}

// settings is all of a tokenizer but its tables.
type settings struct {
	Kind     Kind `json:"kind"`
	KeepCase bool `json:"keep_case,omitempty"`
	Nouns    bool `json:"nouns,omitempty"`
	Rules    int  `json:"rules,omitempty"`
}

// MarshalJSON writes the settings and the version of the rules.
func (t Tokenizer) MarshalJSON() ([]byte, error) {
	s := settings{Kind: t.Kind, KeepCase: t.KeepCase, Nouns: t.Nouns}
	if !t.hasFirstRules {
		s.Rules = currentVersion
	}
	return json.Marshal(s)
}

// UnmarshalJSON reads what [Tokenizer.MarshalJSON] wrote, in this release or an earlier one.
func (t *Tokenizer) UnmarshalJSON(data []byte) error {
	var s settings
	if err := json.Unmarshal(data, &s); err != nil {
		return err
	}
	if s.Rules > currentVersion {
		return fmt.Errorf("the tokenizer has rules of version %d, and this wordloom knows up to %d; upgrade wordloom", s.Rules, currentVersion)
	}
	t.Kind, t.KeepCase, t.Nouns = s.Kind, s.KeepCase, s.Nouns
	t.hasFirstRules = s.Rules == 0
	return nil
}
