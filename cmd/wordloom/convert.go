package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) convertCommand() *cobra.Command {
	var (
		conversion wordloom.Conversion
		to         wordloom.Output
	)
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Write a model in another format, or a smaller one",
		Long: `Write a model in another format. The extension of OUT picks it:

  .wl         wordloom
  .bin        word2vec binary
  .vec, .txt  word2vec text
  .npy        a NumPy matrix, with the words in OUT's .words.txt
  .parquet    the columns word, count and vector
  .mtx        Matrix Market, for a sparse model, with the words as for .npy

--to names the rest:

  glove       GloVe text, which has no header
  fasttext    fastText's .bin, with the n-grams
  projector   OUT.tsv and OUT.metadata.tsv, for TensorFlow's Embedding Projector
  pgvector    rows of a key and a vector, for PostgreSQL's COPY`,
		Example: "  wordloom convert glove.6B.100d.txt glove.wl\n  wordloom convert wiki.wl wiki --to projector\n  wordloom convert wiki.wl small.wl --top 20000 --dim 50\n  wordloom convert wiki.wl fast.wl --approximate",
		Args:    cobra.MaximumNArgs(2),
	}
	flags := bind(cmd, &conversion)
	flags.flag("top", "keep only the `N` first, most frequent words")
	flags.flag("among", "keep only the words in this `file`, one a line")
	flags.usual("where", "labels")
	flags.flag("dim", "reduce the vectors to so many dimensions")
	flags.flag("precision", "shrink a .wl file to what queries need, as float32, float16 or int8")
	flags.usual("approximate")
	bind(cmd, &to).flag("output", "OUT, as other commands take their `file`")
	bind(cmd, &to).usual("to", "escape", "force")
	return a.command(cmd, 1, func(args []string) error {
		if to.Path != "" {
			args = append(args, to.Path)
		}
		if len(args) != 2 {
			return usagef("give one model and one output; usage: %s", cmd.UseLine())
		}
		to.Path = args[1]
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		wrote, err := wordloom.Convert(a.ctx, m, conversion, to)
		if err != nil {
			return err
		}
		files := strings.Join(wrote.Files, " and ")
		if wrote.Recall > 0 {
			files += ", with an index that is " + recallText(wrote.Recall)
		}
		return a.report(to.Path, wrote, "wrote %s words of dimension %d to %s", comma(wrote.Words), wrote.Dim, files)
	})
}
