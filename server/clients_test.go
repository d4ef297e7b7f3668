package server

import (
	"cmp"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestOpenAIsOwnClient(t *testing.T) {
	address := serve(t, Config{Token: "secret"}).address
	_, king, err := fetch(request{url: address + "/api/embed?text=King", token: "secret"})
	testenv.Check(t, err)
	testenv.Python(t, "openai", "-c", `
import json, sys, openai
client = openai.OpenAI(base_url=sys.argv[1] + "/v1", api_key="secret", http_client=openai.DefaultHttpxClient(trust_env=False))
assert [m.id for m in client.models.list()] == ["a.wl", "b c.bin"]
for more in {}, {"encoding_format": "float"}, {"dimensions": 4, "user": "u"}:
    answer = client.embeddings.create(model="a", input=["King", "?", "man and woman"], **more)
    king, empty, both = (d.embedding for d in answer.data)
    assert max(abs(a - b) for a, b in zip(king, json.loads(sys.argv[2])[0]["vector"], strict=True)) < 1e-6
    assert empty == [0] * 4 and abs(sum(x * x for x in both) - 1) < 1e-5
    assert (answer.model, answer.usage.prompt_tokens, answer.data[2].index) == ("a.wl", 4, 2)
for error, key, request in (
    (openai.NotFoundError, "secret", {"model": "c", "input": "king"}),
    (openai.BadRequestError, "secret", {"model": "a", "input": [1, 2]}),
    (openai.BadRequestError, "secret", {"model": "a", "input": "king", "dimensions": 2}),
    (openai.AuthenticationError, "wrong", {"model": "a", "input": "king"}),
):
    try:
        client.with_options(api_key=key).embeddings.create(**request)
        sys.exit(f"no error for {request}")
    except error as e:
        assert e.body["message"]
`, address, king)
}

func TestTheDescriptionIsOpenAPI(t *testing.T) {
	_, description, err := fetch(request{url: serve(t, Config{Token: "secret"}).address + "/openapi.json", token: "secret"})
	testenv.Check(t, err)
	testenv.Python(t, "openapi_spec_validator", "-c", "import json, sys, openapi_spec_validator as v; v.validate(json.load(open(sys.argv[1])))",
		testenv.WriteFile(t, t.TempDir(), "openapi.json", description))
}

func TestRequestsAndAnswersFitTheDescription(t *testing.T) {
	address := serve(t, Config{}).address
	type body struct {
		Content map[string]struct{ Schema *jsonschema.Schema }
	}
	var description struct {
		Paths map[string]struct {
			Post struct {
				RequestBody body
				Responses   map[string]body
			}
		}
	}
	_, text, err := fetch(request{url: address + "/openapi.json"})
	testenv.Check(t, cmp.Or(err, json.Unmarshal([]byte(text), &description)))
	fits := func(b body, text string) error {
		var value any
		testenv.Check(t, json.Unmarshal([]byte(text), &value))
		return testenv.Must(b.Content["application/json"].Schema.Resolve(nil))(t).Validate(value)
	}
	for path, sent := range map[string]string{
		"/api/similar":    `[{"word":["king"],"among":["queen"]},{"word":["qeen"]},{"word":["w1"],"n":1000}]`,
		"/api/analogy":    `{"a":"man","b":"king","c":"woman"}`,
		"/api/vector":     `{"word":["king and queen"]}`,
		"/api/embed":      `{"text":["king","?"]}`,
		"/api/word":       `{"word":"king"}`,
		"/api/similarity": `{"a":"man","b":"king"}`,
		"/api/senses":     `{"word":"w1","sentence":"w1 w2"}`,
		"/api/complete":   `{"prefix":"caf"}`,
		"/api/map":        `{"method":"pca"}`,
		"/v1/embeddings":  `{"input":"king"}`,
	} {
		post := description.Paths[path].Post
		status, answer, err := fetch(request{url: address + path, body: sent})
		if err := cmp.Or(err, fits(post.RequestBody, sent), fits(post.Responses["200"], answer)); err != nil || status != http.StatusOK {
			t.Errorf("%s: got %d %.200s: %v", path, status, answer, err)
		}
	}
	if fits(description.Paths["/api/analogy"].Post.RequestBody, `{"a":"man"}`) == nil {
		t.Error("the description lets an analogy lack two words")
	}
}
