// Package explore serves a page for looking at models, over the API of package server.
package explore

import (
	"context"
	"embed"
	"io/fs"
	"net"
	"net/http"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/server"
)

//go:embed static
var static embed.FS

// Config says how to serve the page.
type Config struct {
	server.Config
	// Framed lets another page, such as a notebook, show this one in a frame.
	Framed bool `json:"-"`
}

// Serve serves the page and the API on l, until ctx ends.
func Serve(ctx context.Context, l net.Listener, models []*wordloom.Model, cfg Config) error {
	files, _ := fs.Sub(static, "static") // the name is valid
	page := http.FileServerFS(files)
	policy := "default-src 'self'"
	if !cfg.Framed {
		policy += "; frame-ancestors 'none'"
	}
	cfg.Page = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		page.ServeHTTP(w, r)
	})
	var lives []*wordloom.Live
	for _, m := range models {
		lives = append(lives, wordloom.NewLive(m))
	}
	return server.Serve(ctx, l, cfg.Config, lives...)
}
