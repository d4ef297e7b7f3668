package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
	_ "github.com/wordloom/wordloom/text/tokenize/dictionary" // --tokenizer dictionary
)

const corpusHelp = `CORPUS is a file, a folder or - for standard input: text, HTML, CSV, TSV, JSON Lines
or Parquet, plain or compressed with gzip, bzip2, xz or zstd.`

// corpusFlags are the flags of the commands that read a corpus.
type corpusFlags struct {
	corpus.Config
	events                events.Config
	stopWords, dictionary []string
}

// Flags that say how text becomes tokens, and how a log becomes sequences.
var (
	tokenizerFlags = []string{"tokenizer", "keep-case", "nouns", "stop-words", "user-dictionary", "phrases", "phrase-threshold"}
	eventFlags     = []string{"order-by", "gap", "date-order", "time-unit", "holdout"}
)

func registerSource(cmd *cobra.Command, o *source.Options) {
	flags := cmd.Flags()
	flags.StringArrayVar(&o.Columns, "column", nil, "the `name` or number of a table's column to read; can be repeated")
	flags.StringVar(&o.Encoding, "encoding", "", "the files' encoding, such as cp949 (default UTF-8, or UTF-16 with a byte-order mark)")
	flags.BoolVar(&o.ReplaceInvalid, "replace-invalid", false, "replace and count bytes that are not valid in the encoding")
	flags.StringVar((*string)(&o.Format), "format", "", "text, html, markdown, subtitles, wikipedia, wikiextractor, conllu, fasttext, csv, tsv, jsonl, parquet or xlsx (default by name and content)")
	flags.Var((*header)(&o.Header), "header", "the `line` that names a table's columns, or none (default by its first rows)")
	flags.StringVar(&o.Separator, "separator", "", "the `character` between a table's fields, or tab (default by its first rows)")
	flags.StringVar(&o.Sheet, "sheet", "", "the `name` or number of a workbook's sheet")
	flags.StringVar(&o.Pattern, "pattern", "", "take the text from each line by this `regex`: its group, or else all that it matches")
	flags.StringArrayVar(&o.Include, "include", nil, "in folders, read only files that match this `pattern`, such as '*.txt'; can be repeated")
}

func (f *corpusFlags) registerReading(cmd *cobra.Command) {
	registerSource(cmd, &f.Options)
	flags := cmd.Flags()
	flags.IntVar(&f.Threads, "threads", 0, "how many workers to use (default one for each core)")
	flags.Var((*byteSize)(&f.Memory), "memory", "what counting may use before it spills to disk (default 128MiB a core)")
}

func (f *corpusFlags) registerLayout(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(&f.Layout), "layout", string(corpus.AutoLayout), "what ends a sentence: auto, prose, lines, wrapped or doublespace")
}

func (f *corpusFlags) registerTokenizing(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.Tokenizer.Kind), "tokenizer", string(tokenize.Auto), "auto, words, space, korean, cohesion, maxscore or dictionary")
	f.registerLayout(cmd)
	flags.BoolVar(&f.Tokenizer.KeepCase, "keep-case", false, "do not put words in lower case")
	flags.BoolVar(&f.Tokenizer.Nouns, "nouns", false, "keep only Korean nouns")
	flags.StringArrayVar(&f.stopWords, "stop-words", nil, "drop the words in this `file`; can be repeated")
	flags.StringArrayVar(&f.dictionary, "user-dictionary", nil, "never split the words or names in this `file`, one a line; can be repeated")
	flags.IntVar(&f.Phrases, "phrases", 0, "join words that go together, as in new_york; --phrases=2 joins twice")
	flags.Lookup("phrases").NoOptDefVal = "1"
	flags.Float64Var(&f.PhraseThreshold, "phrase-threshold", corpus.DefaultPhraseThreshold, "the least normalised PMI of a phrase, up to 1")
	flags.StringVar(&f.events.GroupBy, "group-by", "", "read an event log: a sequence of --column items for each value of this `column`")
	flags.StringVar(&f.events.OrderBy, "order-by", "", "the `column` of times or numbers that orders a sequence (default the rows' order)")
	flags.Var((*duration)(&f.events.Gap), "gap", "end a sequence where more time than this passes, such as 30m or 2d")
	flags.StringVar((*string)(&f.events.DateOrder), "date-order", "", "dmy, mdy or ymd, for dates such as 1/2/2024")
	flags.StringVar(&f.events.TimeUnit, "time-unit", "", "days, s, ms, us or ns, for times that are plain numbers")
}

