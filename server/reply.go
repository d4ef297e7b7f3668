package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/wordloom/wordloom"
)

// failure is an error as the API reports it.
type failure struct {
	Message     string         `json:"error"`
	Status      int            `json:"status"`
	Suggestions []wordloom.Key `json:"suggestions,omitempty"`
}

func (f *failure) Error() string { return f.Message }

func failf(status int, format string, args ...any) *failure {
	return &failure{Status: status, Message: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) error {
	return failf(http.StatusBadRequest, format, args...)
}

func tooLarge(format string, args ...any) error {
	return failf(http.StatusRequestEntityTooLarge, format, args...)
}

// explain gives an error its status.
func explain(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	_, unknown := errors.AsType[*wordloom.UnknownWordError](err)
	switch {
	case unknown:
		return failf(http.StatusNotFound, "%v", err)
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return failf(http.StatusServiceUnavailable, "the request took more than %v; ask for less, or try again later", maxTime)
	case errors.Is(err, wordloom.ErrDamaged), errors.Is(err, wordloom.ErrChanged), errors.Is(err, wordloom.ErrClosed), errors.Is(err, wordloom.ErrMemory):
		return failf(http.StatusInternalServerError, "%v", err)
	default:
		return failf(http.StatusBadRequest, "%v", err)
	}
}

// explainWithSuggestions also looks through the vocabulary for near spellings of an unknown word.
func explainWithSuggestions(err error) *failure {
	f := explain(err)
	if unknown, ok := errors.AsType[*wordloom.UnknownWordError](err); ok {
		f.Suggestions = unknown.Suggestions()
	}
	return f
}

func (f *failure) write(w http.ResponseWriter, r *http.Request) {
	var body any = f
	if strings.HasPrefix(r.URL.Path, "/v1/") {
		body = openAIFailureOf(f)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(f.Status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has left
}

// download is an answer that is a CSV file.
type download func(io.Writer) error

func reply(w http.ResponseWriter, answer any) error {
	if write, isFile := answer.(download); isFile {
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", "attachment")
		_ = write(w) // it fails only if the client has left
		return nil
	}
	body, err := json.Marshal(answer)
	if err != nil {
		return failf(http.StatusInternalServerError, "the answer has no form in JSON: %v", err)
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(body, '\n')) // as above
	return nil
}
