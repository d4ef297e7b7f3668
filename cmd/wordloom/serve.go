package main

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/server"
)

// tokenVariable holds the token, since anyone on the machine can read a flag.
const tokenVariable = "WORDLOOM_TOKEN"

func (a *app) serveCommand() *cobra.Command {
	var (
		address string
		cfg     server.Config
	)
	cmd := &cobra.Command{
		Use:   "serve MODEL...",
		Short: "Answer queries over HTTP",
		Long: "Serve the JSON API, which /openapi.json describes, with OpenAI's /v1/embeddings, /healthz\n" +
			"and /metrics. A model that is renamed over its file is picked up. If " + tokenVariable + "\n" +
			"is set, requests need it as a bearer token. SIGTERM finishes the requests in flight.",
		Example: "  wordloom serve wiki.wl\n  " + tokenVariable + "=secret wordloom serve a.wl b.wl --addr 0.0.0.0:7333",
	}
	cmd.Flags().StringVar(&address, "addr", defaultAddress, "the `host:port` to listen on")
	bind(cmd, &cfg).flag("max_requests", "answer 429 when `N` requests are in flight (default 512)")
	return a.command(cmd, 1, func(args []string) error {
		token, isSet := os.LookupEnv(tokenVariable)
		if cfg.Token = strings.TrimSpace(token); isSet && cfg.Token == "" {
			return usagef("%s is empty; give it a token, or unset it to serve without one", tokenVariable)
		}
		if err := cfg.Validate(); err != nil {
			return err
		}
		var models []*wordloom.Live
		for _, path := range args {
			live, err := wordloom.Watch(a.ctx, path)
			if err != nil {
				return err
			}
			defer live.Close()
			models = append(models, live)
		}
		l, err := a.listen(address, false, cfg)
		if err != nil {
			return err
		}
		if !a.json {
			m, release := models[0].Acquire()
			a.say("/openapi.json lists the calls; try http://%s/api/%s", l.Addr(), firstCall(m))
			release()
		}
		return server.Serve(a.ctx, l, cfg, models...)
	})
}

// firstCall returns a call of the API that suits a model.
func firstCall(m *wordloom.Model) string {
	first, _ := m.Words(1) // it has been verified
	word := url.QueryEscape(strings.Join(first, ""))
	switch {
	case m.Embedding().HasDocuments():
		return "search?text=some+words"
	case len(m.Classes()) > 0:
		return "predict?text=" + word
	case m.Embedding().Training().Items:
		return "recommend?items=" + word
	}
	return "similar?word=" + word
}

const defaultAddress = "127.0.0.1:7333"

// listen prints the address that it listens on. One without a host is on loopback.
func (a *app) listen(address string, anyPort bool, cfg server.Config) (net.Listener, error) {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		address = "127.0.0.1:" + port
	}
	l, err := net.Listen("tcp", address)
	if err != nil && anyPort {
		l, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --addr, such as 127.0.0.1:0 for any free port", err)
	}
	if !l.Addr().(*net.TCPAddr).IP.IsLoopback() && cfg.Token == "" {
		a.note("anyone who can reach %s can read these models", l.Addr())
	}
	if url := fmt.Sprintf("http://%s/", l.Addr()); a.json {
		err = a.printJSON(map[string]string{"url": url})
	} else {
		a.printf("%s\n", url)
	}
	if err != nil {
		return nil, err
	}
	return l, a.out.Flush()
}
