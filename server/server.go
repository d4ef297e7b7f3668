// Package server answers queries over HTTP, as docs/server.md describes.
package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/view/project"
)

// Limits on a request.
const (
	maxAddress = 32 << 10 // bytes
	maxBody    = 4 << 20  // bytes
	maxBatch   = 2048
	maxWords   = 200
	maxResults = 1000
	maxNumbers = 1 << 22 // in an answer, where a word with its score counts as resultSize
	resultSize = 16
	maxTime    = 30 * time.Second
)

const (
	defaultMaxRequests = 512
	defaultTop         = 100_000
)

// Config says how to serve. A zero field takes its default.
type Config struct {
	// Token, if set, must come with every request but those for /healthz, as a bearer token.
	Token string `json:"-"`
	// MaxRequests is how many requests may be in flight, by default 512. More get a 429.
	MaxRequests int `json:"max_requests,omitzero"`
	// Top is how many of the most frequent words a map has, by default 100,000.
	Top int `json:"top,omitzero"`
	// Clusters, Perplexity and Seed are as in a [wordloom.Map].
	Clusters   int     `json:"clusters,omitzero"`
	Perplexity float64 `json:"perplexity,omitzero"`
	Seed       uint64  `json:"seed,omitzero"`
	// Page, if set, serves the addresses that the API does not.
	Page http.Handler `json:"-"`
}

// Validate reports an option that cannot be used.
func (c Config) Validate() error {
	return cmp.Or(option.InRange("max_requests", c.MaxRequests, 0, 1<<20), option.InRange("top", c.Top, 0, 1<<30),
		option.InRange("clusters", c.Clusters, 0, maxResults), option.Blame(c.tsne().Validate()))
}

func (c Config) tsne() project.TSNEConfig {
	return project.TSNEConfig{Perplexity: c.Perplexity, Seed: c.Seed}
}

type server struct {
	Config
	slots    []*slot
	routes   map[string]route
	metrics  *metrics
	inFlight atomic.Int64
}

// route answers one address. An error is reported as JSON.
type route func(w http.ResponseWriter, r *http.Request) error

// Handler answers from one or more models, of which the first is the default.
// Its background work, which draws maps, ends with ctx.
func Handler(ctx context.Context, cfg Config, models ...*wordloom.Live) http.Handler {
	cfg.MaxRequests = cmp.Or(cfg.MaxRequests, defaultMaxRequests)
	cfg.Top = cmp.Or(cfg.Top, defaultTop)
	s := &server{Config: cfg}
	s.slots = s.newSlots(ctx, models)
	s.metrics = newMetrics(s)
	s.routes = map[string]route{
		"/healthz":       s.serveHealth,
		"/metrics":       s.metrics.serve,
		"/openapi.json":  s.serveOpenAPI,
		"/api/models":    s.serveModels,
		"/v1/models":     s.serveOpenAIModels,
		"/v1/embeddings": s.serveEmbeddings,
	}
	for name, c := range calls() {
		s.routes["/api/"+name] = s.serveCall(name, c)
	}
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	path, start := r.URL.Path, time.Now()
	serve, known := s.routes[path]
	if !known {
		path, serve = "other", s.serveOther
	}
	status := http.StatusOK
	if err := s.admit(w, r, serve); err != nil {
		f := explain(err)
		status = f.Status
		f.write(w, r)
	}
	s.metrics.count(path, status, time.Since(start))
}

// admit serves a request that is allowed and within the limits. Health and
// metrics are answered however busy the server is.
func (s *server) admit(w http.ResponseWriter, r *http.Request, serve route) error {
	switch {
	case r.URL.Path == "/healthz":
		return serve(w, r)
	case !s.isAuthorized(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		return failf(http.StatusUnauthorized, "the token is missing or wrong; send the header Authorization: Bearer TOKEN")
	case r.URL.Path == "/metrics":
		return serve(w, r)
	case len(r.URL.RawQuery) > maxAddress:
		return failf(http.StatusRequestURITooLong, "the address is longer than %d bytes; ask for less at a time, or by POST", maxAddress)
	}
	defer s.inFlight.Add(-1)
	if s.inFlight.Add(1) > int64(s.MaxRequests) {
		w.Header().Set("Retry-After", "1")
		return failf(http.StatusTooManyRequests, "%d requests are in flight, which is the limit; try again, or send them as a batch", s.MaxRequests)
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxTime)
	defer cancel()
	return serve(w, r.WithContext(ctx))
}

// isAuthorized compares hashes, so that its time tells nothing of the token, not even its length.
func (s *server) isAuthorized(r *http.Request) bool {
	if s.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// allow refuses other methods than those listed. GET brings HEAD with it.
func allow(w http.ResponseWriter, r *http.Request, methods ...string) error {
	for _, method := range methods {
		if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
			return nil
		}
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	return failf(http.StatusMethodNotAllowed, "this address takes only %s", strings.Join(methods, " or "))
}

func (s *server) serveOther(w http.ResponseWriter, r *http.Request) error {
	if name, isAPI := strings.CutPrefix(r.URL.Path, "/api/"); isAPI {
		return failf(http.StatusNotFound, "there is no call %q; choose from models, %s", name, strings.Join(callNames(), ", "))
	}
	if s.Page == nil {
		return failf(http.StatusNotFound, "there is nothing at this address; /openapi.json lists the calls")
	}
	if err := allow(w, r, http.MethodGet); err != nil {
		return err
	}
	s.Page.ServeHTTP(w, r)
	return nil
}

// Serve serves on l until ctx ends, and then finishes the requests in flight. On
// a loopback address, and without a token, it refuses other host names, by which a
// foreign page could otherwise reach it.
func Serve(ctx context.Context, l net.Listener, cfg Config, models ...*wordloom.Live) error {
	handler := Handler(ctx, cfg, models...)
	if host, _, _ := net.SplitHostPort(l.Addr().String()); isLoopback(host) && cfg.Token == "" {
		handler = localOnly(handler)
	}
	s := &http.Server{
		Handler: handler, MaxHeaderBytes: 4 * maxAddress,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: maxTime, WriteTimeout: 2 * maxTime, IdleTimeout: 2 * time.Minute,
	}
	drained := make(chan error, 1)
	defer context.AfterFunc(ctx, func() { drained <- s.Shutdown(context.WithoutCancel(ctx)) })() // the timeouts bound it
	if err := s.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return <-drained
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isLoopback((&url.URL{Host: r.Host}).Hostname()) {
			next.ServeHTTP(w, r)
		} else {
			failf(http.StatusForbidden, "this server answers only to localhost; to serve others, give it a token or another address").write(w, r)
		}
	})
}
