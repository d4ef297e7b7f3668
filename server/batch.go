package server

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"net/http"
	"net/url"
	"reflect"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/parallel"
)

// call is an operation of the API. A lone request is a batch of one.
type call struct {
	about           string
	request, result reflect.Type
	// run answers the entries, none of which has failed yet.
	run func(ctx context.Context, m *served, entries []*entry)
}

func (c call) isDownload() bool { return c.result == reflect.TypeFor[download]() }

// entry is one request of a batch, and what came of it.
type entry struct {
	request any
	result  any
	err     error
}

// each makes a call that answers its requests apart, on all cores.
func each[Request, Result any](about string, answer func(*served, context.Context, *Request) (Result, error)) call {
	return call{about, reflect.TypeFor[Request](), reflect.TypeFor[Result](), func(ctx context.Context, m *served, entries []*entry) {
		parallel.For(0, len(entries), func(_, i int) {
			e := entries[i]
			if e.err = ctx.Err(); e.err == nil {
				e.result, e.err = answer(m, ctx, e.request.(*Request))
			}
		})
	}}
}

// ranking makes a call whose requests share a pass over the vectors.
func ranking[Request any](about string, answer func(*served, context.Context, []*Request) []wordloom.Answer) call {
	return batched(about, func(m *served, ctx context.Context, requests []*Request) (results [][]wordloom.Neighbor, errs []error) {
		for _, a := range answer(m, ctx, requests) {
			results, errs = append(results, a.Neighbors), append(errs, a.Err)
		}
		return results, errs
	})
}

// batched makes a call whose requests are answered together. Each has a result, or an error.
func batched[Request, Result any](about string, answer func(*served, context.Context, []*Request) ([]Result, []error)) call {
	return call{about, reflect.TypeFor[Request](), reflect.TypeFor[Result](), func(ctx context.Context, m *served, entries []*entry) {
		requests := make([]*Request, len(entries))
		for i, e := range entries {
			requests[i] = e.request.(*Request)
		}
		results, errs := answer(m, ctx, requests)
		for i, e := range entries {
			e.result, e.err = results[i], errs[i]
		}
	}}
}

// together halves a batch that fails, so that one query's bad option fails no other.
func together[Query any](ctx context.Context, answer func(context.Context, []Query) ([]wordloom.Answer, error), queries []Query) []wordloom.Answer {
	if len(queries) == 0 {
		return nil
	}
	answers, err := answer(ctx, queries)
	switch half := len(queries) / 2; {
	case err == nil:
		return answers
	case half == 0:
		return []wordloom.Answer{{Err: err}}
	default:
		return append(together(ctx, answer, queries[:half]), together(ctx, answer, queries[half:])...)
	}
}

// outcome is an entry that succeeded, in the answer to a batch.
type outcome struct {
	Result any `json:"result"`
}

func (s *server) serveCall(name string, c call) route {
	form := formOf(name, c.request)
	methods := []string{http.MethodGet, http.MethodPost}
	if c.isDownload() {
		methods = methods[:1]
	}
	return func(w http.ResponseWriter, r *http.Request) error {
		values, err := url.ParseQuery(r.URL.RawQuery)
		if err := cmp.Or(allow(w, r, methods...), err); err != nil {
			return err
		}
		slot, err := s.find(values.Get("model"))
		if err != nil {
			return err
		}
		values.Del("model")
		entries, isBatch, err := readEntries(w, r, form, values)
		if err != nil {
			return err
		}
		m, release := slot.acquire()
		defer release()
		if err := c.answer(r.Context(), m, entries); err != nil {
			return err
		}
		switch {
		case isBatch:
			return reply(w, outcomesOf(entries))
		case entries[0].err != nil:
			return explainWithSuggestions(entries[0].err)
		default:
			return reply(w, entries[0].result)
		}
	}
}

func readEntries(w http.ResponseWriter, r *http.Request, f form, values url.Values) (entries []*entry, isBatch bool, err error) {
	if r.Method != http.MethodPost {
		request, err := f.fromAddress(values)
		return []*entry{{request: request, err: err}}, false, nil
	}
	if len(values) > 0 {
		return nil, false, badRequest("a POST has its parameters in its body, and only model in its address")
	}
	body, err := readBody(w, r)
	if err != nil {
		return nil, false, err
	}
	objects := []jsontext.Value{body}
	if isBatch = body.Kind() == jsontext.KindBeginArray; isBatch {
		objects = nil
		_ = json.Unmarshal(body, &objects) // it is a sound array
	}
	if len(objects) > maxBatch {
		return nil, false, tooLarge("the batch has %d entries, and the limit is %d; send it in parts", len(objects), maxBatch)
	}
	for _, object := range objects {
		request, err := f.fromJSON(object)
		entries = append(entries, &entry{request: request, err: err})
	}
	return entries, isBatch, nil
}

// checked is a request that can be wrong, or past a limit, in ways that its form does not show.
type checked interface{ check() error }

// sized is a request that knows about how many numbers its answer will have.
type sized interface{ size(m *served) int }

// answer runs the sound entries, unless together they ask for too much.
func (c call) answer(ctx context.Context, m *served, entries []*entry) error {
	var sound []*entry
	numbers := 0
	for _, e := range entries {
		if request, ok := e.request.(checked); ok {
			e.err = request.check()
		}
		if e.err != nil {
			continue
		}
		sound = append(sound, e)
		if request, ok := e.request.(sized); ok {
			numbers += request.size(m)
		}
	}
	if err := checkAnswerSize(numbers); err != nil {
		return err
	}
	c.run(ctx, m, sound)
	return nil
}

func checkAnswerSize(numbers int) error {
	if numbers > maxNumbers {
		return tooLarge("the answer would be past the limit of %d numbers or %d words; ask for less at a time", maxNumbers, maxNumbers/resultSize)
	}
	return nil
}

// outcomesOf has no suggestions, since each takes a pass over the vocabulary.
func outcomesOf(entries []*entry) []any {
	outcomes := make([]any, len(entries))
	for i, e := range entries {
		outcomes[i] = outcome{e.result}
		if e.err != nil {
			outcomes[i] = explain(e.err)
		}
	}
	return outcomes
}
