package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/testenv"
)

func royals(t testing.TB, seed int) *wordloom.Model {
	words, vectors := testenv.Royals(seed)
	return testenv.Must(wordloom.New(words, vectors, nil))(t)
}

// running is a server of two models of [testenv.Royals]. It watches the first, at path.
type running struct {
	address, path string
	live          *wordloom.Live
	stop          func()
	ended         func() error
}

func serve(t *testing.T, cfg Config) running {
	path := filepath.Join(t.TempDir(), "a.wl")
	testenv.Check(t, royals(t, 0).Save(t.Context(), path))
	live := testenv.Must(wordloom.Watch(t.Context(), path))(t)
	other := royals(t, 1)
	other.Name = "b c.bin"
	cfg.Top = 1500
	l := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	ctx, cancel := context.WithCancel(t.Context())
	var g errgroup.Group
	g.Go(func() error { return Serve(ctx, l, cfg, live, wordloom.NewLive(other)) })
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		testenv.Check(t, cmp.Or(g.Wait(), live.Close()))
	})
	return running{"http://" + l.Addr().String(), path, live, cancel, g.Wait}
}

// request is a GET, or with a body a POST, unless it names its method.
type request struct{ method, url, host, token, body string }

func fetch(r request) (status int, body string, err error) {
	if r.body != "" {
		r.method = cmp.Or(r.method, http.MethodPost)
	}
	request, err := http.NewRequest(r.method, r.url, strings.NewReader(r.body))
	if err != nil {
		return 0, "", err
	}
	request.Host = r.host
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

func expect(t *testing.T, r request, status int, want string) {
	t.Helper()
	got, body, err := fetch(r)
	if err != nil || got != status || !strings.Contains(body, want) || status != http.StatusOK && !json.Valid([]byte(body)) {
		t.Errorf("%.90s %.60s: got %d %.300s, %v", r.url, r.body, got, body, err)
	}
}

func TestAPI(t *testing.T) {
	address := serve(t, Config{}).address
	list := func(entry string, n int) string { return "[" + strings.Repeat(entry+",", n-1) + entry + "]" }
	for _, c := range []struct {
		method, host, path, body string
		status                   int
		want                     string
	}{
		{path: "similar?word=qeen", status: 404, want: `"suggestions":[{"word":"queen"}]`},
		{path: "similar?word=man&n=0", status: 400, want: "from 1 to 1000"},
		{path: "similar?word=man&method=x", status: 400, want: "must be add or mul"},
		{path: "similar?word=man&minus=man", status: 400, want: "zero"},
		{path: "similar?wrod=man", status: 400, want: `no parameter \"wrod\"`},
		{path: "similar?word=%zz", status: 400, want: "escape"},
		{path: "similar?word=man&model=c", status: 404, want: "no model"},
		{path: "similar?word=" + strings.Repeat("a", maxAddress), status: 414},
		{path: "nothing", status: 404, want: "analogy"},
		{path: "models", method: "POST", status: 405},
		{path: "models", host: "example.test", status: 403},
		{path: "models", host: "localhost:1", want: `"name":"b c.bin","words":2009,"dim":4,"mapped":1500`},
		{path: "analogy?a=man&b=king&c=Woman&n=1&model=b+c.bin", want: `[{"word":"queen","score":0.9`},
		{path: "vector?word=king", want: `[{"word":"king","vector":[1,0,1,0]}]`},
		{path: "similarity?a=man&b=king", want: `"score":0.7071`},
		{path: "odd?word=man&word=king&word=woman", want: `[{"word":"woman"`},
		{path: "bias?x=king&y=queen&a=man&b=woman", want: `"effect_size":1.414`},
		{path: "axis?from=man&to=woman&word=queen", want: `[{"word":"man","score":-1},{"word":"queen","score":0.7071`},
		{path: "word?word=caf%E9", want: `"word_base64":"Y2Fm6Q==","label":"caf\\xe9","rank":8}`},
		{path: "complete?prefix=%EC%82%AD", want: `[{"word":"사과"},{"word":"삭제"}]`},
		{path: "complete?prefix=W199&n=2", want: `[{"word":"w199"},{"word":"w1990"}]`},
		{path: "map.csv?method=pca", want: "\n'=1+1,"},
		{path: "word?word=King%2B%2B", want: `"notes":["\"King++\" was read without`},
		{path: "map/words", want: `"names":[{"cluster":0,"size":`},
		{path: "map/places?method=pca&cluster=0", want: "[0,"},
		{path: "map/places?method=pca&region=[1,1,0,0]", want: "[]"},
		{path: "map/places?cluster=12", status: 400, want: "from 0 to 11"},
		{path: "map/places?region=[1]", status: 400, want: "four numbers"},
		{path: "map/places?where=a=b", status: 400, want: "needs a model with labels"},
		{path: "map/column?name=genres", status: 400, want: "no column"},
		{path: "changes?since=b+c.bin&word=w7", want: `[{"word":"w7","change":`},
		{path: "changes?since=c", status: 404, want: "no model"},
		{path: "document?id=king", status: 400, want: "no index"},
		{path: "similar", status: 400, want: "give the parameter word"},
		{path: "bias", status: 400, want: "give the parameter a,"},
		{path: "similarity?a=man&a=king&b=king", status: 400, want: "a must be one text"},
		{path: "similar?word=king&among=queen&among=w1&n=1&model=a", want: `[{"word":"queen","score":0.`},
		{path: "similar", body: `{"word":["king","woman"],"minus":"man","n":1,"top":null}`, want: `[{"word":"queen","score":0.9`},
		{path: "similar", body: `{"vector":[0,2,2,0],"n":1}`, want: `[{"word":"queen"`},
		{path: "similar", body: `{"word":["king",17]}`, status: 404, want: `\"17\" is not in the model`},
		{path: "similar", body: `{"word":1.5}`, status: 400, want: "word must be a text"},
		{path: "similar", body: `{"word":"king","among":[]}`, want: `[]`},
		{path: "similar", body: `{"word":"king","among":{"file":"words.txt"}}`, status: 400, want: "among must be a text, or a list"},
		{path: "similar", body: `{"word":"king","n":"3"}`, status: 400, want: "from 1 to 1000"},
		{path: "similar", body: `{"word":"king","model":"a.wl"}`, status: 400, want: "?model=NAME"},
		{path: "similar?n=3", body: `{"word":"king"}`, status: 400, want: "in its body"},
		{path: "similar", body: `{"word":`, status: 400, want: "must be JSON"},
		{path: "similar", body: `"king"`, status: 400, want: "must be a JSON object"},
		{path: "similar", body: ` [ ] `, want: "[]"},
		{path: "similar", body: list(`{"word":"king"}`, maxBatch+1), status: 413, want: "2048"},
		{path: "similar", body: list(`{"word":"king","n":1000}`, 1000), status: 413, want: "past the limit"},
		{path: "similar", body: `{"word":` + list(`"king"`, maxWords+1) + `}`, status: 413, want: "200"},
		{path: "tokenize", body: `{"text":"Man and Woman"}`, want: `["man","and","woman"]`},
		{path: "tokenize", body: `{"text":""}`, want: `[]`},
		{path: "embed", body: `{"text":["king","?"]}`, want: `{"id":"2","vector":null}]`},
		{path: "recommend", body: `[{"items":["king","knave"],"among":"queen"},{"where":"year<2000"}]`, want: `"unknown":["knave"]}]},{"error":`},
		{path: "next?text=man", status: 400},
		{path: "map.csv", body: "{}", status: 405},
	} {
		expect(t, request{method: c.method, url: address + "/api/" + c.path, host: c.host, body: c.body}, max(http.StatusOK, c.status), c.want)
	}
	expect(t, request{url: address + "/"}, http.StatusNotFound, "/openapi.json")
}

func TestABadEntryFailsAlone(t *testing.T) {
	address := serve(t, Config{}).address
	_, alone, err := fetch(request{url: address + "/api/similar?word=king"})
	testenv.Check(t, err)
	_, body, err := fetch(request{url: address + "/api/similar", body: `[{"word":"king"},{"word":"qeen"},7,{"word":"king","method":"x"},{"word":"king"}]`})
	var outcomes []struct {
		Result json.RawMessage
		Status int
	}
	testenv.Check(t, cmp.Or(err, json.Unmarshal([]byte(body), &outcomes)))
	var got []string
	for _, o := range outcomes {
		got = append(got, cmp.Or(string(o.Result), fmt.Sprint(o.Status)))
	}
	alone = strings.TrimSpace(alone)
	if !slices.Equal(got, []string{alone, "404", "400", "400", alone}) {
		t.Errorf("got %s", body)
	}
}

func TestBatchedSearchesGetTheirOwnAnswers(t *testing.T) {
	address := serve(t, Config{}).address
	var g errgroup.Group
	for i := range 60 {
		url := fmt.Sprintf("%s/api/similar?word=w%d&n=%d", address, i, 1+i%3)
		var alone, together []struct{ Word string }
		ask := func(into any) error {
			_, body, err := fetch(request{url: url})
			return cmp.Or(err, json.Unmarshal([]byte(body), into))
		}
		testenv.Check(t, ask(&alone))
		g.Go(func() error {
			for range 10 {
				if err := ask(&together); err != nil || !slices.Equal(alone, together) {
					return fmt.Errorf("%s gave %v and then %v: %w", url, alone, together, err)
				}
			}
			return nil
		})
	}
	testenv.Check(t, g.Wait())
}

func FuzzRequests(f *testing.F) {
	f.Add("similar", "word=king&n=3&vector=[1,2]", `[{"word":["king"],"among":["w1"],"vector":[1,0,0,0]},null]`)
	f.Add("axis", "from=man&to=man", `{"from":"man","to":"woman","word":"w1"}`)
	handler := Handler(f.Context(), Config{Top: 50}, wordloom.NewLive(royals(f, 0)))
	f.Fuzz(func(t *testing.T, call, query, body string) {
		get, post := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		get.URL.RawQuery = query
		for _, r := range []*http.Request{get, post} {
			r.URL.Path = "/api/" + call
			w := httptest.NewRecorder()
			handler.ServeHTTP(w, r)
			if w.Code >= http.StatusInternalServerError || call != "map.csv" && !json.Valid(w.Body.Bytes()) {
				t.Errorf("got %d %s", w.Code, w.Body)
			}
		}
	})
}
