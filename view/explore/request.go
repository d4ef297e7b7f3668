package explore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom"
)

// failure is an error as the API reports it.
type failure struct {
	status      int
	Message     string         `json:"error"`
	Suggestions []wordloom.Key `json:"suggestions,omitempty"`
}

func (f *failure) Error() string { return f.Message }

func failf(status int, format string, args ...any) *failure {
	return &failure{status: status, Message: fmt.Sprintf(format, args...)}
}

func fail(w http.ResponseWriter, f *failure) { reply(w, f.status, f) }

func reply(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v) // it fails only if the client has left
}

// request is a call's parameters. The first fault in them is kept in err.
type request struct {
	*served
	ctx    context.Context
	values url.Values
	err    error
}

func (r *request) wrong(format string, args ...any) {
	if r.err == nil {
		r.err = failf(http.StatusBadRequest, format, args...)
	}
}

func (r *request) words(name string, least int) []string {
	words := r.values[name]
	if len(words) < least || len(words) > maxWords {
		r.wrong("the parameter %s is given %d times, but must be from %d to %d", name, len(words), least, maxWords)
	}
	return words
}

func (r *request) word(name string) string {
	if len(r.values[name]) != 1 {
		r.wrong("give the parameter %s once", name)
	}
	return r.values.Get(name)
}

func (r *request) number(name string, usual, most int) int {
	if !r.values.Has(name) {
		return usual
	}
	n, err := strconv.Atoi(r.word(name))
	if err != nil || n < 1 || n > most {
		r.wrong("the parameter %s must be a number from 1 to %d", name, most)
	}
	return n
}

// download is an answer that is a CSV file.
type download func(io.Writer) error

func (s *server) serveAPI(w http.ResponseWriter, r *http.Request, name string) {
	ctx, cancel := context.WithTimeout(r.Context(), maxTime)
	defer cancel()
	call := &request{ctx: ctx}
	answer, err := s.answer(call, name, r.URL.RawQuery)
	if err != nil {
		fail(w, call.explain(err))
	} else if write, isFile := answer.(download); isFile {
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", `attachment; filename="map.csv"`)
		_ = write(w) // as in reply
	} else {
		reply(w, http.StatusOK, answer)
	}
}

func (s *server) answer(r *request, name, query string) (_ any, err error) {
	if name == "models" {
		return s.list(), nil
	}
	call, known := calls[name]
	if !known {
		return nil, failf(http.StatusNotFound, "there is no call %q; choose from models, %s", name, strings.Join(slices.Sorted(maps.Keys(calls)), ", "))
	}
	if r.values, err = url.ParseQuery(query); err != nil {
		return nil, err
	}
	for parameter := range r.values {
		if parameter != "model" && !slices.Contains(strings.Fields(call.parameters), parameter) {
			r.wrong("%s has no parameter %q; it takes: model %s", name, parameter, call.parameters)
		}
	}
	chosen := r.values.Get("model")
	i := slices.IndexFunc(s.models, func(m *served) bool { return chosen == "" || m.name == chosen })
	if i < 0 {
		return nil, failf(http.StatusNotFound, "there is no model %q; /api/models lists them", chosen)
	}
	r.served = s.models[i]
	run := call.parse(r)
	if r.err != nil {
		return nil, r.err
	}
	return run()
}

func (r *request) explain(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	f := failf(http.StatusBadRequest, "%v", err)
	if unknown, ok := errors.AsType[*wordloom.UnknownWordError](err); ok {
		f.status = http.StatusNotFound
		f.Suggestions = unknown.Suggestions()
	} else if r.ctx.Err() != nil {
		f = failf(http.StatusServiceUnavailable, "the request took more than %v; ask for less, or try again later", maxTime)
	} else if errors.Is(err, wordloom.ErrDamaged) || errors.Is(err, wordloom.ErrChanged) || errors.Is(err, wordloom.ErrClosed) {
		f.status = http.StatusInternalServerError
	}
	return f
}
