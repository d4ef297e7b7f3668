package server

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/testenv"
)

func serveModel(t *testing.T, m *wordloom.Model) (address string) {
	s := httptest.NewServer(Handler(t.Context(), Config{}, wordloom.NewLive(m)))
	t.Cleanup(s.Close)
	return s.URL + "/api/"
}

func TestSearchAndPooling(t *testing.T) {
	texts := append([]string{"t1w1 t1w2 needle"}, strings.Split(testenv.Topics(300), "\n")...)
	address := serveModel(t, testenv.Must(wordloom.Index(t.Context(), wordloom.Texts(slices.Values(texts)), wordloom.Options{}))(t))
	expect(t, request{url: address + "search?text=needle&n=1"}, http.StatusOK, `[{"id":"1","score":`)
	expect(t, request{url: address + "search?text=needle&n=65&whole=true"}, http.StatusRequestEntityTooLarge, "limit")
	expect(t, request{url: address + "search", body: `[{},{"text":"needle"}]`}, http.StatusOK, `"status":400},{"result":[{"id":"1"`)
	mixed := `[{"text":"t2w1","n":1},{"text":"t2w1","n":-1},{"text":"needle","min_score":2},{"text":"needle","n":1}]`
	expect(t, request{url: address + "search", body: mixed}, http.StatusOK, `"status":400},{"result":[]},{"result":[{"id":"1"`)

	address = serveModel(t, royals(t, 0))
	expect(t, request{url: address + "search?text=king"}, http.StatusBadRequest, "index")
	expect(t, request{url: address + "vector?word=man+woman&pooling=mean"}, http.StatusOK, `"vector":[0.5,0.5,0,0]`)
	expect(t, request{url: address + "embed?text=man+woman&pooling=mean"}, http.StatusOK, `"vector":[0.5,0.5,0,0]`)
	expect(t, request{url: address + "similarity?a=man&b=king&pooling=max"}, http.StatusBadRequest, "pooling")
}

func TestPredict(t *testing.T) {
	lines := strings.Repeat("__label__good a lovely film\n__label__bad a dull film\n", 10)
	m := testenv.Must(wordloom.Train(t.Context(), wordloom.Reader(strings.NewReader(lines)), wordloom.Options{Kind: "classifier"}))(t)
	address := serveModel(t, m)
	expect(t, request{url: address + "predict?text=dull"}, http.StatusOK, `[{"label":"bad","probability":`)
	expect(t, request{url: address + "predict", body: `[{"text":"??"},{"text":"lovely"}]`}, http.StatusOK, `"status":404},{"result":[{"label":"good"`)
}
