package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/train"
)

func (a *app) convertCommand() *cobra.Command {
	var (
		opts   format.Options
		dim    int
		output string
	)
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Write a model in another format",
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
  projector   OUT.tsv and OUT.metadata.tsv, for TensorFlow's Embedding Projector`,
		Example: "  wordloom convert glove.6B.100d.txt glove.wl\n  wordloom convert wiki.wl wiki --to projector",
		Args:    cobra.MaximumNArgs(2),
	}
	cmd.Flags().StringVar((*string)(&opts.Format), "to", "", "the `format`, whatever the extension")
	registerEscape(cmd, &opts)
	cmd.Flags().StringVar((*string)(&opts.Precision), "precision", "", "shrink a .wl file to what queries need, as float32, float16 or int8")
	cmd.Flags().IntVar(&dim, "dim", 0, "keep only so many dimensions of an svd or lsa model")
	cmd.Flags().StringVarP(&output, "output", "o", "", "OUT, as other commands take their `file`")
	return a.command(cmd, 1, func(args []string) (err error) {
		if output != "" {
			args = append(args, output)
		}
		if len(args) != 2 {
			return usagef("give one model and one output; usage: %s", cmd.UseLine())
		}
		if err := requirePositive(cmd, "dim"); err != nil {
			return err
		}
		if opts.Format, err = checkOutput(cmd, args[1], opts.Format, args[:1]); err != nil {
			return err
		}
		if opts.Format != format.Wordloom {
			err = rejectFlags(cmd, "but on a .wl file", "precision")
		} else if cmd.Flags().Changed("precision") {
			err = train.OneOf("precision", opts.Precision, embedding.Precisions...)
		}
		if err != nil {
			return err
		}
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		if dim > 0 {
			if m.Model, err = m.Truncate(dim); err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
		}
		if err := format.Save(a.ctx, m.Model, args[1], opts); err != nil {
			return err
		}
		files := opts.Format.Paths(args[1])
		if a.json {
			return a.printJSON(map[string]any{"words": m.Len(), "dim": m.Dim(), "format": opts.Format, "files": files})
		}
		a.say("wrote %s words of dimension %d to %s", comma(m.Len()), m.Dim(), strings.Join(files, " and "))
		return nil
	})
}
