package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/thesaurus"
	"github.com/wordloom/wordloom/train"
)

func (a *app) retrofitCommand() *cobra.Command {
	var (
		output, dir, list, encoding string
		strength                    float64
		opts                        format.Options
	)
	cmd := &cobra.Command{
		Use:   "retrofit MODEL -o OUT",
		Short: "Pull a model's words toward their synonyms",
		Long: `Pull a model's words toward their synonyms in WordNet, or in your own list. Each line of
a list has a word and then its synonyms, separated by tabs, commas, semicolons or else spaces.`,
		Example: "  wordloom retrofit wiki.wl -o closer.wl\n  wordloom retrofit shop.wl --lexicon synonyms.csv -o closer.wl",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "the new model's `file`")
	flags.StringVar(&dir, "wordnet", "", wordnetHelp)
	flags.StringVar(&list, "lexicon", "", "use the synonyms in this `file`, not WordNet's")
	flags.StringVar(&encoding, "encoding", "", "that of a --lexicon that is not UTF-8, such as cp949")
	flags.Float64Var(&strength, "strength", thesaurus.DefaultStrength, "how much a word's synonyms count, with the word as 1")
	registerEscape(cmd, &opts)
	return a.command(cmd, 1, func(args []string) (err error) {
		if output == "" {
			return usagef("name the new model's file with -o")
		}
		if opts.Format, err = checkOutput(cmd, output, "", []string{args[0], list}); err != nil {
			return err
		}
		var lexicon thesaurus.Lexicon
		if list == "" {
			lexicon, err = thesaurus.Open(dir)
			err = cmp.Or(rejectFlags(cmd, "without --lexicon", "encoding"), err)
		} else {
			var notes []string
			lexicon, notes, err = thesaurus.ReadList(a.ctx, list, source.Options{Encoding: encoding})
			a.noteAll(notes)
			err = cmp.Or(rejectFlags(cmd, "with --lexicon", "wordnet"), err)
		}
		if err = cmp.Or(requirePositive(cmd, "strength"), train.InRange("strength", strength, 0, 100), err); err != nil {
			return err
		}
		f, err := a.open(args[0])
		if err != nil {
			return err
		}
		m, moved, err := thesaurus.Retrofit(a.ctx, f.Model, lexicon, strength)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if err := format.Save(a.ctx, m, output, opts); err != nil {
			return err
		}
		if a.json {
			return a.printJSON(map[string]any{"model": output, "words": m.Len(), "moved": moved})
		}
		a.say("moved %s of %s words, and wrote %s", comma(moved), comma(m.Len()), output)
		return nil
	})
}
