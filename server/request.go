package server

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
)

// form describes the struct of a request, which is filled alike from an address's
// parameters and from a JSON object.
type form struct {
	call   string
	typ    reflect.Type
	fields map[string]field
}

type field struct {
	reflect.StructField
	required bool
}

func formOf(call string, typ reflect.Type) form {
	f := form{call, typ, map[string]field{}}
	for _, member := range reflect.VisibleFields(typ) {
		name, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			f.fields[name] = field{member, options == ""}
		}
	}
	return f
}

func (f form) names() []string { return slices.Sorted(maps.Keys(f.fields)) }

// isWordList reports whether a request gives a type as a list of words. A [wordloom.Among]
// is one, so that no request can name a file of the server's.
func isWordList(t reflect.Type) bool {
	return t == reflect.TypeFor[[]string]() || t == reflect.TypeFor[*wordloom.Among]()
}

func setWordList(to reflect.Value, words []string) {
	if to.Kind() == reflect.Slice {
		to.Set(reflect.ValueOf(words))
	} else {
		to.Set(reflect.ValueOf(&wordloom.Among{Words: words}))
	}
}

// fill returns a pointer to a request that has the given values.
func fill[V any](f form, values map[string]V, set func(to reflect.Value, value V) bool) (any, error) {
	request := reflect.New(f.typ)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		field, known := f.fields[name]
		switch {
		case !known && name == "model":
			return nil, badRequest("a model is chosen in the address, as in /api/%s?model=NAME", f.call)
		case !known:
			return nil, badRequest("%s has no parameter %q; it takes: %s", f.call, name, strings.Join(f.names(), " "))
		}
		to := request.Elem().FieldByIndex(field.Index)
		if !set(to, values[name]) || !isInRange(name, to) {
			return nil, badRequest("the parameter %s must be %s", name, describe(name, to.Type()))
		}
	}
	var missing []string
	for name, field := range f.fields {
		if _, given := values[name]; field.required && !given {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		name := slices.Min(missing)
		return nil, badRequest("give the parameter %s, as %s", name, describe(name, f.fields[name].Type))
	}
	return request.Interface(), nil
}

// isInRange refuses a count of 0, which the library would take for its default.
func isInRange(name string, value reflect.Value) bool {
	return !value.CanInt() || value.Int() >= 1 && (name != "n" || value.Int() <= maxResults)
}

func describe(name string, t reflect.Type) string {
	if t.Kind() == reflect.Pointer && !isWordList(t) {
		t = t.Elem()
	}
	switch {
	case name == "n":
		return fmt.Sprintf("a number from 1 to %d", maxResults)
	case isWordList(t):
		return "a text, or a list of them"
	case t.Kind() == reflect.String:
		return "one text"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Int:
		return "a whole number from 1"
	case t.Kind() == reflect.Slice:
		return "a list of numbers"
	default:
		return "a number"
	}
}

// fromAddress keeps the bytes of texts as they are, and reads any other value as JSON.
func (f form) fromAddress(values url.Values) (any, error) {
	return fill(f, values, func(to reflect.Value, texts []string) bool {
		switch {
		case isWordList(to.Type()):
			setWordList(to, texts)
			return true
		case len(texts) != 1:
			return false
		case to.Kind() == reflect.String:
			to.SetString(texts[0])
			return true
		default:
			return json.Unmarshal([]byte(texts[0]), to.Addr().Interface()) == nil
		}
	})
}

// fromJSON takes a null for a value that is left out.
func (f form) fromJSON(object jsontext.Value) (any, error) {
	var members map[string]jsontext.Value
	if json.Unmarshal(object, &members) != nil {
		return nil, badRequest("a request must be a JSON object, with some of: %s", strings.Join(f.names(), " "))
	}
	maps.DeleteFunc(members, func(_ string, value jsontext.Value) bool { return value.Kind() == jsontext.KindNull })
	return fill(f, members, func(to reflect.Value, value jsontext.Value) bool {
		if !isWordList(to.Type()) {
			return json.Unmarshal(value, to.Addr().Interface()) == nil
		}
		words, ok := keysIn(value)
		setWordList(to, words)
		return ok
	})
}

// keysIn is wordsIn that also takes whole numbers, which the ids of items often are.
func keysIn(value jsontext.Value) (keys []string, ok bool) {
	if keys, ok = wordsIn(value); ok {
		return keys, true
	}
	values := []jsontext.Value{value}
	if value.Kind() == jsontext.KindBeginArray && json.Unmarshal(value, &values) != nil {
		return nil, false
	}
	keys = make([]string, len(values))
	for i, v := range values {
		if v.Kind() == jsontext.KindNumber && !strings.ContainsAny(string(v), ".eE") {
			keys[i] = string(v)
		} else if json.Unmarshal(v, &keys[i]) != nil {
			return nil, false
		}
	}
	return keys, true
}

// wordsIn reads a string, or a list of strings.
func wordsIn(value jsontext.Value) (words []string, ok bool) {
	if value.Kind() != jsontext.KindString {
		return words, json.Unmarshal(value, &words) == nil
	}
	words = make([]string, 1)
	return words, json.Unmarshal(value, &words[0]) == nil
}

// readBody returns a request's JSON.
func readBody(w http.ResponseWriter, r *http.Request) (jsontext.Value, error) {
	var (
		text []byte
		err  error
		body jsontext.Value
	)
	if r.ContentLength <= maxBody {
		text, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	}
	if _, past := errors.AsType[*http.MaxBytesError](err); past || r.ContentLength > maxBody {
		return nil, tooLarge("the body is longer than %d bytes; ask for less at a time", maxBody)
	}
	if err == nil {
		err = json.Unmarshal(text, &body)
	}
	if err != nil {
		return nil, badRequest("the body must be JSON: %v", err)
	}
	return body, nil
}
