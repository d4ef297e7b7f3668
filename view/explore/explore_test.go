package explore

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

// serve starts a server of two models of [testenv.Royals].
func serve(t *testing.T) (address string) {
	var models []*wordloom.Model
	for seed, name := range []string{"a.wl", "b c.bin"} {
		words, vectors := testenv.Royals(seed)
		d := embedding.Data{Vocab: vocab.Of(words...), Dim: 4, Vectors: vectors, Training: embedding.Training{Kind: "skipgram", Loss: []float64{2, 1.5, 1.4}}}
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

func TestThePageLoadsNothingFromElsewhere(t *testing.T) {
	response := testenv.Must(http.Get(serve(t)))(t)
	defer response.Body.Close()
	if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != http.StatusOK || !strings.HasPrefix(policy, "default-src 'self'") {
		t.Errorf("got %s with the policy %q", response.Status, policy)
	}
}
