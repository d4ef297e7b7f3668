package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
)

const corpusHelp = `CORPUS is a file, a folder or - for standard input, plain or compressed with gzip,
bzip2, xz or zstd. A line ends a sentence.`

// corpusFlags are the flags of every command that reads a corpus.
type corpusFlags struct{ corpus.Config }

func (f *corpusFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.MinCount, "min-count", corpus.DefaultMinCount, "leave out words that occur fewer times than this")
	flags.StringVar((*string)(&f.Tokenizer.Kind), "tokenizer", string(tokenize.Auto),
		"words (Unicode words in lower case) or space (split at white space, change nothing)")
	flags.IntVar(&f.Threads, "threads", 0, "how many workers to use (default one for each core)")
	flags.Var((*byteSize)(&f.Memory), "memory", "what counting may use before it spills to disk (default 128MiB a core)")
}

func (f *corpusFlags) check(cmd *cobra.Command) error {
	if err := requirePositive(cmd, "min-count", "threads", "memory"); err != nil {
		return err
	}
	if err := f.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

// loadCorpus reads a corpus, showing progress and what was skipped.
func (a *app) loadCorpus(paths []string, cfg corpus.Config) (*corpus.Corpus, error) {
	if a.typing && slices.Contains(paths, "-") {
		a.say("reading standard input; end it with Ctrl-D")
	}
	p := a.startProgress("reading")
	cfg.Stdin, cfg.Progress = a.stdin, p.reading
	c, err := corpus.Load(a.ctx, paths, cfg)
	p.stop()
	if err != nil {
		return nil, err
	}
	for _, note := range c.Notes {
		a.note("%s", note)
	}
	return c, nil
}
