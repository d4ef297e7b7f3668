package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/eval"
)

func (a *app) evalCommand() *cobra.Command {
	var (
		evaluation wordloom.Evaluation
		sections   bool
	)
	cmd := &cobra.Command{
		Use:   "eval MODEL... --set FILE_OR_FOLDER",
		Short: "Score models on analogies, rated pairs or labelled texts",
		Long: `Score models on test sets, which are told apart by content:

  analogies     four words a line; ": name" or "# name" opens a section
  rated pairs   two words or sentences and a number a line, as CSV, TSV or with spaces
  BATS          its folder, or any of the folders and files in it
  SemEval-2012  the folder that holds Task 2's data package and gold ratings
  labels        for a classifier, a table with --column and --label, or fastText's lines

Scores are shown times 100. "score" is over the answered items and "of all" over all
of them. Where models differ in their words, "common" is the score on those that all of them have.
A second table says whether each model differs from the first beyond chance.`,
		Example: "  wordloom eval wiki.wl glove.txt --set questions-words.txt --set wordsim353.csv",
	}
	flags := bind(cmd, &evaluation)
	flags.flag("set", "a test set's `file`, or a folder of them; can be repeated")
	flags.flag("method", "how to answer analogies: add (3CosAdd, the default) or mul (3CosMul)")
	flags.flag("top", "use only the `N` first, most frequent words of each model")
	flags.flag("pooling", poolingHelp)
	cmd.Flags().BoolVar(&sections, "sections", false, "also show each relation of SemEval-2012, each label of a classifier, and sections for several models")
	flags.flag("column", "the `name` or number of a column of rated pairs; give it for each word and then the rating. With --label, the column of text")
	flags.usual("label", "label_separator", "header", "separator", "sheet", "encoding")
	return a.command(cmd, 1, func(args []string) error {
		if len(evaluation.Set) == 0 {
			return usagef("name a test set with --set")
		}
		models, err := a.openAll(args)
		if err := cmp.Or(a.mistakenSet(args, models), err); err != nil {
			return err
		}
		scores, err := wordloom.Evaluate(a.ctx, evaluation, models...)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(scores)
		}
		if len(scores) > 0 && scores[0].Classification != nil {
			a.printClassifications(scores, wordloom.Names(models...), sections)
		} else {
			a.printTable(evalRows(scores, wordloom.Names(models...), sections))
		}
		if rows := versusRows(scores, wordloom.Names(models...)); rows != nil {
			a.printf("\n")
			a.printTable(rows)
		}
		return nil
	})
}

// mistakenSet finds a test set among the paths of models, where a shell's * puts
// all but the first. It has failed to open, or passed for vectors of one number.
func (a *app) mistakenSet(paths []string, opened []*wordloom.Model) error {
	const largestSet = 16 << 20
	quietly := wordloom.WithMonitor(a.ctx, wordloom.Monitor{})
	for i := 1; i < min(len(paths), len(opened)+1); i++ {
		if info, err := os.Stat(paths[i]); err != nil || info.Size() > largestSet || i < len(opened) && opened[i].Dim() > 1 {
			continue
		}
		if _, err := wordloom.Evaluate(quietly, wordloom.Evaluation{Set: paths[i : i+1]}, opened[0]); err == nil {
			return usagef("%s is a test set, not a model; put --set before each set, or give their folder", paths[i])
		}
	}
	return nil
}

func percent(x *float64) string {
	if x == nil {
		return "    -"
	}
	return fmt.Sprintf("%5.1f", 100**x)
}

func evalRows(results []wordloom.Score, names []string, allSections bool) [][]string {
	var rows [][]string
	add := func(set, model string, s eval.Score, common *eval.Score) {
		row := []string{set, model, string(s.Metric), percent(s.Value), "", "", coverage(s)}
		if s.OfAll != nil {
			row[4] = percent(s.OfAll)
		}
		if s.Interval != nil {
			row[5] = fmt.Sprintf("%.1f to %.1f", 100*s.Interval[0], 100*s.Interval[1])
		}
		if common != nil {
			row = append(row, percent(common.Value), coverage(*common))
		}
		rows = append(rows, row)
	}
	rows = append(rows, []string{"set", "model", "metric", "score", "of all", "95% interval", "answered"})
	differs := slices.ContainsFunc(results, func(r wordloom.Score) bool { return r.Common != nil && r.Common.Answered != r.Answered })
	if differs {
		rows[0] = append(rows[0], "common", "answered")
	}
	for _, r := range results {
		if !differs {
			r.Common = nil
		}
		add(r.Set, names[r.Model], r.Score, r.Common)
		for i, s := range r.Sections {
			var common *eval.Score
			if r.Common != nil {
				common = &r.Common.Sections[i].Score
			}
			if allSections || r.Metric == eval.Accuracy && len(names) == 1 {
				add("  "+s.Name, "", s.Score, common)
			}
		}
	}
	return append(rows, meanRows(results, names, differs)...)
}

// meanRows gives each model's mean over the sets that all models have a score on, if there are several.
func meanRows(results []wordloom.Score, names []string, withCommon bool) (rows [][]string) {
	unscored := map[string]bool{}
	for _, r := range results {
		unscored[r.Set] = unscored[r.Set] || r.Value == nil || withCommon && r.Common.Value == nil
	}
	for model, name := range names {
		var sum, common, sets float64
		for _, r := range results {
			if r.Model == model && !unscored[r.Set] {
				sets++
				sum += *r.Value
				if withCommon {
					common += *r.Common.Value
				}
			}
		}
		row := []string{fmt.Sprintf("mean of %.0f", sets), name, "", percent(new(sum / sets))}
		if withCommon {
			row = append(row, "", "", "", percent(new(common/sets)))
		}
		if sets > 1 {
			rows = append(rows, row)
		}
	}
	return rows
}

// versusRows says how each model differs from the first, or is nil if none can be compared.
func versusRows(results []wordloom.Score, names []string) (rows [][]string) {
	for _, r := range results {
		v := r.Versus
		if v == nil {
			continue
		}
		verdict := "within chance"
		if v.Significant {
			verdict = "beyond chance"
		}
		rows = append(rows, []string{
			r.Set, names[r.Model], string(r.Metric), fmt.Sprintf("%+.1f", 100*v.Difference),
			fmt.Sprintf("%+.1f to %+.1f", 100*v.Interval[0], 100*v.Interval[1]), fmt.Sprintf("%.3f", v.P), verdict,
		})
	}
	if rows == nil {
		return nil
	}
	return slices.Insert(rows, 0, []string{"set", "model", "metric", "against " + names[0], "95% interval", "p"})
}

func coverage(s eval.Score) string {
	return fmt.Sprintf("%d/%d (%.1f%%)", s.Answered, s.Total, 100*float64(s.Answered)/float64(s.Total))
}
