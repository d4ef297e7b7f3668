package main

import (
	"cmp"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/view/explore"
)

func (a *app) exploreCommand() *cobra.Command {
	var (
		address string
		cfg     explore.Config
	)
	cmd := &cobra.Command{
		Use:     "explore MODEL...",
		Short:   "Look at models in a browser, and serve their vectors as JSON",
		Long:    "Serve a page with a map of the words, their neighbours and analogies, and a JSON API\nunder /api/. Ctrl-C stops it.",
		Example: "  wordloom explore wiki.wl\n  wordloom explore a.wl b.bin --addr 127.0.0.1:9000",
	}
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:7333", "the `host:port` to listen on; by default any free port if this is taken")
	flags := bind(cmd, &cfg)
	flags.flag("top", "map the `N` most frequent words; search covers them all (default 100000)")
	flags.flag("perplexity", perplexityHelp)
	flags.usual("seed")
	return a.command(cmd, 1, func(args []string) error {
		if err := cfg.Validate(); err != nil {
			return err
		}
		models, err := a.openAll(args)
		if err != nil {
			return err
		}
		l, err := listen(address, !cmd.Flags().Changed("addr"))
		if err != nil {
			return fmt.Errorf("%w; choose another --addr, such as 127.0.0.1:0 for any free port", err)
		}
		if !l.Addr().(*net.TCPAddr).IP.IsLoopback() {
			a.note("anyone who can reach %s can read these models", l.Addr())
		}
		if url := fmt.Sprintf("http://%s/", l.Addr()); a.json {
			err = a.printJSON(map[string]string{"url": url})
		} else {
			a.printf("%s\n", url)
			a.say("open that address in a browser; Ctrl-C stops the server")
		}
		if err = cmp.Or(err, a.out.Flush()); err != nil {
			return err
		}
		return explore.Serve(a.ctx, l, models, cfg)
	})
}

// listen takes an address without a host for loopback.
func listen(address string, anyPort bool) (net.Listener, error) {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		address = "127.0.0.1:" + port
	}
	l, err := net.Listen("tcp", address)
	if err != nil && anyPort {
		return net.Listen("tcp", "127.0.0.1:0")
	}
	return l, err
}
