package wordloom

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/option"
)

// OptionError is an option that cannot be used. Its Option is the field's name in JSON.
type OptionError = option.Error

// Errors to test for with [errors.Is]. A file that is missing gives [io/fs.ErrNotExist].
var (
	// ErrDamaged is a model's file that is cut short or corrupt.
	ErrDamaged = embedding.ErrDamaged
	// ErrChanged is a model's file that was overwritten while it was open.
	ErrChanged = embedding.ErrChanged
	// ErrClosed is a query of a model that has been closed.
	ErrClosed = embedding.ErrClosed
	// ErrMemory is a job that would not fit in memory.
	ErrMemory = machine.ErrMemory
	// ErrNoClassifier is a prediction by a model that has no labels.
	ErrNoClassifier = linear.ErrNone
)

// UnknownWordError is a word that a model has no vector for.
type UnknownWordError struct {
	Word string

	model *Model
}

func (e *UnknownWordError) Error() string {
	message := fmt.Sprintf("%q is not in the model", e.Word)
	if e.model == nil {
		return message
	}
	if e.model.vectors.HasDocuments() {
		first, _ := e.model.Words(1) // a closed model has none
		return fmt.Sprintf("%q is no id of a document in the index, as %q is; to find documents by a text, use search", e.Word, strings.Join(first, ""))
	}
	// An id is seldom misspelled, so it was most likely too rare.
	if t := e.model.vectors.Training(); t.Dropped > 0 && strings.ContainsFunc(e.Word, unicode.IsDigit) {
		message += fmt.Sprintf(", which left out the rarest; `min_count` was %s", t.Options["min_count"])
	}
	return message
}

// Suggestions returns up to five of the model's words that are spelled nearly
// alike, or whose labels hold the word. It looks through the whole vocabulary.
func (e *UnknownWordError) Suggestions() []Key {
	if e.model == nil {
		return nil
	}
	words, _ := e.model.vectors.Suggest(e.Word, 5) // a closed model has none
	return e.model.keysOf(words)
}

// public turns the embedding's error about an unknown word into this package's.
func (m *Model) public(err error) error {
	if unknown, ok := errors.AsType[*embedding.UnknownWordError](err); ok {
		return &UnknownWordError{unknown.Word, m}
	}
	return err
}

// named puts the model's file before an error, if it has one that the error does not name yet.
func (m *Model) named(err error) error {
	if err == nil || m.Name == "" || strings.HasPrefix(err.Error(), m.Name+": ") {
		return err
	}
	return fmt.Errorf("%s: %w", m.Name, err)
}

// isUnknown reports whether an error is about a word that a model lacks.
func isUnknown(err error) bool { return errors.As(err, new(*UnknownWordError)) }
