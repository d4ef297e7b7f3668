package server

import (
	"encoding/json/jsontext"
	"net/http"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wordloom/wordloom"
)

type object = map[string]any

func (s *server) serveOpenAPI(w http.ResponseWriter, r *http.Request) error {
	if err := allow(w, r, http.MethodGet); err != nil {
		return err
	}
	return reply(w, s.describe())
}

// describe returns the API in OpenAPI 3.1, from the types of its requests and results.
func (s *server) describe() object {
	failed, openAIFailed := schemaFor[failure](), schemaFor[openAIFailure]()
	embeddings := operation("embeddings", "OpenAI's embeddings", content(schemaFor[embeddingsAnswer]()), openAIFailed)
	embeddings["requestBody"] = object{"required": true, "content": content(schemaFor[embeddingsRequest]())}
	healthz := operation("health", "Whether every model can be read", content(schemaFor[health]()), failed)
	healthz["security"] = []object{}
	paths := object{
		"/healthz":       object{"get": healthz},
		"/metrics":       object{"get": operation("metrics", "Metrics for Prometheus", object{"text/plain": object{}}, failed)},
		"/api/models":    object{"get": operation("models", "The models", content(schemaFor[[]modelEntry]()), failed)},
		"/v1/models":     object{"get": operation("openai_models", "OpenAI's list of models", content(schemaFor[openAIModels]()), openAIFailed)},
		"/v1/embeddings": object{"post": embeddings},
	}
	for name, c := range calls() {
		paths["/api/"+name] = c.describe(name)
	}
	description := object{"openapi": "3.1.0", "info": object{"title": "wordloom", "version": "1"}, "paths": paths}
	if s.Token != "" {
		description["components"] = object{"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}}
		description["security"] = []object{{"token": []string{}}}
	}
	return description
}

func (c call) describe(name string) object {
	id := strings.NewReplacer("/", "_", ".", "_").Replace(name)
	request, failed := schemaOf(c.request), schemaFor[failure]()
	if n := request.Properties["n"]; n != nil {
		n.Minimum, n.Maximum = new(1.0), new(float64(maxResults))
	}
	model := object{"name": "model", "in": "query", "schema": schemaFor[string]()}
	parameters := []object{model}
	form := formOf(name, c.request)
	for _, parameter := range form.names() {
		entry := object{"name": parameter, "in": "query", "required": form.fields[parameter].required}
		if t := form.fields[parameter].Type; t.Kind() == reflect.Slice && !isWordList(t) {
			entry["content"] = content(request.Properties[parameter])
		} else {
			entry["schema"] = request.Properties[parameter]
		}
		parameters = append(parameters, entry)
	}
	if c.isDownload() {
		get := operation(id, c.about, object{"text/csv": object{}}, failed)
		get["parameters"] = parameters
		return object{"get": get}
	}

	result := schemaOf(c.result)
	get := operation(id, c.about, content(result), failed)
	get["parameters"] = parameters
	succeeded := schemaFor[outcome]()
	succeeded.Properties["result"] = result.CloneSchemas()
	post := operation(id+"_post", c.about+"; a list of requests gives a list of outcomes",
		content(anyOf(result.CloneSchemas(), batchOf(anyOf(succeeded, failed.CloneSchemas())))), failed)
	post["parameters"] = []object{model}
	post["requestBody"] = object{"required": true, "content": content(anyOf(request, batchOf(request.CloneSchemas())))}
	return object{"get": get, "post": post}
}

func operation(id, summary string, answer object, failed *jsonschema.Schema) object {
	return object{"operationId": id, "summary": summary, "responses": object{
		"200":     object{"description": "The answer", "content": answer},
		"default": object{"description": "An error", "content": content(failed)},
	}}
}

func content(s *jsonschema.Schema) object { return object{"application/json": object{"schema": s}} }

func anyOf(choices ...*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: choices}
}

func batchOf(entry *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: entry, MaxItems: new(maxBatch)}
}

func schemaFor[T any]() *jsonschema.Schema { return schemaOf(reflect.TypeFor[T]()) }

func schemaOf(t reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[wordloom.Among](): {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[[]byte]():         {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[jsontext.Value](): {},
	}})
	if err != nil {
		panic(err) // a type has no form in JSON, which the tests would find
	}
	return schema
}
