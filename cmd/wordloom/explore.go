package main

import (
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
	cmd.Flags().StringVar(&address, "addr", defaultAddress, "the `host:port` to listen on; by default any free port if this is taken")
	flags := bind(cmd, &cfg.Config)
	flags.flag("top", "map the `N` most frequent words; search covers them all (default 100000)")
	flags.flag("clusters", clustersHelp)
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
		l, err := a.listen(address, !cmd.Flags().Changed("addr"), cfg.Config)
		if err != nil {
			return err
		}
		if !a.json {
			a.say("open that address in a browser; Ctrl-C stops the server")
		}
		return explore.Serve(a.ctx, l, models, cfg)
	})
}
