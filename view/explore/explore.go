// Package explore serves a page for looking at models, and the JSON API behind
// it, which docs/explore.md describes.
package explore

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/view/project"
)

// defaultTop is how many words a map shows.
const defaultTop = 100_000

// Limits on a request.
const (
	maxAddress   = 32 << 10 // bytes
	maxWords     = 200
	maxNeighbors = 1000
	maxTime      = 30 * time.Second
)

// Config says how to map the words. A zero field takes its default.
type Config struct {
	// Top is how many of the most frequent words are mapped, by default 100,000.
	Top int `json:"top,omitzero"`
	// Perplexity and Seed are as in a [wordloom.Map].
	Perplexity float64 `json:"perplexity,omitzero"`
	Seed       uint64  `json:"seed,omitzero"`
	// Framed lets another page, such as a notebook, show this one in a frame.
	Framed bool `json:"-"`
}

// Validate reports an option that cannot be used.
func (c Config) Validate() error { return option.Blame(c.tsne().Validate()) }

func (c Config) tsne() project.TSNEConfig {
	return project.TSNEConfig{Perplexity: c.Perplexity, Seed: c.Seed}
}

//go:embed static
var static embed.FS

type server struct{ models []*served }

// served is a model with what the server keeps for it.
type served struct {
	*wordloom.Model
	name      string
	searcher  *searcher
	completer func() (*completer, error)
	atlas     func() (*atlas, error)
	mapped    int
}

// Handler serves the page and the API. Its background work ends with ctx.
func Handler(ctx context.Context, models []*wordloom.Model, cfg Config) http.Handler {
	s := &server{}
	names := wordloom.Names(models...)
	for i, m := range models {
		top := min(m.Len(), cmp.Or(cfg.Top, defaultTop))
		s.models = append(s.models, &served{
			Model: m, name: names[i], searcher: newSearcher(ctx, m), mapped: top,
			completer: sync.OnceValues(func() (*completer, error) { return newCompleter(m) }),
			atlas:     sync.OnceValues(func() (*atlas, error) { return newAtlas(ctx, m.Embedding(), top, cfg.tsne()) }),
		})
	}
	files, _ := fs.Sub(static, "static") // the name is valid
	page := http.FileServerFS(files)
	policy := "default-src 'self'"
	if !cfg.Framed {
		policy += "; frame-ancestors 'none'"
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		name, isAPI := strings.CutPrefix(r.URL.Path, "/api/")
		_, missing := fs.Stat(files, cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "."))
		switch {
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			fail(w, failf(http.StatusMethodNotAllowed, "only GET is served; put the parameters in the address"))
		case len(r.URL.RawQuery) > maxAddress:
			fail(w, failf(http.StatusRequestURITooLong, "the address is longer than %d bytes; ask for less at a time", maxAddress))
		case isAPI:
			s.serveAPI(w, r, name)
		case missing != nil:
			fail(w, failf(http.StatusNotFound, "there is no such page"))
		default:
			page.ServeHTTP(w, r)
		}
	})
}

// Serve serves on l until ctx ends. On a loopback address it refuses other host
// names, by which a foreign page could otherwise reach it.
func Serve(ctx context.Context, l net.Listener, models []*wordloom.Model, cfg Config) error {
	handler := Handler(ctx, models, cfg)
	if host, _, _ := net.SplitHostPort(l.Addr().String()); isLoopback(host) {
		handler = localOnly(handler)
	}
	s := &http.Server{
		Handler: handler, ReadTimeout: 10 * time.Second, WriteTimeout: 2 * maxTime, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = s.Close() })()
	if err := s.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isLoopback((&url.URL{Host: r.Host}).Hostname()) {
			next.ServeHTTP(w, r)
		} else {
			fail(w, failf(http.StatusForbidden, "this server answers only to localhost; to serve others, start it with `addr`"))
		}
	})
}
