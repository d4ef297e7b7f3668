package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/cmd/wordloom/internal/gocomments"
)

const ownTextHelp = `To train on a folder of your own text:

  wordloom train FOLDER -o model.wl
  wordloom similar model.wl WORD
`

func (a *app) demoCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Train on the comments of Go's standard library and show neighbours",
		Args:  cobra.NoArgs,
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the model's `file` (default in your cache folder)")
	return a.command(cmd, 0, func([]string) error {
		source, found := gocomments.Find(a.ctx)
		if !found {
			const missing = "The demo trains on the comments of Go's standard library, but Go is not installed."
			if a.json {
				return a.printJSON(map[string]string{"message": missing + " " + ownTextHelp})
			}
			a.printf("%s\n%s", missing, ownTextHelp)
			return nil
		}
		if output == "" {
			output = demoPath()
		}
		return a.demo(source, output)
	})
}

func (a *app) demo(source, output string) error {
	a.say("reading the comments in %s", source)
	text, err := gocomments.Read(a.ctx, source)
	if err != nil {
		return err
	}
	m, err := wordloom.Train(a.ctx, wordloom.Reader(text), wordloom.Options{
		Format: "text", Tokenizer: "words", Layout: "lines", Output: output,
	})
	if err != nil {
		return err
	}
	neighbors := m.Summary().Neighbors
	clear(neighbors)
	for _, word := range []string{"mutex", "unicode", "socket", "png", "sha256", "linux", "bug", "faster"} {
		if near, err := m.Nearest(a.ctx, word, 6); err == nil { // another Go's comments may lack a word
			neighbors[word] = near
		}
	}
	a.yieldStdout(output)
	if err := a.printSummary(m); err != nil || a.json {
		return err
	}
	a.printf("\n%s\nTry another word, or see them all in a browser:\n\n  wordloom similar %s channel\n  wordloom explore %[2]s\n", ownTextHelp, shellWord(output))
	return nil
}

func demoPath() string {
	cache, err := os.UserCacheDir()
	if err != nil || os.MkdirAll(filepath.Join(cache, "wordloom"), 0o755) != nil {
		return "demo.wl"
	}
	return filepath.Join(cache, "wordloom", "demo.wl")
}
