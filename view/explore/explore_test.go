package explore

import (
	"context"
	"fmt"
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

// royals returns a model of [testenv.Royals], with a loss for each epoch.
func royals(t *testing.T, name string, seed int, loss ...float64) *wordloom.Model {
	words, vectors := testenv.Royals(seed)
	d := embedding.Data{Vocab: vocab.Of(words...), Dim: 4, Vectors: vectors, Training: embedding.Training{Kind: "skipgram", Loss: loss}}
	path := filepath.Join(t.TempDir(), name)
	testenv.Check(t, testenv.Must(embedding.New(d))(t).Save(t.Context(), path))
	m := testenv.Must(wordloom.Open(t.Context(), path))(t)
	t.Cleanup(func() { testenv.Check(t, m.Close()) })
	return m
}

// films returns a model of four series of ten films, each with viewers of its own.
func films(t *testing.T) *wordloom.Model {
	var log, labels strings.Builder
	log.WriteString("user,film\n")
	labels.WriteString("film,title,genres,year\n")
	for id := range 40 {
		series, part := id/10, id%10
		fmt.Fprintf(&labels, "%d,\"Film %d-%d, The\",%s,%d\n", id, series, part, []string{"Drama", "Comedy|Crime"}[series%2], 1990+part)
		for step := range 6 {
			fmt.Fprintf(&log, "u%d,%d\n", id, 10*series+(part+step)%10)
		}
	}
	o := wordloom.Options{Column: []string{"film"}, GroupBy: "user", Dim: 8, Labels: testenv.WriteFile(t, t.TempDir(), "films.csv", labels.String())}
	m := testenv.Must(wordloom.Train(t.Context(), wordloom.Reader(strings.NewReader(log.String())), o))(t)
	m.Name = "films.wl"
	return m
}

// notes returns an index of [testenv.Topics], and of one long text.
func notes(t *testing.T) *wordloom.Model {
	texts := append(slices.Collect(strings.Lines(testenv.Topics(300))), "The <b>unicorn</b> sleeps. "+strings.Repeat("t1w1 t1w2. ", 150)+"The end.")
	m := testenv.Must(wordloom.Index(t.Context(), wordloom.Texts(slices.Values(texts)), wordloom.Options{}))(t)
	m.Name = "notes.wl"
	return m
}

// trained returns a model with runs.
func trained(t *testing.T, name, text string) *wordloom.Model {
	o := wordloom.Options{Kind: "svd", Dim: 16, Runs: 5}
	m := testenv.Must(wordloom.Train(t.Context(), wordloom.Reader(strings.NewReader(text)), o))(t)
	m.Name = name
	return m
}

func serve(t *testing.T, models ...*wordloom.Model) (address string) {
	l := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	ctx, cancel := context.WithCancel(t.Context())
	var g errgroup.Group
	g.Go(func() error { return Serve(ctx, l, models, Config{Top: 600}) })
	t.Cleanup(func() { cancel(); testenv.Check(t, g.Wait()) })
	return "http://" + l.Addr().String()
}

func TestThePageLoadsNothingFromElsewhere(t *testing.T) {
	response := testenv.Must(http.Get(serve(t, royals(t, "a.wl", 0))))(t)
	defer response.Body.Close()
	if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != http.StatusOK || !strings.HasPrefix(policy, "default-src 'self'") {
		t.Errorf("got %s with the policy %q", response.Status, policy)
	}
}
