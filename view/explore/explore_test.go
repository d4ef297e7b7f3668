package explore

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

// serve starts a server of two models. In both, man : king = woman : queen.
func serve(t *testing.T) (address string) {
	var models []*wordloom.Model
	for seed, name := range []string{"a.wl", "b c.bin"} {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		d := embedding.Data{
			Vocab: vocab.Of("man", "woman", "king", "queen", "사과", "삭제", "<script>alert(1)</script>", "caf\xe9", "=1+1"), Dim: 4,
			Vectors:  []float32{1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0},
			Training: embedding.Training{Kind: "skipgram", Loss: []float64{2, 1.5, 1.4}},
		}
		for i := range 2000 {
			d.Vocab.Add(fmt.Sprint("w", i), 1)
		}
		for len(d.Vectors) < 4*d.Vocab.Len() {
			d.Vectors = append(d.Vectors, r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5, 1)
		}
		path := filepath.Join(t.TempDir(), name)
		testenv.Check(t, testenv.Must(embedding.New(d))(t).Save(t.Context(), path))
		m := testenv.Must(wordloom.Open(t.Context(), path))(t)
		t.Cleanup(func() { testenv.Check(t, m.Close()) })
		models = append(models, m)
	}
	l := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	ctx, cancel := context.WithCancel(t.Context())
	var g errgroup.Group
	g.Go(func() error { return Serve(ctx, l, models, Config{Top: 1500}) })
	t.Cleanup(func() { cancel(); testenv.Check(t, g.Wait()) })
	return "http://" + l.Addr().String()
}

func fetch(method, url, host string) (status int, body string, err error) {
	request, err := http.NewRequest(method, url, nil)
	if err != nil {
		return 0, "", err
	}
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

func TestAPI(t *testing.T) {
	address := serve(t)
	for _, c := range []struct {
		method, host, path string
		status             int
		want               string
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
		{path: "axis?from=man&to=woman&word=queen", want: `[{"word":"man","score":-1},{"word":"queen","score":0.7071`},
		{path: "word?word=caf%E9", want: `"word_base64":"Y2Fm6Q==","label":"caf\\xe9","rank":8,"count":1}`},
		{path: "complete?prefix=%EC%82%AD", want: `[{"word":"사과"},{"word":"삭제"}]`},
		{path: "complete?prefix=W199&n=2", want: `[{"word":"w199"},{"word":"w1990"}]`},
		{path: "map.csv?method=pca", want: "\n'=1+1,"},
	} {
		status, body, err := fetch(c.method, address+"/api/"+c.path, c.host)
		var answer struct{ Error string }
		if isError := json.Unmarshal([]byte(body), &answer) == nil && answer.Error != ""; err != nil ||
			status != max(200, c.status) || !strings.Contains(body, c.want) || isError != (c.status > 0) {
			t.Errorf("%.60s: got %d %.200s, %v", c.path, status, body, err)
		}
	}
}

func TestBatchedSearchesGetTheirOwnAnswers(t *testing.T) {
	address := serve(t)
	var g errgroup.Group
	for i := range 60 {
		url := fmt.Sprintf("%s/api/similar?word=w%d&n=%d", address, i, 1+i%3)
		var alone, together []struct{ Word string }
		ask := func(into any) error {
			_, body, err := fetch("", url, "")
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
