package cli

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/gocomments"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/train/word2vec"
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
	return a.command(cmd, 0, func([]string) (err error) {
		start := time.Now()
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
		var opts format.Options
		if opts.Format, err = checkOutput(cmd, output, "", nil); err != nil {
			return err
		}
		a.say("reading the comments in %s", source)
		text, err := gocomments.Read(a.ctx, source)
		if err != nil {
			return err
		}
		c, err := corpus.Read(a.ctx, text, corpus.Config{Tokenizer: tokenize.Tokenizer{Kind: tokenize.Words}, Layout: corpus.Lines})
		if err != nil {
			return err
		}
		defer c.Close()
		s := &summary{Path: output, Stats: c.Stats, start: start, ReadSeconds: time.Since(start).Seconds()}
		if s.model, err = a.train("training", &word2vecTrainer{word2vec.Config{Epochs: 15}}, c); err != nil {
			return err
		}
		if err := a.saveModel(s, opts); err != nil {
			return err
		}
		words := slices.DeleteFunc([]string{"mutex", "goroutine", "tcp", "json", "sha256", "linux", "directory", "faster"},
			func(word string) bool { _, known := c.Vocab.ID(word); return !known })
		if err := a.printSummary(s, words); err != nil || a.json {
			return err
		}
		a.printf("\n%s\nTry another word, or see them all in a browser:\n\n  wordloom similar %s channel\n  wordloom explore %[2]s\n", ownTextHelp, shellWord(output))
		return nil
	})
}

func demoPath() string {
	cache, err := os.UserCacheDir()
	if err != nil || os.MkdirAll(filepath.Join(cache, "wordloom"), 0o755) != nil {
		return "demo.wl"
	}
	return filepath.Join(cache, "wordloom", "demo.wl")
}