func (f *corpusFlags) registerVocabulary(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.MinCount, "min-count", corpus.DefaultMinCount, "leave out words that occur fewer times than this")
	flags.IntVar(&f.MaxWords, "max-words", 0, "keep only the `N` most frequent words")
}

func (f *corpusFlags) check(cmd *cobra.Command) error {
	f.Format, f.Layout = source.Format(strings.ToLower(string(f.Format))), corpus.Layout(strings.ToLower(string(f.Layout)))
	f.Items = f.events.GroupBy != ""
	err := cmp.Or(requirePositive(cmd, "min-count", "max-words", "threads", "memory", "phrase-threshold", "gap"), f.Validate())
	if f.Phrases == 0 {
		err = cmp.Or(err, rejectFlags(cmd, "without --phrases", "phrase-threshold"))
	}
	if f.Items {
		if len(f.Columns) == 1 {
			f.events.Item = f.Columns[0]
		}
		if f.Tokenizer.Kind != tokenize.Space {
			err = cmp.Or(err, rejectFlags(cmd, "on an event log, whose ids stay as they are", "tokenizer"))
		}
		err = cmp.Or(err, f.events.Validate(),
			rejectFlags(cmd, "on an event log", "layout", "keep-case", "nouns", "user-dictionary", "phrases", "with"))
	} else {
		err = cmp.Or(err, rejectFlags(cmd, "without --group-by", eventFlags...))
	}
	if err != nil {
		return usageError{err}
	}
	return f.readLists(cmd)
}

func (f *corpusFlags) readLists(cmd *cobra.Command) error {
	if f.Items {
		f.Tokenizer.Kind = tokenize.Space
	}
	for i, path := range slices.Concat(f.dictionary, f.stopWords) {
		entries, notes, err := source.ReadList(context.Background(), path, f.Options)
		if err != nil {
			return err
		}
		for _, note := range notes {
			cmd.PrintErrln("note:", note)
		}
		if i < len(f.dictionary) {
			f.Tokenizer.Keep(entries...)
		} else {
			f.Tokenizer.Stop(entries...)
		}
	}
	return nil
}

// loadCorpus reads a corpus, showing progress and what was skipped or assumed.
// For an event log it also returns the log.
func (a *app) loadCorpus(paths []string, f *corpusFlags) (c *corpus.Corpus, log *events.Log, err error) {
	if a.typing && slices.Contains(paths, source.Stdin) {
		a.say("reading standard input; end it with Ctrl-D")
	}
	p := a.startProgress("reading")
	cfg := f.Config
	cfg.Stdin, cfg.Progress = a.stdin, p.reading
	if f.events.Options = cfg.Options; !f.Items {
		c, err = corpus.Load(a.ctx, paths, cfg)
	} else if log, err = events.Load(a.ctx, paths, f.events); err == nil {
		if c, err = corpus.FromSentences(a.ctx, log.Sequences(), cfg); err == nil {
			c.Notes, c.Stats.Files = log.Notes, log.Files
		}
	}
	if p.stop(); err != nil {
		return nil, nil, err
	}
	for _, note := range c.Notes {
		a.note("%s", note)
	}
	if c.Stats.Replaced > 0 {
		a.note("replaced %s invalid bytes", comma(c.Stats.Replaced))
	}
	return c, log, nil
}

// loadWhole reads a text to be scored: every token, by a tokenizer that has already learned.
func (a *app) loadWhole(paths []string, f corpusFlags, tokenizer tokenize.Tokenizer) (*corpus.Corpus, error) {
	f.Tokenizer, f.MinCount, f.MaxWords, f.Phrases = tokenizer, 1, 0, 0
	c, _, err := a.loadCorpus(paths, &f)
	return c, err
}
